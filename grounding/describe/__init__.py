"""Goals back to English: the shortest instruction that a listener reads as the same goal."""
