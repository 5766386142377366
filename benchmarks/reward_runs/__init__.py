"""The parts of the `rewards` benchmark."""
