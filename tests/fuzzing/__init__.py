"""Damaged input for the parsers. `python -m tests.fuzzing TARGET` runs atheris; test_fuzzing.py runs seeded samples."""
