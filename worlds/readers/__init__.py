"""Worlds from files, and back."""

from wayword.worlds.readers.loading import example_names, load_world
from wayword.worlds.readers.saving import save_world

__all__ = ["example_names", "load_world", "save_world"]
