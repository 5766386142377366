"""A goal of a world, as a search over what exploring has shown of it. No action of the domain is read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from wayword.logic.formulas import FALSE, Formula
from wayword.logic.truth import Trace
from wayword.planner.temporal.progression import after, at_end
from wayword.teaching.exploring.dynamics import Dynamics
from wayword.teaching.world_environment import WorldTasks
from wayword.worlds.world import World


@dataclass(frozen=True, slots=True)
class Place:
    state: int
    left: Formula  # of the goal
    is_goal: bool


class GoalSpace:
    def __init__(self, model: Dynamics, tasks: WorldTasks, start: int, goal: Formula) -> None:
        self._model, self._tasks, self._first = model, tasks, start
        self._worlds: dict[int, World] = {}
        self.start = self._place(start, goal, None)

    def successors(self, place: Place) -> Iterator[tuple[int, Place, float]]:
        for action, counts in self._model.outcomes[place.state].items():
            for state in counts.keys() - {place.state}:
                if (following := self._place(state, place.left, action)).left != FALSE:
                    yield action, following, counts.total() / counts[state]

    def potential(self, place: Place) -> float:
        return 0

    def is_goal(self, place: Place) -> bool:
        return place.is_goal

    def _place(self, state: int, goal: Formula, action: int | None) -> Place:
        if state not in self._worlds:
            first, now = ({position for position, _ in self._model.cells[each]} for each in (self._first, state))
            changes = {self._tasks.facts[position]: position in now for position in first ^ now}
            self._worlds[state] = self._tasks.world.updated(changes)
        trace = Trace(self._worlds[state])
        if action is not None:
            trace.extend(self._tasks.steps[action], {})
        left = after(goal, trace, stepped=action is not None)
        return Place(state, left, trace.holds(at_end(left)))
