"""A small world as a Gymnasium environment, for learners that are not told its domain."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import FALSE, TRUE, Formula
from wayword.logic.truth import Trace
from wayword.planner.simulation import possible_facts, world_after
from wayword.planner.temporal.progression import after, at_end
from wayword.teaching.world_steps import possible_steps
from wayword.worlds.world import World

_REMEMBERED_STEPS = 100_000


@dataclass(frozen=True, eq=False)
class _Moment:
    world: World
    seen: NDArray[np.int8]
    goal: Formula  # what is left of it
    rules: Formula
    is_done: bool


class WorldTasks:
    """Calling it makes an environment. All of them share the steps that have been worked out."""

    def __init__(self, world: World, goals: Mapping[str, Formula], rules: Formula = TRUE) -> None:
        self.world, self.goals, self.facts = world, goals, possible_facts(world)
        self.steps = possible_steps(world)
        self._columns = {fact: column for column, fact in enumerate(self.facts)}
        self._moments: WeakValueDictionary[tuple[bytes, Formula, Formula, bool], _Moment] = WeakValueDictionary()
        self.following = lru_cache(_REMEMBERED_STEPS)(self._following)
        self.starts = {
            task: self._moment(world, Trace(world), goal, rules, stepped=False)
            for task, goal in [(None, FALSE), *goals.items()]
        }

    def __call__(self) -> WorldEnv:
        return WorldEnv(self)

    def _following(self, now: _Moment, action: int) -> _Moment:
        step = self.steps[action]
        if (world := world_after(step, now.world)) is None:
            return now
        trace = Trace(world)
        trace.extend(step, {})
        moment = self._moment(world, trace, now.goal, now.rules, stepped=True)
        return now if moment.rules == FALSE else moment

    def _moment(self, world: World, trace: Trace, goal: Formula, rules: Formula, *, stepped: bool) -> _Moment:
        seen = np.zeros(len(self.facts), np.int8)
        seen[[self._columns[fact] for fact in world.facts if fact in self._columns]] = 1
        seen.flags.writeable = False
        goal, rules = after(goal, trace, stepped=stepped), after(rules, trace, stepped=stepped, lenient=not stepped)
        is_done = trace.holds(at_end(goal)) and trace.holds(at_end(rules))
        key = seen.tobytes(), goal, rules, is_done
        return self._moments.setdefault(key, _Moment(world, seen, goal, rules, is_done))


class WorldEnv(gymnasium.Env[NDArray[np.int8], Any]):
    """It shows a bit for each of `tasks.facts`, and has an action for each of `tasks.steps`.

    A step that cannot be taken, or that would break a rule, does nothing. Meeting the task's goal pays 1.
    """

    def __init__(self, tasks: WorldTasks) -> None:
        self.tasks, self._now = tasks, tasks.starts[None]
        self.observation_space = gymnasium.spaces.MultiBinary(len(tasks.facts))
        self.action_space = gymnasium.spaces.Discrete(len(tasks.steps))

    @property
    def world(self) -> World:
        return self._now.world

    @property
    def signature(self) -> str:
        """Differs between worlds in which the bits or the actions mean different things."""
        facts, steps = self.tasks.facts, self.tasks.steps
        digest = hashlib.sha256(f"{facts} {steps}".encode(errors="replace")).hexdigest()
        return f"a world of {len(facts)} facts and {len(steps)} steps ({digest[:12]})"

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        super().reset(seed=seed)
        if (task := (options or {}).get("task")) not in self.tasks.starts:
            raise InputError(f"the environment has no task {task!r}{suggestion(str(task), self.tasks.goals)}")
        self._now = self.tasks.starts[task]
        return self._now.seen, {}

    def step(self, action: int) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.tasks.steps):
            raise InputError(f"the action {action!r} is not in {self.action_space}")
        self._now = now = self.tasks.following(self._now, int(action))
        return now.seen, float(now.is_done), now.is_done, False, {}
