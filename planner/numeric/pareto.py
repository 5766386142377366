"""Best-first search that drops a state if one as good in every measure was reached before."""

from __future__ import annotations

import heapq
import math
from collections.abc import Hashable
from itertools import count
from operator import le
from typing import Protocol

from wayword.logic.deadline import Deadline
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.problem import Label, Label_co, Path, Space, State


class MeasuredSpace(Space[State, Label_co], Protocol):
    def standing(self, state: State) -> tuple[Hashable, tuple[float, ...]]:
        """What must be equal for two states to be compared, and measures of which less is never worse."""


def undominated(
    space: MeasuredSpace[State, Label], deadline: Deadline, expansions: float, *, cheapest: bool
) -> Path[State, Label] | None:
    """A path, or None if there is none. Raises GaveUp. If `cheapest`, cost is one more measure."""
    order = count()
    fronts: dict[Hashable, list[tuple[float, ...]]] = {}
    queue: list[tuple[float, tuple[float, ...], int, list[tuple[float, ...]], Path[State, Label]]] = []

    def offer(state: State, cost: float, last: tuple[Path[State, Label], Label] | None) -> None:
        key, measures = space.standing(state)
        measures += (cost,) * cheapest
        front = fronts.setdefault(key, [])
        for other in front:
            if all(map(le, other, measures)):
                return
        front[:] = [*(other for other in front if not all(map(le, measures, other))), measures]
        if (potential := space.potential(state)) < math.inf:
            heapq.heappush(queue, (cost + potential, measures, next(order), front, Path(state, cost, last)))

    offer(space.start, 0.0, None)
    while queue:
        _, measures, _, front, path = heapq.heappop(queue)
        if measures not in front:
            continue
        if space.is_goal(path.state):
            return path
        deadline.check()
        if (expansions := expansions - 1) < 0:
            raise GaveUp
        for label, state, cost in space.successors(path.state):
            offer(state, path.cost + cost, (path, label))
    return None
