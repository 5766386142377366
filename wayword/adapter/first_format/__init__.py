"""Runs the adapters that the first release saved, which choose an offset in one of six frames. None is trained now."""
