"""The part of a world that a goal can need."""
