"""From characters to words, and from words to the terminals that they could be."""
