"""BabyAI levels that render the frames that the reward models learn from."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs

from wayword.agents.episodes import make_level
from wayword.rewards.models.layout import PATCH

_CODES = 11, 6, 3, 2  # Minigrid's types, colours and states; and whether the robot stands there
_UP = 3


def filmed_level(name: str, *, first_person: bool = True, tile_size: int = PATCH) -> Any:
    """Its frames are the robot's view, or the whole level from above."""
    level = make_level(name, render_mode="rgb_array", tile_size=tile_size, agent_pov=first_person, highlight=False)
    return _QuickView(level, tile_size) if first_person else level


class _QuickView(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Minigrid's own picture of the view, put together from the observation: drawing it takes several steps' time."""

    def __init__(self, env: gymnasium.Env[Any, Any], tile_size: int) -> None:
        RecordConstructorArgs.__init__(self, tile_size=tile_size)
        gymnasium.Wrapper.__init__(self, env)
        self._tiles = np.zeros((np.prod(_CODES), tile_size, tile_size, 3), np.uint8)
        self._drawn = np.zeros(len(self._tiles), bool)
        self._image: Any = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._image = observation["image"]
        return observation, info

    def step(self, action: Any) -> Any:
        outcome = self.env.step(action)
        self._image = outcome[0]["image"]
        return outcome

    def render(self) -> Any:
        if self._image is None:
            return self.env.render()
        cells = (self._image @ np.array([36, 6, 2])).T
        cells[-1, len(cells) // 2] += 1
        for number in cells[~self._drawn[cells]]:
            self._draw(number)
        side = len(cells) * self._tiles.shape[1]
        return self._tiles[cells].swapaxes(1, 2).reshape(side, side, 3)

    def _draw(self, number: int) -> None:
        from minigrid.core.grid import Grid
        from minigrid.core.world_object import WorldObj

        *code, robot = map(int, np.unravel_index(number, _CODES))
        facing, size = _UP if robot else None, self._tiles.shape[1]
        self._tiles[number] = Grid.render_tile(WorldObj.decode(*code), agent_dir=facing, tile_size=size)
        self._drawn[number] = True
