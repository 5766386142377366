"""Trains the listener, which tells speech acts, marks words and checks readings."""
