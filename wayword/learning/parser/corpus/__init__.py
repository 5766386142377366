"""The parser's training sentences: generated from patterns, or read from public data."""
