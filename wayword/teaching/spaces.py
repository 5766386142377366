"""What the learners by trial ask of a Gymnasium environment."""

from __future__ import annotations

import math
from itertools import product
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces

from wayword.logic.errors import InputError

Environment: TypeAlias = gymnasium.Env[Any, Any]
MAX_ACTIONS = 5000


def action_list(space: spaces.Space[Any]) -> list[Any]:
    """Every action. Of a continuous one, each part is at its least, its middle or its most."""
    if isinstance(space, spaces.Discrete):
        _check_count(int(space.n))
        return list(range(space.start, space.start + space.n))
    choices: list[Any]
    if isinstance(space, spaces.MultiDiscrete):
        choices = [range(first, first + n) for first, n in zip(space.start.flat, space.nvec.flat, strict=True)]
    elif isinstance(space, spaces.Box) and space.is_bounded():
        choices = [(low, (low + high) / 2, high) for low, high in zip(space.low.flat, space.high.flat, strict=True)]
    else:
        raise InputError(f"the actions must be Discrete, MultiDiscrete or a bounded Box, not {space}")
    _check_count(math.prod(map(len, choices)))
    return [np.array(action, space.dtype).reshape(space.shape) for action in product(*choices)]


def _check_count(actions: int) -> None:
    if actions > MAX_ACTIONS:
        raise InputError(f"the environment has more than {MAX_ACTIONS:,} actions, the limit for learning by trial")


def signature(env: Environment) -> str:
    """Saved with what is learned, to refuse another environment later. One may give its own, as `signature`."""
    return str(getattr(env.unwrapped, "signature", f"{env.observation_space} with the actions {env.action_space}"))


def require_signature(env: Environment, learned_in: str, actions: int) -> None:
    if (signature(env), len(action_list(env.action_space))) != (learned_in, actions):
        raise InputError(f"this was learned in another environment: {learned_in}, and not {signature(env)}")
