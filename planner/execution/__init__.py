"""Carrying a plan out, and planning again when the world differs."""
