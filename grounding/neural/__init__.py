"""The learned constraint parser, as it runs: labels from a network, then trees, rescored against the world."""
