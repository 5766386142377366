"""Words that stand for something said earlier."""
