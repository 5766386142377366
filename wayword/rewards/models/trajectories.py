"""Trajectory optimisation under VIP's or LIV's distance: the cross-entropy method, on copies of the environment."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wayword.logic.errors import InputError
from wayword.rewards.models.encoders import rendered
from wayword.rewards.models.vip_liv import Goal, Vip, checked_embedding

_ELITE = 0.15  # the share of the samples that the next round is drawn from
_KEPT = 0.3  # of the last round's distribution, so that it does not collapse at once
_HASTE = 0.01  # the share of the first distance that each step costs, so that sooner is better


def optimise_actions(
    embedding: Vip, env: Any, goal: Goal, *, horizon: int = 6, samples: int = 64, rounds: int = 3, seed: int = 0
) -> list[Any]:
    """Up to `horizon` actions that bring the frame nearest the goal; at least one. Take some, and ask again.

    `env` is left as it is, and must survive `copy.deepcopy`. Its rewards are not read.
    """
    embedding, space = checked_embedding(embedding), env.action_space
    if min(horizon, samples, rounds) < 1:
        raise InputError("the horizon, the samples and the rounds must each be 1 or more")
    if not isinstance(space, gymnasium.spaces.Discrete | gymnasium.spaces.Box):
        raise InputError(f"the actions must be Discrete or Box, not {space}")
    guess = _Choices(space, horizon) if isinstance(space, gymnasium.spaces.Discrete) else _Normal(space, horizon)
    chance, step_cost = np.random.default_rng(seed), _HASTE * embedding.distances(rendered(env)[None], goal)[0]
    best: tuple[float, list[Any]] = (np.inf, [])
    for _ in range(rounds):
        drawn, costs = guess.draw(chance, samples), []
        for actions in drawn:
            distances = np.array(embedding.distances(_frames(env, actions), goal))
            totals = distances + step_cost * np.arange(len(distances))
            costs.append(float(totals.min()))
            if costs[-1] < best[0]:
                best = costs[-1], list(actions[: totals.argmin() + 1])
        guess.move_towards(drawn[np.argsort(costs)[: int(samples * _ELITE) + 1]])
    return best[1]


def _frames(env: Any, actions: NDArray[Any]) -> NDArray[np.uint8]:
    trial, frames = copy.deepcopy(env), []
    for action in actions:
        _, _, terminated, truncated, _ = trial.step(action)
        frames.append(rendered(trial).copy())
        if terminated or truncated:
            break
    return np.stack(frames)


class _Choices:
    def __init__(self, space: Any, horizon: int) -> None:
        self._actions = space.start + np.arange(space.n)
        self._shares = np.full((horizon, space.n), 1 / space.n)

    def draw(self, chance: np.random.Generator, count: int) -> NDArray[Any]:
        return np.stack([chance.choice(self._actions, count, p=shares) for shares in self._shares], 1)

    def move_towards(self, elite: NDArray[Any]) -> None:
        self._shares = _KEPT * self._shares + (1 - _KEPT) * (elite[..., None] == self._actions).mean(0)


class _Normal:
    def __init__(self, space: Any, horizon: int) -> None:
        low, high = (np.where(np.isfinite(end), end, sign) for end, sign in [(space.low, -1), (space.high, 1)])
        self._space = space
        self._mean, self._spread = np.stack([(low + high) / 2] * horizon), np.stack([abs(high - low) / 2] * horizon)

    def draw(self, chance: np.random.Generator, count: int) -> NDArray[Any]:
        drawn = chance.normal(self._mean, self._spread, (count, *self._mean.shape))
        return np.asarray(drawn.clip(self._space.low, self._space.high), self._space.dtype)

    def move_towards(self, elite: NDArray[Any]) -> None:
        self._mean = _KEPT * self._mean + (1 - _KEPT) * elite.mean(0)
        self._spread = _KEPT * self._spread + (1 - _KEPT) * elite.std(0)
