"""Beam search along helpful steps: a good plan fast, with no promise that it finds one."""

from __future__ import annotations

import math
from collections import defaultdict
from heapq import heappop, heappush
from itertools import count

from wayword.logic.deadline import Deadline
from wayword.planner.instantiate.ground_task import Operator
from wayword.planner.search.heuristics import Estimate, Estimator
from wayword.planner.search.macro_moves import Leg, State
from wayword.planner.search.problem import Path

_DIVE = 4  # times the steps first estimated


class Beam:
    """Paths compete only with those that have as many steps left, since relaxed travel is far too cheap to compare.

    A path is estimated only when its turn comes. Until then it is taken to be one step on from its parent.
    """

    def __init__(self, estimator: Estimator, deadline: Deadline, best: Path[State, Leg] | None = None) -> None:
        self._estimator, self._space, self._deadline = estimator, estimator.space, deadline
        self.best = best
        self._order, self._turns = count(), 0
        self._costs = {self._space.start: 0.0}
        self._closest: tuple[float, Path[State, Leg]] = math.inf, Path(self._space.start)  # with its steps left
        self._looks: set[tuple[float, ...]] = set()
        self._twins: list[tuple[int, float, Path[State, Leg]]] = []
        self._by_steps: dict[int, list[tuple[float, int, Path[State, Leg]]]] = defaultdict(list)

    def search(self, width: int, estimates: float) -> Path[State, Leg] | None:
        """One sweep that keeps `width` paths for each number of steps left; failing that, greedily on."""
        first = self._estimator(self._space.start)
        assert first
        self._push(first.steps, 0, Path(self._space.start))
        for steps in range(first.steps, -1, -1):
            expanded = 0
            while self._by_steps[steps] and expanded < width:
                expanded += self._expand(steps, width > 1)
        for twin in self._twins:
            self._push(*twin)
        self._turns = 0
        while self.best is None and self._turns < estimates:
            waiting = [steps for steps, paths in self._by_steps.items() if paths]
            if not waiting:
                break
            self._expand(min(waiting), False)
        if self.best is None and self._space.moves:
            self.best = self._dive(self._closest[1], _DIVE * first.steps)
        return self.best

    def _dive(self, path: Path[State, Leg], turns: int) -> Path[State, Leg] | None:
        """Take helpful steps even as the estimate rises, as when the way back has more doors than the way out."""
        seen = {path.state}
        for _ in range(turns):
            self._deadline.check()
            estimate = self._estimator(path.state)
            options = self._space.successors(path.state, estimate.due) if estimate else ()
            if not (fresh := [option for option in options if option[1] not in seen]):
                break
            leg, state, cost = min(fresh, key=lambda option: option[2])
            seen.add(state)
            path = Path(state, path.cost + cost, (path, leg))
            if self._space.is_goal(state):
                return path
        return None

    def _push(self, steps: int, rank: float, path: Path[State, Leg]) -> None:
        heappush(self._by_steps[max(steps, 0)], (rank, next(self._order), path))

    def _expand(self, steps: int, wide: bool) -> bool:
        """Take the best path with that many steps left. False if it proves to belong elsewhere."""
        self._deadline.check()
        self._turns += 1
        rank, _, path = heappop(self._by_steps[steps])
        if path.cost > self._costs[path.state] or path.cost >= self._bound():
            return False
        estimate = self._estimator(path.state)
        if estimate is None:
            return False
        if estimate.steps < self._closest[0]:
            self._closest = estimate.steps, path
        if estimate.steps != steps:
            self._push(estimate.steps, rank, path)
            return False
        # Twins make many paths that differ only in names, and would fill the beam.
        looks = (
            steps,
            path.cost,
            estimate.cost,
            len(estimate.helpful),
            path.state[0] & self._space.position,
            path.state[1],
        )
        if wide and looks in self._looks:
            self._twins.append((steps, rank, path))
            return False
        self._looks.add(looks)
        # With no room to compare paths, a start on a later job would only fill the hands.
        if not self._offer(path, estimate, estimate.helpful if wide else estimate.due, steps - 1) and self.best is None:
            self._offer(path, estimate, None, steps - 1)
        if wide:
            self._offer(path, estimate, self._estimator.making_room(estimate, path.state), steps, on_the_spot=True)
        return True

    def _offer(
        self,
        path: Path[State, Leg],
        estimate: Estimate,
        among: list[Operator] | None,
        steps: int,
        on_the_spot: bool = False,
    ) -> bool:
        offered = False
        for leg, state, cost in self._space.successors(path.state, among):
            total = path.cost + cost
            if on_the_spot and not (leg.operator and cost == leg.operator.cost):
                continue
            if total < self._costs.get(state, math.inf) and total < self._bound():
                self._costs[state], offered = total, True
                if self._space.is_goal(state):
                    self.best = Path(state, total, (path, leg))
                else:
                    self._push(steps, total + estimate.cost - (steps < estimate.steps), Path(state, total, (path, leg)))
        return offered

    def _bound(self) -> float:
        return self.best.cost if self.best else math.inf
