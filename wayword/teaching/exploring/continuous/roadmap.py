"""Landmarks among the states seen, and the ways between them. They give a far goal its waypoints."""

from __future__ import annotations

import networkx as nx
import torch
from torch import Tensor


class Roadmap:
    """A state that lies more than a cell from every landmark becomes one."""

    def __init__(self, size: int) -> None:
        self.landmarks = torch.zeros(0, size)
        self.links: nx.DiGraph[int] = nx.DiGraph()
        self.visits: list[int] = []
        self.final: set[int] = set()  # where an episode has ended of itself

    def nearest(self, state: Tensor) -> int | None:
        """None if no landmark is within a cell."""
        if not self.visits:
            return None
        distance, number = (self.landmarks - state).square().sum(1).min(0)
        return int(number) if distance <= 1 else None

    def visit(self, state: Tensor) -> int:
        if (number := self.nearest(state)) is None:
            number = len(self.visits)
            self.landmarks = torch.cat([self.landmarks, state[None]])
            self.links.add_node(number)
            self.visits.append(0)
        self.visits[number] += 1
        return number

    def routes(self, start: int, longest: int | None = None) -> dict[int, list[int]]:
        """To each landmark that can be reached, nearest first."""
        return dict(nx.single_source_shortest_path(self.links, start, longest))

    def waypoints(self, routes: list[list[int]]) -> Tensor:
        """By route. The shorter ones repeat their goal."""
        longest = max(map(len, routes))
        return self.landmarks[torch.tensor([route + route[-1:] * (longest - len(route)) for route in routes])]
