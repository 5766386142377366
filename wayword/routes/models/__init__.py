"""Following and giving route directions, learned from pairs of a text and a path."""
