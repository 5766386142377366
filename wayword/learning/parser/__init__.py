"""Training the constraint parser: examples, the network, and its export."""
