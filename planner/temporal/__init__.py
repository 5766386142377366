"""Temporal formulas as automata, and their progression."""
