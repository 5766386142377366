"""Any graph with attributes, seen as poses and the stretches that lead between them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from wayword.logic.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

HEADINGS = (0, 90, 180, 270)  # clockwise: 0 is towards smaller y, 90 towards greater x
COORDINATES = ("x", "y")
MOST_PLACES = 500
LONGEST_RUN = 12  # places that one word can pass in a straight line
MOST_TRIPS = 24  # without coordinates, one word can lead to this many of the nearest places


class Pose(NamedTuple):
    """On a map without coordinates the heading is always 0."""

    place: str
    heading: int = 0


class Stretch(NamedTuple):
    """What one word can stand for: staying, a turn on the spot, or a run through `places`."""

    source: Pose
    target: Pose
    places: tuple[str, ...] = ()

    @property
    def turn(self) -> int:
        return (self.target.heading - self.source.heading) % 360


@dataclass(frozen=True, slots=True)
class Path:
    """The places in order, the first included. An end heading of None is one that nobody recorded."""

    places: tuple[str, ...]
    start_heading: int = 0
    end_heading: int | None = None

    @property
    def start(self) -> Pose:
        return Pose(self.places[0], self.start_heading)

    @property
    def end(self) -> Pose:
        return Pose(self.places[-1], self.end_heading or 0)

    @staticmethod
    def of(stretches: Sequence[Stretch]) -> Path:
        first, last = stretches[0].source, stretches[-1].target
        return Path((first.place, *(place for one in stretches for place in one.places)), first.heading, last.heading)

    def ends_at(self, pose: Pose) -> bool:
        return pose.place == self.places[-1] and self.end_heading in (None, pose.heading)


class RouteMap:
    """A graph whose nodes are named by strings. If they all have `x` and `y`, routes on it have left and right."""

    def __init__(self, graph: nx.Graph[str], names: Mapping[Hashable, str] | None = None) -> None:
        """`names` gives the place for each node of a user's graph."""
        if not 0 < len(graph) <= MOST_PLACES:
            raise InputError(f"a map for routes needs from 1 to {MOST_PLACES} places, and this one has {len(graph)}")
        self.graph, self.names = graph, names or {}
        self.oriented = all(_has_coordinates(attributes) for attributes in graph.nodes.values())
        self.headings = HEADINGS if self.oriented else HEADINGS[:1]
        self.poses = [Pose(place, heading) for place in graph for heading in self.headings]
        self.number = {pose: number for number, pose in enumerate(self.poses)}
        self.ahead: dict[Pose, list[str]] = {pose: [] for pose in self.poses}
        for place in graph:
            for neighbour in graph[place]:
                if neighbour != place:
                    self.ahead[Pose(place, self.bearing(place, neighbour))].append(neighbour)
        self.shared: dict[str, Any] = {}  # what is prepared once for this map

    def place_of(self, node: object) -> str:
        """A place is given as the user's own node, or by its name. JSON writes a tuple as a list."""
        node = _frozen(node)
        try:
            return self.names.get(node, str(node))
        except TypeError:
            raise InputError(f"{str(node)[:60]} cannot be a node of a graph") from None

    def bearing(self, source: str, target: str) -> int:
        """The heading nearest to the direction from one place to the other."""
        if not self.oriented:
            return 0
        east, south = (self.graph.nodes[target][axis] - self.graph.nodes[source][axis] for axis in COORDINATES)
        return HEADINGS[round(math.atan2(east, -south) / (math.pi / 2)) % 4]

    def turned(self, pose: Pose, degrees: int) -> Pose:
        return Pose(pose.place, (pose.heading + degrees) % 360)

    @cached_property
    def runs(self) -> dict[Pose, list[tuple[str, ...]]]:
        """From each pose, the shortest way to each place that lies straight on, nearest first."""
        return {
            pose: list(islice(self._runs(pose), max(len(onward), LONGEST_RUN if self.oriented else MOST_TRIPS)))
            for pose, onward in self.ahead.items()
        }

    def _runs(self, pose: Pose) -> Iterator[tuple[str, ...]]:
        reached = {pose.place}
        queue: list[tuple[str, ...]] = [(pose.place,)]
        for run in queue:
            for place in self.ahead[Pose(run[-1], pose.heading)]:
                if place not in reached:
                    reached.add(place)
                    queue.append(longer := (*run, place))
                    yield longer[1:]

    @cached_property
    def stretches(self) -> list[Stretch]:
        """Every stretch. Those that stay come first, so that staying at a pose has the pose's own number."""
        turns = [Stretch(pose, self.turned(pose, degrees)) for degrees in self.headings for pose in self.poses]
        runs = [Stretch(pose, Pose(run[-1], pose.heading), run) for pose in self.poses for run in self.runs[pose]]
        return turns + runs

    @cached_property
    def leaving(self) -> dict[Pose, list[int]]:
        """The numbers of the stretches that start at each pose."""
        leaving: dict[Pose, list[int]] = {pose: [] for pose in self.poses}
        for number, stretch in enumerate(self.stretches):
            leaving[stretch.source].append(number)
        return leaving

    def stretches_along(self, path: Path) -> list[Stretch]:
        """The path as its longest straight runs and the turns between them; single steps without coordinates."""
        pose, found = path.start, list[Stretch]()
        for place in path.places[1:]:
            facing = Pose(pose.place, self.bearing(pose.place, place))
            if facing != pose:
                found.append(Stretch(pose, facing))
            pose = Pose(place, facing.heading)
            if self.oriented and found and found[-1].places:
                found[-1] = Stretch(found[-1].source, pose, (*found[-1].places, place))
            else:
                found.append(Stretch(facing, pose, (place,)))
        if path.end_heading not in (None, pose.heading):
            found.append(Stretch(pose, path.end))
        return found


def _frozen(node: object) -> object:
    return tuple(map(_frozen, node)) if isinstance(node, list) else node


def _has_coordinates(attributes: Mapping[str, object]) -> bool:
    values = [attributes.get(axis) for axis in COORDINATES]
    return all(isinstance(value, int | float) and math.isfinite(value) for value in values)
