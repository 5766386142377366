"""Reward shaping by a potential, for any Gymnasium environment."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, SupportsFloat, runtime_checkable

import gymnasium

from wayword.logic.errors import InputError

DISCOUNT = 0.99  # stable-baselines3's own


class Potential(Protocol):
    """Higher nearer the goal. It sees an episode in order, so it may keep a history: give each environment its own."""

    def reset(self, observation: Any) -> float:
        """The potential at the start of an episode."""

    def step(self, action: Any, observation: Any) -> float:
        """The potential after an action."""


@runtime_checkable
class LearnsOnline(Protocol):
    """A potential that is told how each episode went."""

    def end(self, success: bool) -> None: ...


@runtime_checkable
class Forbids(Protocol):
    """A potential whose sentence has prohibitions."""

    @property
    def is_violated(self) -> bool: ...


def succeeded(reward: SupportsFloat, terminated: bool, info: dict[str, Any]) -> bool:
    """Of an episode's last step: its "is_success" if it has one, else whether it terminated with a reward."""
    return bool(info.get("is_success", terminated and float(info.get("unshaped_reward", reward)) > 0))


@dataclass(frozen=True, slots=True)
class Memoryless:
    """A potential that needs only the latest observation."""

    of: Callable[[Any], float]

    def reset(self, observation: Any) -> float:
        return self.of(observation)

    def step(self, action: Any, observation: Any) -> float:
        return self.of(observation)


class Shaped(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Adds `weight * (discount * potential after - potential before)` to each reward.

    With the learner's own discount, the best policy is what it was. A discount of 1 pays the plain change.
    The potential is 0 once an episode has terminated. One that is cut off keeps it, as its value is still estimated.
    Shaping alone cannot make a forbidden way worse, so a step that breaks a prohibition pays -1 and ends the episode.
    """

    def __init__(
        self, env: gymnasium.Env[Any, Any], potential: Potential, *, discount: float, weight: float = 1.0
    ) -> None:
        if not 0 < discount <= 1:
            raise InputError(f"the discount must be above 0 and at most 1, not {discount}")
        if not 0 <= weight < math.inf:
            raise InputError(f"the weight must be a finite number, 0 or more, not {weight}")
        if not (hasattr(potential, "reset") and hasattr(potential, "step")):
            raise InputError(f"a {type(potential).__name__} is not a potential: for a model, pass model.potential(env)")
        super().__init__(env)
        self._potential, self._discount, self._weight, self._before = potential, discount, weight, 0.0
        self._learner = potential if isinstance(potential, LearnsOnline) else None
        self._forbidder = potential if isinstance(potential, Forbids) else None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._before = self._potential.reset(observation)
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        after = self._potential.step(action, observation)
        if self._forbidder and self._forbidder.is_violated:
            reward, terminated, info = -1.0, True, {**info, "is_success": False}
        shaping = self._weight * ((0.0 if terminated else self._discount * after) - self._before)
        if not math.isfinite(shaping):
            raise InputError(f"a potential must be finite, and this one went from {self._before} to {after}")
        self._before = after
        if self._learner and (terminated or truncated):
            self._learner.end(succeeded(reward, terminated, info))
        return observation, float(reward) + shaping, terminated, truncated, {"unshaped_reward": reward, **info}
