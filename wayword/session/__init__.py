"""A robot at work: running instructions, and talking while it does."""
