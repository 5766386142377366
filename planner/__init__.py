"""From a formula and a world to a checked plan."""
