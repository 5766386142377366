"""Learning words from a teacher's descriptions, and instructions from examples or rewards, in any world."""
