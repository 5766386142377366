"""Routes under learned potentials, found by the planner's search over words and places together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wayword.routes.maps.route_map import Path, Stretch
from wayword.routes.models.route_lattice import Lattice
from wayword.routes.route_words import Text

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Route:
    """A way of following a text: one stretch for each of its words."""

    text: Text
    stretches: tuple[Stretch, ...]

    @cached_property
    def path(self) -> Path:
        return Path.of(self.stretches)

    def sentence_paths(self) -> list[Path]:
        remaining = iter(self.stretches)
        return [Path.of([next(remaining) for _ in sentence]) for sentence in self.text]


class RouteSpace:
    """The planner's `Space`. A state is the number of words read and a state of the lattice; a label is a stretch."""

    def __init__(self, lattice: Lattice, scores: Scores, start: int, goals: NDArray[np.bool_]) -> None:
        """`scores` is by (word, arc)."""
        self.lattice, self.start = lattice, (0, start)
        self._costs = scores.max(axis=1, keepdims=True) - scores
        self._first_arcs = np.searchsorted(lattice.sources, np.arange(len(lattice.poses) + 1))
        to_go = [np.where(goals, 0.0, np.inf)]
        for costs in self._costs[::-1]:
            to_go.append(np.minimum.reduceat(costs + to_go[-1][lattice.targets], self._first_arcs[:-1]))
        self._to_go = to_go[::-1]

    def successors(self, state: tuple[int, int]) -> Iterator[tuple[int, tuple[int, int], float]]:
        read, source = state
        if read < len(self._costs):
            for arc in range(self._first_arcs[source], self._first_arcs[source + 1]):
                target = (read + 1, int(self.lattice.targets[arc]))
                yield int(self.lattice.stretches[arc]), target, float(self._costs[read, arc])

    def potential(self, state: tuple[int, int]) -> float:
        """Exact, so the search goes straight to the goal."""
        return float(self._to_go[state[0]][state[1]])

    def is_goal(self, state: tuple[int, int]) -> bool:
        return state[0] == len(self._costs) and self.potential(state) == 0


def end_chances(lattice: Lattice, scores: Scores, start: int) -> Scores:
    """For each state, the probability that the route ends there, over all routes and all alignments."""
    mass = np.full(len(lattice.poses), -np.inf)
    mass[start] = 0.0
    for arcs in scores:
        arriving = mass[lattice.sources] + arcs
        mass = np.full_like(mass, -np.inf)
        np.logaddexp.at(mass, lattice.targets, arriving)
    mass[~lattice.final] = -np.inf
    total = np.logaddexp.reduce(mass)
    chances: Scores = np.exp(mass - total) if np.isfinite(total) else np.zeros_like(mass)
    return chances
