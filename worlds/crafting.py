"""A crafting world, as a Gymnasium environment: gather materials, and take them to the right places in order."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wayword.logic.errors import InputError, suggestion

MOVES = ((0, -1), (0, 1), (-1, 0), (1, 0))  # the action after these uses the place on which the robot stands


@dataclass(frozen=True, slots=True)
class Recipe:
    """Using `place` while carrying all of `needs` uses them up, and gives `product`."""

    product: str
    place: str
    needs: tuple[str, ...] = ()


RECIPES = (
    Recipe("wood", "tree"),
    Recipe("grass", "meadow"),
    Recipe("iron", "mine"),
    Recipe("axe", "toolshed", ("stick", "iron")),
    Recipe("plank", "toolshed", ("wood",)),
    Recipe("rope", "toolshed", ("grass",)),
    Recipe("bed", "workbench", ("plank", "grass")),
    Recipe("shears", "workbench", ("stick", "iron")),
    Recipe("stick", "workbench", ("wood",)),
    Recipe("bridge", "factory", ("wood", "iron")),
    Recipe("ladder", "factory", ("plank", "stick")),
    Recipe("cloth", "factory", ("grass",)),
    Recipe("gold", "river", ("bridge",)),
    Recipe("gem", "rock", ("axe",)),
)
SKETCHES = {
    "plank": ("get wood", "use toolshed"),
    "stick": ("get wood", "use workbench"),
    "cloth": ("get grass", "use factory"),
    "rope": ("get grass", "use toolshed"),
    "bridge": ("get iron", "get wood", "use factory"),
    "shears": ("get wood", "use workbench", "get iron", "use workbench"),
    "gold": ("get iron", "get wood", "use factory", "use bridge"),
    "gem": ("get wood", "use workbench", "get iron", "use toolshed", "use axe"),
}
FURTHER_SKETCHES = {
    "bed": ("get wood", "use toolshed", "get grass", "use workbench"),
    "axe": ("get wood", "use workbench", "get iron", "use toolshed"),
    "ladder": ("get wood", "use toolshed", "get wood", "use workbench", "use factory"),
}


class Crafting(gymnasium.Env[NDArray[np.float32], Any]):
    """`reset(options={"task": PRODUCT})` scatters the places anew. Only making that product pays, and ends the episode.

    The robot sees on which side each place lies or that it stands there, what it carries, and whether its last action
    gave it something. It does not see the task. A place follows the first of its recipes that gives something new.
    """

    def __init__(self, recipes: Sequence[Recipe] = RECIPES, size: int = 6, horizon: int = 60) -> None:
        self._places = list(dict.fromkeys(recipe.place for recipe in recipes))
        self._recipes = [[recipe for recipe in recipes if recipe.place == place] for place in self._places]
        self._items = {name: index for index, name in enumerate(dict.fromkeys(recipe.product for recipe in recipes))}
        if unmade := {need for recipe in recipes for need in recipe.needs}.difference(self._items):
            raise InputError(f"a recipe needs {min(unmade)!r}, which no recipe makes")
        if size < 1 or size * size <= len(self._places):
            raise InputError(f"a grid of {size} by {size} has no room for {len(self._places)} places and the robot")
        self._size, self._horizon, self._chance = size, horizon, random.Random()
        y, x = np.divmod(np.arange(size * size), size)
        east, south = x - x[:, None], y - y[:, None]
        sides = [south < 0, south > 0, east < 0, east > 0, (south == 0) & (east == 0)]
        self._sides = np.stack(sides, -1).astype(np.float32)  # by the robot's cell, then the place's
        self.action_space = gymnasium.spaces.Discrete(len(MOVES) + 1)
        self.observation_space = gymnasium.spaces.Box(0, 1, (len(sides) * len(self._places) + len(self._items) + 1,))

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._chance.seed(seed)
        self._task = (options or {}).get("task")
        if self._task is not None and self._task not in self._items:
            raise InputError(f"no recipe makes {self._task!r}{suggestion(self._task, self._items)}")
        self._cell, *cells = self._chance.sample(range(self._size**2), len(self._places) + 1)
        self._recipes_at = dict(zip(cells, self._recipes, strict=True))
        self._views = self._sides[:, cells].reshape(self._size**2, -1)
        self._bag, self._steps = np.zeros(len(self._items) + 1, np.float32), 0  # its last entry: something just came
        return self._seen(), {}

    def step(self, action: int) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if not 0 <= action <= len(MOVES):
            raise InputError(f"the action {action!r} is not in {self.action_space}")
        made = None
        if action == len(MOVES):
            made = self._use()
        else:
            (y, x), (east, south) = divmod(self._cell, self._size), MOVES[action]
            if 0 <= x + east < self._size and 0 <= y + south < self._size:
                self._cell += east + south * self._size
        self._bag[-1] = made is not None
        self._steps += 1
        done = made is not None and made == self._task
        return self._seen(), float(done), done, not done and self._steps >= self._horizon, {}

    def _use(self) -> str | None:
        bag, items = self._bag, self._items
        for recipe in self._recipes_at.get(self._cell, ()):
            if not bag[items[recipe.product]] and all(bag[items[need]] for need in recipe.needs):
                bag[[items[need] for need in recipe.needs]] = 0
                bag[items[recipe.product]] = 1
                return recipe.product
        return None

    def _seen(self) -> NDArray[np.float32]:
        return np.concatenate((self._views[self._cell], self._bag))
