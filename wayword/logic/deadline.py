"""A time limit that every phase checks."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(Exception):
    """The time ran out. That says nothing on whether an answer exists."""


class Deadline:
    def __init__(self, seconds: float | None = None) -> None:
        self._end = math.inf if seconds is None else monotonic() + seconds

    def left(self) -> float:
        return self._end - monotonic()

    def extend(self, seconds: float) -> None:
        """For work that does not count against the limit, such as loading a model."""
        self._end += seconds

    def check(self) -> None:
        if monotonic() > self._end:
            raise OutOfTime

    def watching(self, items: Iterable[T]) -> Iterator[T]:
        """The items, with a check before each."""
        for item in items:
            self.check()
            yield item
