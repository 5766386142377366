"""Planning exploratory goals (PEG): learn a model, and pursue the goals that it says will reveal most."""
