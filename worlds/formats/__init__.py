"""Worlds from files, and back."""

from wayword.worlds.formats.loading import example_names, load_world
from wayword.worlds.formats.writing import save_world

__all__ = ["example_names", "load_world", "save_world"]
