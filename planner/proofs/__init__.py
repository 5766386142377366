"""Proofs that a goal has no plan."""
