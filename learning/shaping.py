"""Reward shaping by a potential, for any Gymnasium environment."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import gymnasium

from wayword.logic.errors import InputError


class Potential(Protocol):
    """Higher nearer the goal. It sees an episode in order, so it may keep a history: give each environment its own."""

    def reset(self, observation: Any) -> float:
        """The potential at the start of an episode."""

    def step(self, action: Any, observation: Any) -> float:
        """The potential after an action."""


@dataclass(frozen=True, slots=True)
class Memoryless:
    """A potential that needs only the latest observation."""

    of: Callable[[Any], float]

    def reset(self, observation: Any) -> float:
        return self.of(observation)

    def step(self, action: Any, observation: Any) -> float:
        return self.of(observation)


class Shaped(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Adds `discount * potential after - potential before` to each reward.

    With the learner's own discount, the best policy is what it was. A discount of 1 pays the plain change.
    The potential is 0 once an episode has terminated. One that is cut off keeps it, as its value is still estimated.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], potential: Potential, *, discount: float) -> None:
        if not 0 < discount <= 1:
            raise InputError(f"the discount must be above 0 and at most 1, not {discount}")
        super().__init__(env)
        self._potential, self._discount, self._before = potential, discount, 0.0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._before = self._potential.reset(observation)
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        after = self._potential.step(action, observation)
        shaping = (0.0 if terminated else self._discount * after) - self._before
        self._before = after
        return observation, float(reward) + shaping, terminated, truncated, {**info, "unshaped_reward": reward}
