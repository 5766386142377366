"""Making, reading and learning from examples of changes, and judging the result."""
