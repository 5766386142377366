"""A BabyAI observation as one short vector, so that a small MLP policy can learn from it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wayword.agents.minigrid.situations import COLORS, TYPES

_VERBS = ("go", "pick", "open", "put")
_MENTION = re.compile(rf"(?:({'|'.join(COLORS)}) )?({'|'.join(TYPES.values())})")
_WALL, _DOOR, _KEY, _CODES = 2, 4, 5, 11
_MARKS = 6


class MissionView(gymnasium.ObservationWrapper[Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Six marks for each cell in view, then which verbs the mission has.

    The marks: in the way, an item, a key, a door, like the first thing that the mission names, like the second.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.ObservationWrapper.__init__(self, env)
        side = env.get_wrapper_attr("agent_view_size")
        self.observation_space = gymnasium.spaces.Box(0, 1, (side * side * _MARKS + len(_VERBS),))

    def observation(self, observation: Any) -> NDArray[np.float32]:
        marks, verbs = _marks(observation["mission"])
        image = observation["image"]
        return np.concatenate([marks[image[..., 0], image[..., 1], image[..., 2]].ravel(), verbs])


@lru_cache(maxsize=4096)
def _marks(mission: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """By Minigrid's numbers for a cell's type, colour and state."""
    marks = np.zeros((_CODES, len(COLORS), 3, _MARKS), np.float32)
    marks[_WALL, ..., 0] = marks[_DOOR, :, 1:, 0] = marks[_KEY:8, ..., 1] = 1
    marks[_KEY, ..., 2] = marks[_DOOR, ..., 3] = 1
    codes = {name: code for code, name in TYPES.items()}
    for mark, (color, kind) in zip((4, 5), _MENTION.findall(mission), strict=False):
        marks[codes[kind], COLORS.index(color) if color else slice(None), :, mark] = 1
    return marks, np.array([verb in mission.split() for verb in _VERBS], np.float32)
