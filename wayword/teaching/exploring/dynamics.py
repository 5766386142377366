"""The learned model: where each action has led from each state, and how to get from one state to another by it."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wayword.teaching.exploring.cells import Cell


class Link(NamedTuple):
    tries: float  # that it takes on average
    action: int


@dataclass(repr=False)
class Dynamics:
    """States are numbered in the order in which they were found."""

    signature: str
    actions: int
    widths: tuple[float, ...] = ()
    cells: list[Cell] = field(default_factory=list, init=False)
    numbers: dict[Cell, int] = field(default_factory=dict, init=False)
    outcomes: list[dict[int, Counter[int]]] = field(default_factory=list, init=False)  # by state, then action
    final: set[int] = field(default_factory=set, init=False)  # the states in which an episode has ended of itself
    ahead: list[dict[int, Link]] = field(default_factory=list, init=False)
    behind: list[dict[int, Link]] = field(default_factory=list, init=False)

    def __repr__(self) -> str:
        return f"<Dynamics: {len(self.cells)} states, from {self.steps} steps>"

    @property
    def steps(self) -> int:
        return sum(counts.total() for tried in self.outcomes for counts in tried.values())

    def number(self, cell: Cell) -> int:
        if cell not in self.numbers:
            self.numbers[cell] = len(self.cells)
            self.cells.append(cell)
            self.outcomes.append({})
            self.ahead.append({})
            self.behind.append({})
        return self.numbers[cell]

    def record(self, state: int, action: int, following: int, times: int = 1) -> None:
        tried = self.outcomes[state]
        tried.setdefault(action, Counter())[following] += times
        for target in tried[action].keys() - {state}:
            links = [Link(counts.total() / counts[target], way) for way, counts in tried.items() if target in counts]
            self.ahead[state][target] = self.behind[target][state] = min(links)


class Way(NamedTuple):
    steps: float
    state: int
    action: int


def nearest_first(links: Sequence[dict[int, Link]], origins: Sequence[int]) -> Iterator[Way]:
    """Dijkstra's search, one state at a time, so that a caller who needs only the near ones pays only for them."""
    queue, best = [(0.0, origin, -1) for origin in sorted(origins)], dict.fromkeys(origins, 0.0)
    while queue:
        steps, state, action = heapq.heappop(queue)
        if steps <= best[state]:
            yield Way(steps, state, action)
            for other, (tries, way) in links[state].items():
                if other not in best or steps + tries < best[other]:
                    best[other] = steps + tries
                    heapq.heappush(queue, (steps + tries, other, way))


class Pursuit:
    """The policy that makes for a goal from wherever it finds itself, searched backwards as far as it is needed."""

    def __init__(self, model: Dynamics, goals: Sequence[int]) -> None:
        self._search, self._ways = nearest_first(model.behind, goals), dict[int, Way]()

    def way(self, state: int) -> Way | None:
        """None at the goal, and where the model knows no way to it."""
        while state not in self._ways and (found := next(self._search, None)):
            self._ways[found.state] = found
        way = self._ways.get(state)
        return way if way and way.steps else None
