"""What words refer to in a world."""
