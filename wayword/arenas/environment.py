"""The arenas as Gymnasium environments: wayword/Organiser-v0, wayword/Rearrangement-v0 and wayword/Navigation-v0."""

from __future__ import annotations

import cmath
import random
from typing import Any

import gymnasium
import numpy as np

from wayword.arenas.arena import Task
from wayword.arenas.observations import Observation, from_gymnasium, observe
from wayword.arenas.random_tasks import ARENAS, arena_named, random_task
from wayword.logic.errors import InputError


class ArenaEnv(gymnasium.Env[Observation, Any]):
    """One task, whose goal the agent does not see. Reaching it pays 1 and ends the episode.

    Without a `task`, `task_seed` draws one in the `world` named. With `anywhere`, the robot starts at random.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 8}  # noqa: RUF012

    def __init__(
        self,
        task: Task | None = None,
        *,
        world: str = "rearrangement",
        task_seed: int = 0,
        anywhere: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self.task = task or random_task(arena_named(world), random.Random(task_seed))
        self.state, self.render_mode, self._anywhere, self._steps = self.task.start, render_mode, anywhere, 0
        arena = self.task.arena
        self.observation_space = gymnasium.spaces.Box(-1, 1, observe(arena, self.state).shape)
        self.action_space = (
            gymnasium.spaces.Discrete(arena.actions) if arena.actions else gymnasium.spaces.Box(-1, 1, (2,))
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.state, self._steps = self.task.start, 0
        if self._anywhere:
            self.state = self.task.arena.anywhere(self.state, random.Random(self.np_random.random()))
        return observe(self.task.arena, self.state), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        arena = self.task.arena
        chosen = from_gymnasium(arena, action)
        if not (0 <= chosen.real < arena.actions if arena.actions else cmath.isfinite(chosen)):
            raise InputError(f"the action {action!r} is not in {self.action_space}")
        self.state = arena.step(self.state, chosen)
        self._steps += 1
        done = arena.reached(self.state, self.task.goal)
        cut_off = not done and self._steps >= arena.horizon
        return observe(arena, self.state), float(done), done, cut_off, {"is_success": done}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from wayword.arenas.frames import frame

        return np.asarray(frame(self.task.arena, self.task.names, self.state))


for _name in ARENAS:
    gymnasium.register(f"wayword/{_name.title()}-v0", f"{__name__}:ArenaEnv", kwargs={"world": _name})
