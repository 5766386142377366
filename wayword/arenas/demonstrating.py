"""Planning in an arena, under its own count of the steps to go or under a learned one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import TypeAlias

from wayword.arenas.arena import Action, Episode, Goal, State, Task
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.planner.replay import InvalidPlan
from wayword.planner.search.astar import cheapest

Estimate: TypeAlias = Callable[[Sequence[State], Goal], Sequence[float]]  # the steps to go from each of the states
_GREED = 1.5  # where the estimate is learned or the space is continuous, ties are too many to try them all
_ARRIVED = 1e-9


class ArenaSpace:
    def __init__(self, task: Task, estimate: Estimate | None = None) -> None:
        self.start, self._task, self._estimate = task.start, task, estimate
        self._potentials: dict[State, float] = {}

    def successors(self, state: State) -> Iterator[tuple[Action, State, float]]:
        arena, goal = self._task.arena, self._task.goal
        reached = {arena.step(state, action): action for action in arena.choices(state, goal)}
        reached.pop(state, None)
        if self._estimate and reached:  # A network takes them all in the time of one.
            self._potentials = dict(zip(reached, self._estimate(list(reached), goal), strict=True))
        return ((action, after, 1.0) for after, action in reached.items())

    def potential(self, state: State) -> float:
        if not self._estimate:
            return self._task.arena.steps_to_go(state, self._task.goal)
        known = self._potentials.get(state)
        return self._estimate([state], self._task.goal)[0] if known is None else known

    def is_goal(self, state: State) -> bool:
        """At the goal itself, so that the arena's tolerance is left for errors in the goal."""
        offsets = (abs(point - place) for point, place in zip(state.points, self._task.goal, strict=True))
        return state.held is None and max(offsets) < _ARRIVED


def plan_task(task: Task, deadline: Deadline, estimate: Estimate | None = None) -> Episode:
    """A replayed plan; a shortest one on a grid with no `estimate`. The goal must have no `Arena.fault`."""
    exact = task.arena.actions and not estimate
    path = cheapest(ArenaSpace(task, estimate), deadline, weight=1 if exact else _GREED)
    shown = replayed(task, path.labels() if path else ())
    if not task.arena.reached(shown.states[-1], task.goal):
        raise InvalidPlan("no plan reaches the goal")
    return shown


def demonstrate(task: Task, *, timeout: float | None = 30.0) -> Episode:
    """The planner's own way of doing a task. Raises OutOfTime."""
    for what, points in ("start", task.start.points), ("goal", task.goal):
        if len(points) != len(task.names):
            raise InputError(f"the {what} has {len(points)} points for {len(task.names)} names")
        if fault := task.arena.fault(points, task.names):
            raise InputError(f"the {what}: {fault}")
    if task.goal[task.arena.movers :] != task.start.points[task.arena.movers :]:
        raise InputError(f"the goal moves a landmark: only the first {task.arena.movers} of the things can move")
    return plan_task(task, Deadline(timeout))


def replayed(task: Task, actions: Iterable[Action]) -> Episode:
    taken = tuple(actions)
    return Episode(task.arena, task.names, tuple(accumulate(taken, task.arena.step, initial=task.start)), taken)
