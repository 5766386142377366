"""A sentence as the task of a Gymnasium environment."""

from __future__ import annotations

import math
import string
from collections.abc import Callable
from typing import Any

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from wayword.agents.missions import read_mission
from wayword.arenas.environment import ArenaEnv
from wayword.learning.shaping import DISCOUNT, Forbids, Shaped
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.rewards.potentials.choosing import PlannerPotential, planner_potential
from wayword.rewards.potentials.in_babyai import LevelPotential, level_in
from wayword.rewards.sentences import checked
from wayword.routes.route_words import LONGEST_TEXT
from wayword.worlds.world import World

_MOST_DRAWS = 200
_MOST_TASKS = 1000  # whose plans are remembered


class Instructed(Shaped, RecordConstructorArgs):
    """Doing the sentence pays 1, and breaking a prohibition pays -1. Either ends the episode.

    A `weight` above 0 also shapes by the planner. `reset(options={"task": SENTENCE})` sets another sentence for one
    episode, and layouts with no plan are drawn again. The environment's own reward is dropped; in a Minigrid level or
    an arena, its own success ends nothing. Any other environment needs `world_of`, from an observation to a world.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        sentence: str,
        *,
        world_of: Callable[[Any], World] | None = None,
        step_of: Callable[[Any], Step] | None = None,
        weight: float = 0.0,
        discount: float = DISCOUNT,
    ) -> None:
        options: dict[str, Any] = {"world_of": world_of, "step_of": step_of, "weight": weight, "discount": discount}
        RecordConstructorArgs.__init__(self, _disable_deepcopy=True, sentence=sentence, **options)
        self.env, self._world_of, self._step_of = env, world_of, step_of
        self._sentence = self._task = sentence
        self._planners: dict[str, PlannerPotential] = {}
        self._planner = self._planner_for(sentence)
        Shaped.__init__(self, env, self._planner, discount=discount, weight=weight)
        # An arena does not cut an episode off while it stands at its own goal.
        self._horizon = env.unwrapped.task.arena.horizon if isinstance(env.unwrapped, ArenaEnv) else math.inf
        self._steps: int | None = None
        if isinstance(spaces := env.observation_space, gymnasium.spaces.Dict):
            mission = gymnasium.spaces.Text(LONGEST_TEXT, charset="".join(sorted({*string.printable, *sentence})))
            self.observation_space = gymnasium.spaces.Dict({**spaces.spaces, "mission": mission})

    def subgoals(self) -> list[str]:
        """The planner's way from here, as short instructions: a policy sketch, or ELLA's low-level instructions."""
        if self._steps is None:
            raise InputError("subgoals depend on the layout: call reset() first")
        return self._planner.subgoals()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        others = dict(options or {})
        self._task = others.pop("task", self._sentence)
        self._planner = self._planner_for(self._task)
        for draw in range(_MOST_DRAWS):
            observation, info = self.env.reset(seed=None if draw else seed, options=others or None)
            self._before, self._steps = self._planner.reset(observation), 0
            if self._planner.possible and not self._planner.done:
                return self._told(observation), info
        fault = "left nothing to do in" if self._planner.done else "could not be done in any of"
        raise InputError(f"{self._task!r} {fault} {_MOST_DRAWS} layouts of this environment")

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, own_reward, ended, truncated, info = self.env.step(action)
        before, self._before = self._before, self._planner.step(action, observation)
        self._steps = (self._steps or 0) + 1
        violated = isinstance(self._planner, Forbids) and self._planner.is_violated
        done = self._planner.done
        goes_on = self._world_of is None and bool(own_reward)
        terminated = done or violated or (bool(ended) and not goes_on)
        reward = float(done) - violated
        shaping = self._weight * ((0.0 if terminated else self._discount * self._before) - before)
        truncated = truncated or (self._steps >= self._horizon and not terminated)
        info = {**info, "is_success": done, "unshaped_reward": reward}
        return self._told(observation), reward + shaping, terminated, truncated, info

    def _planner_for(self, sentence: str) -> PlannerPotential:
        if checked(sentence) not in self._planners:
            if len(self._planners) >= _MOST_TASKS:
                self._planners.clear()
            if self._world_of or isinstance(self.env.unwrapped, ArenaEnv):
                planner = planner_potential(self.env, sentence, world_of=self._world_of, step_of=self._step_of)
            else:  # It need not warn of a layout with no plan, as another is drawn.
                planner = LevelPotential(level_in(self.env), sentence)
                read_mission(sentence)
            self._planners[sentence] = planner
        return self._planners[sentence]

    def _told(self, observation: Any) -> Any:
        return {**observation, "mission": self._task} if isinstance(observation, dict) else observation
