"""Handing a task to a planner in another process."""
