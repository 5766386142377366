"""From a slice to a ground task over bits."""
