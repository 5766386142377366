"""A world's words, and the formulas that they stand for."""
