"""English to instruction trees, and back."""
