"""The closed classes of English."""
