"""Which objects the words mean."""
