"""Benchmarks: `python -m benchmarks NAME [--data DIR] [--quick]`."""
