"""Solving a ground task in this process: a good plan first, then the cheapest if the task is small."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from wayword.logic.deadline import Deadline
from wayword.planner.beam import beam_search
from wayword.planner.best_first import GaveUp, cheapest
from wayword.planner.relaxation import Relaxation
from wayword.planner.search import Path
from wayword.planner.space import Leg, State, TaskSpace
from wayword.planner.task import Task, pruned
from wayword.worlds.domain import GroundAction

# Effort is counted in work, never in time, so that one task always gets one answer.
_SMALL_TASK = 150  # operators other than moves
_SHORT_PLAN = 7  # steps other than moves
_PROOF_EXPANSIONS = 400
_BEAM_WORK = 150_000
_MAX_WIDTH = 6
_FALLBACK_WORK = 300_000


@dataclass(frozen=True)
class _Guided:
    """The space with another potential."""

    space: TaskSpace
    potential: Callable[[State], float]

    @property
    def start(self) -> State:
        return self.space.start

    def successors(self, state: State) -> Iterable[tuple[Leg, State, float]]:
        return self.space.successors(state)

    def is_goal(self, state: State) -> bool:
        return self.space.is_goal(state)


def search(task: Task, deadline: Deadline, keep_every_step: bool = False) -> list[GroundAction] | None:
    """None only if the task has no plan. Raises GaveUp on a task that is better left to Fast Downward."""
    space = TaskSpace(task if keep_every_step else pruned(task))
    path = _best_path(space, deadline)
    return path and [operator.action for leg in path.labels() for operator in leg.operators()]


def _best_path(space: TaskSpace, deadline: Deadline) -> Path[State, Leg] | None:
    if space.is_goal(space.start):
        return Path(space.start)
    relaxation = Relaxation(space)
    if (first := relaxation.estimate(space.start)) is None:
        return None
    path = None
    if len(space.actions) <= _SMALL_TASK and first.steps <= _SHORT_PLAN:
        path = beam_search(relaxation, first, 1, deadline)
        with suppress(GaveUp):
            below = path.cost - 1e-9 if path else math.inf
            return cheapest(space, deadline, below=below, expansions=_PROOF_EXPANSIONS) or path
    width = max(1, min(_MAX_WIDTH, _BEAM_WORK // (relaxation.work * max(first.steps, 1))))
    path = beam_search(relaxation, first, width, deadline, path.cost if path else math.inf) or path
    if path is None and width < _MAX_WIDTH:
        path = beam_search(relaxation, first, width + 2, deadline)
    if path:
        return path

    def potential(state: State) -> float:
        estimate = relaxation.estimate(state)
        return estimate.cost + estimate.steps if estimate else math.inf

    return cheapest(_Guided(space, potential), deadline, weight=5, expansions=_FALLBACK_WORK / relaxation.work)
