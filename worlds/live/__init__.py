"""Live worlds: what a robot reports, what is believed from it, and adapters for simulators."""
