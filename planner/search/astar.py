"""Best-first search over any `Space`."""

from __future__ import annotations

import heapq
import math
from itertools import count

from wayword.logic.deadline import Deadline
from wayword.planner.search.problem import Label, Path, Space, State


class GaveUp(Exception):
    """The work allowed is used up. That says nothing on whether a path exists."""


def cheapest(
    space: Space[State, Label],
    deadline: Deadline,
    *,
    weight: float = 1,
    below: float = math.inf,
    expansions: float = math.inf,
) -> Path[State, Label] | None:
    """A*: a path that costs less than `below`, or None if there is none.

    It is the cheapest if the potential never overestimates and `weight` is 1. A larger weight is greedier.
    """
    order = count()
    best = {space.start: 0.0}
    queue: list[tuple[float, float, int, Path[State, Label]]] = [(0.0, 0.0, 0, Path(space.start))]
    while queue:
        path = heapq.heappop(queue)[-1]
        if path.cost > best[path.state]:
            continue
        if space.is_goal(path.state):
            return path if path.cost < below else None
        deadline.check()
        if (expansions := expansions - 1) < 0:
            raise GaveUp
        for label, state, step_cost in space.successors(path.state):
            cost = path.cost + step_cost
            if cost < below and (state not in best or (weight == 1 and cost < best[state])):
                best[state] = cost
                deadline.check()
                if cost + (potential := space.potential(state)) < below:
                    entry = cost + weight * potential, potential, next(order), Path(state, cost, (path, label))
                    heapq.heappush(queue, entry)
    return None
