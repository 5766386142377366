"""Solving a ground task in this process: a good plan first, then the cheapest if the task is small."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from wayword.logic.deadline import Deadline
from wayword.planner.instantiate.ground_task import Operator
from wayword.planner.search.astar import GaveUp, cheapest
from wayword.planner.search.beam import Beam
from wayword.planner.search.heuristics import Estimator, waits
from wayword.planner.search.lower_bound import LowerBound
from wayword.planner.search.macro_moves import Leg, State, TaskSpace
from wayword.planner.search.problem import Path
from wayword.planner.search.relaxation import Relaxation
from wayword.planner.search.shortening import shortened

# Effort is counted in work, never in time, so that one task always gets one answer.
_SMALL_TASK = 150  # moves, and other operators
_TINY_TASK = 30
_SMALL_GAP = 5  # between the best plan and the lower bound
_SHORT_PLAN = 5  # steps other than moves
_PROOF_EXPANSIONS = 250
_BEAM_WORK = 60_000
_MAX_WIDTH = 6
_GREEDY_WORK = 500_000
_PUZZLE_WORK = 200_000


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


def best_steps(space: TaskSpace, deadline: Deadline, patience: float = 1) -> list[Operator] | None:
    """None only if the task has no plan. Raises GaveUp on a task that is better left to Fast Downward."""
    path = _best_path(space, deadline, patience)
    return None if path is None else [operator for leg in path.labels() for operator in leg.operators()]


def _best_path(space: TaskSpace, deadline: Deadline, patience: float) -> Path[State, Leg] | None:
    if space.is_goal(space.start):
        return Path(space.start)
    relaxation = Relaxation(space, deadline)
    estimator = Estimator(relaxation)
    if (first := estimator(space.start)) is None:
        return None
    best = None
    size = max(len(space.actions), len(space.moves))
    if size <= _TINY_TASK or (size <= _SMALL_TASK and first.steps <= _SHORT_PLAN):
        best = Beam(estimator, deadline).search(1, _SMALL_TASK)
        with suppress(GaveUp):
            return _cheaper(best, relaxation, deadline) or best
    # With no travel to contract, Fast Downward is soon the quicker, though it takes a tenth of a second to start.
    budget = max(_GREEDY_WORK / relaxation.work, 20 * first.steps) if space.moves else _PUZZLE_WORK / relaxation.work
    budget *= min(patience, 1) if space.moves else 1
    if not space.moves and 2 * first.steps > budget:
        raise GaveUp
    width = max(1, min(_MAX_WIDTH, _BEAM_WORK // (relaxation.work * max(first.steps, 1))))
    fewest = first.steps - waits(space.monitor.pending[space.start[1]])
    if best := Beam(estimator, deadline, best).search(width, budget):
        return shortened(best, relaxation, fewest, deadline)

    def potential(state: State) -> float:
        estimate = estimator(state)
        return estimate.cost + estimate.steps if estimate else math.inf

    best = cheapest(_Guided(space, potential), deadline, weight=5, expansions=max(patience, 1) * budget / 10)
    return best and shortened(best, relaxation, fewest, deadline)


def _cheaper(best: Path[State, Leg] | None, relaxation: Relaxation, deadline: Deadline) -> Path[State, Leg] | None:
    """The cheapest path, if it is cheaper than the best so far. Raises GaveUp if that is not soon settled."""
    space, below = relaxation.space, best.cost - 1e-9 if best else math.inf
    if any(
        effect.add & space.position or effect.delete & space.position
        for op in space.actions
        for effect in op.conditional
    ):
        return cheapest(space, deadline, below=below, expansions=_PROOF_EXPANSIONS)
    bound = LowerBound(relaxation)
    if (gap := below - bound(space.start)) <= 0:
        return None
    if best and gap > _SMALL_GAP and len(space.actions) > 2 * _TINY_TASK:
        raise GaveUp
    return cheapest(_Guided(space, bound), deadline, below=below, expansions=_PROOF_EXPANSIONS)
