"""English that changes an instruction, read as edits."""
