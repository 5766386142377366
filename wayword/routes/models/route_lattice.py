"""The routes that a guard allows, as arrays for dynamic programming."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from wayword.logic.deadline import Deadline
from wayword.routes.maps.route_map import Path, Pose, RouteMap, Stretch

Memory = TypeVar("Memory", bound=Hashable)
Numbers = NDArray[np.int64]


class Guard(Protocol[Memory]):
    """Watches a route, and keeps what it must remember of it."""

    @property
    def start(self) -> Memory: ...

    def after(self, memory: Memory, stretch: Stretch) -> Memory | None:
        """None if the stretch is not allowed."""

    def accepts(self, memory: Memory, pose: Pose) -> bool: ...


@dataclass(frozen=True, slots=True)
class Along:
    """Keeps to a path, turning freely on the way. If `then_free`, the route may go on from its end."""

    path: Path
    then_free: bool = False
    start: int = 1

    def after(self, memory: int, stretch: Stretch) -> int | None:
        due = self.path.places[memory : memory + len(stretch.places)]
        taken = stretch.places[: len(due)] if self.then_free else stretch.places
        return memory + len(due) if taken == due else None

    def accepts(self, memory: int, pose: Pose) -> bool:
        return memory == len(self.path.places) and (self.then_free or self.path.ends_at(pose))


@dataclass(frozen=True, slots=True)
class Lattice:
    """States, each a pose with a guard's memory, and arcs between them in order of source, each a stretch."""

    poses: Numbers
    final: NDArray[Any]  # whether a route may end in each state; in training, the weight of its doing so
    sources: Numbers
    targets: Numbers
    stretches: Numbers


def free_lattice(route_map: RouteMap) -> Lattice:
    """Every route from every start. A state's number is its pose's."""
    if "lattice" not in route_map.shared:
        arcs = [
            (source, route_map.number[route_map.stretches[stretch].target], stretch)
            for source, pose in enumerate(route_map.poses)
            for stretch in route_map.leaving[pose]
        ]
        size = len(route_map.poses)
        route_map.shared["lattice"] = Lattice(np.arange(size), np.ones(size, np.bool_), *np.array(arcs).T.copy())
    lattice: Lattice = route_map.shared["lattice"]
    return lattice


def unroll(route_map: RouteMap, start: Pose, guard: Guard[Any], deadline: Deadline | None = None) -> Lattice:
    """The guard's routes from `start`, which is state 0."""
    states, arcs = [(start, guard.start)], []
    numbers = {states[0]: 0}
    for source, (pose, memory) in enumerate(states):
        if deadline:
            deadline.check()
        for number in route_map.leaving[pose]:
            stretch = route_map.stretches[number]
            if (after := guard.after(memory, stretch) if stretch.places else memory) is not None:
                if (state := (stretch.target, after)) not in numbers:
                    numbers[state] = len(states)
                    states.append(state)
                arcs.append((source, numbers[state], number))
    poses = np.array([route_map.number[pose] for pose, _ in states])
    final = np.array([guard.accepts(memory, pose) for pose, memory in states])
    return Lattice(poses, final, *np.array(arcs).T.copy())
