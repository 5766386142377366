"""Rewards learned from language."""
