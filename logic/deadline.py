"""A time limit that every phase checks."""

from __future__ import annotations

import math
from time import monotonic


class OutOfTime(Exception):
    """The time ran out. That says nothing on whether an answer exists."""


class Deadline:
    def __init__(self, seconds: float | None = None) -> None:
        self._end = math.inf if seconds is None else monotonic() + seconds

    def left(self) -> float:
        return self._end - monotonic()

    def check(self) -> None:
        if monotonic() > self._end:
            raise OutOfTime
