"""The values that quantities have along a trace."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping

from wayword.logic.formulas import CLOCK, DAY, STARTED, TIME_OF_DAY, Fact

CLOCK_KEY: Fact = (CLOCK.name,)


class Readings:
    """States are counted from 0, the start."""

    def __init__(self, at_start: Callable[[Fact], float | None]) -> None:
        self._at_start = at_start
        self._changes: dict[Fact, tuple[list[int], list[float]]] = {}

    def record(self, state: int, values: Mapping[Fact, float]) -> None:
        for quantity, value in values.items():
            states, known = self._changes.setdefault(quantity, ([], []))
            states.append(state)
            known.append(value)

    def at(self, state: int, quantity: Fact) -> float | None:
        if quantity[0] == STARTED.name:
            return self.at(max(state - 1, 0), CLOCK_KEY)
        if quantity[0] == TIME_OF_DAY.name:
            return round(self.at(state, CLOCK_KEY) or 0.0, 6) % DAY
        states, values = self._changes.get(quantity) or ([], [])
        count = bisect_right(states, state)
        return values[count - 1] if count else self._at_start(quantity)

    def latest(self) -> dict[Fact, float]:
        """The last value of each quantity that a step changed."""
        return {quantity: values[-1] for quantity, (_, values) in self._changes.items()}
