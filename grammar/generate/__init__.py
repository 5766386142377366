"""Trees and formulas back to English."""
