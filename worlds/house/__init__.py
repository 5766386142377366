"""The house world: its model, its file format, its laws and its catalogue of types."""

from wayword.worlds.house.model import Thing

__all__ = ["Thing"]
