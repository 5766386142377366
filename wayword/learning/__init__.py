"""Training. Needs the `learn` extra."""
