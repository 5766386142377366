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
        self.passages = nx.minimum_spanning_tree(grid)
        self.passages.add_edges_from(edge for edge in grid.edges if chance.random() < gaps)
        self._slip, self._at = slip, (0, 0)
        self.observation_space = gymnasium.spaces.MultiDiscrete([size, size])
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._at = (0, 0)
        return np.array(self._at), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        east, south = MOVES[self.np_random.integers(len(MOVES)) if self.np_random.random() < self._slip else action]
        if self.passages.has_edge(self._at, target := (self._at[0] + east, self._at[1] + south)):
            self._at = target
        return np.array(self._at), 0.0, False, False, {}


class PointMaze(gymnasium.Env):
    """A point among blocks, pushed up to half a block a step along each axis, with noise. It slides along walls.

    The layout is that of `Maze`, with a block for each room and for each wall. `seen` holds the blocks visited.
    """

    def __init__(self, rooms: int, seed: int, noise: float = 0.02) -> None:
        passages = Maze(rooms, seed).passages.edges
        self.open = {(a + c + 1, b + d + 1) for ends in passages for a, b in ends for c, d in ends}
        self.seen: set[tuple[int, int]] = set()
        self._noise, self._at = noise, np.full(2, 1.5)
        self.observation_space = gymnasium.spaces.Box(0, 2 * rooms + 1, (2,))
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._at = np.full(2, 1.5)
        return self._at.astype(np.float32), {}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict]:
        for push in np.diag(np.clip(action, -1, 1) / 2 + self.np_random.normal(0, self._noise, 2)):
            if (block := tuple(map(int, self._at + push))) in self.open:
                self._at = self._at + push
                self.seen.add(block)
        return self._at.astype(np.float32), 0.0, False, False, {}
