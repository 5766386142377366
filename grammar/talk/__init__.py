"""Builds what goes beyond plain orders: indirect requests, times, questions, messages and whole texts."""
