"""Proofs that a goal has no plan.

Each is sound if its slice is the whole world or a summary of it. That none is found does not mean that a plan exists.
"""
