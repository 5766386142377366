"""A maze with loops and a slippery floor. The robot sees only its own position."""

from __future__ import annotations

import random
from typing import Any

import gymnasium
import networkx as nx
import numpy as np

MOVES = ((0, -1), (0, 1), (-1, 0), (1, 0))


class Maze(gymnasium.Env):
    """A random spanning tree of the grid, with a share of the other walls taken out. It starts in a corner."""

    def __init__(self, size: int, seed: int, gaps: float = 0.1, slip: float = 0.05) -> None:
        chance, grid = random.Random(seed), nx.grid_2d_graph(size, size)
        nx.set_edge_attributes(grid, {edge: chance.random() for edge in grid.edges}, "weight")
        self._open = nx.minimum_spanning_tree(grid)
        self._open.add_edges_from(edge for edge in grid.edges if chance.random() < gaps)
        self._slip, self._at = slip, (0, 0)
        self.observation_space = gymnasium.spaces.MultiDiscrete([size, size])
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._at = (0, 0)
        return np.array(self._at), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        east, south = MOVES[self.np_random.integers(len(MOVES)) if self.np_random.random() < self._slip else action]
        if self._open.has_edge(self._at, target := (self._at[0] + east, self._at[1] + south)):
            self._at = target
        return np.array(self._at), 0.0, False, False, {}
