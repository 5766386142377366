"""Exploring by goals: learn a model, and pursue the goals that should reveal most."""
