"""Graphs and houses as the ground that routes run over."""
