"""What can be seen from a pose and along a stretch, as arrays. No attribute is known by name.

A *mark* is one value of one attribute (`edge floor=blue`) or a fact of shape (`shape corner`). A *slot* is where it
is seen (here, ahead, passed on the way). Words learn marks and their context learns slots, so the two combine freely.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_

import numpy as np
from numpy.typing import NDArray

from wayword.logic.errors import InputError
from wayword.routes.maps.route_map import COORDINATES, HEADINGS, Pose, RouteMap, Stretch

Array = NDArray[np.float32]
MOST_MARKS = 1500
POSE_SLOTS, STRETCH_SLOTS = 16, 4
POSE_SHAPES, STRETCH_SHAPES = 16 + 4, 4 + 9 + 5 + 2
OUTLINES = ("alone", "dead end", "straight", "corner", "three ways", "crossing", "junction", "wall", "way")


class Sights:
    """Sets of marks are bit masks until they are put into arrays."""

    def __init__(self, route_map: RouteMap) -> None:
        self.map, graph = route_map, route_map.graph
        self._bits = {f"shape {shape}": 1 << number for number, shape in enumerate(OUTLINES)}
        self._place = {
            place: self._mask([*self._shapes(place), *_marks("place", graph.nodes[place], COORDINATES)])
            for place in graph
        }
        self._edge = {
            (place, other): self._mask(["shape way", *_marks("edge", attributes)])
            for place in graph
            for other, attributes in graph[place].items()
        }
        if len(self._bits) > MOST_MARKS:
            raise InputError(f"routes allow {MOST_MARKS} attribute values, and this map has {len(self._bits)}")
        self._exit = {
            pose: _union(self._edge[pose.place, other] for other in onward) for pose, onward in route_map.ahead.items()
        }
        self._views = {pose: self._view(pose) for pose in route_map.poses}
        self.marks = list(self._bits)
        self.pose_marks = self._unpack([self._pose_slots(pose) for pose in route_map.poses])
        self.pose_shapes = _one_hot([self._pose_shape(pose) for pose in route_map.poses], POSE_SHAPES)

    @staticmethod
    def of(route_map: RouteMap) -> Sights:
        if "sights" not in route_map.shared:
            route_map.shared["sights"] = Sights(route_map)
        sights: Sights = route_map.shared["sights"]
        return sights

    def along(self, stretches: Sequence[Stretch]) -> tuple[Array, Array]:
        """The marks (stretch, slot, mark) and the shapes (stretch, shape) of the stretches themselves."""
        marks = self._unpack([self._stretch_slots(stretch) for stretch in stretches])
        return marks, _one_hot([self._stretch_shape(stretch) for stretch in stretches], STRETCH_SHAPES)

    def _mask(self, marks: Iterable[str]) -> int:
        return _union(self._bits.setdefault(mark, 1 << len(self._bits)) for mark in marks)

    def _shapes(self, place: str) -> Iterator[str]:
        bearings = [self.map.bearing(place, other) for other in self.map.graph[place]]
        bent = len(bearings) == 2 and (bearings[0] - bearings[1]) % 180 != 0
        yield "shape " + ("corner" if bent else OUTLINES[(0, 1, 2, 4, 5)[min(len(bearings), 4)]])
        if bent or len(bearings) > 2:
            yield "shape junction"

    def _sides(self, pose: Pose) -> int:
        return _union(self._exit.get(self.map.turned(pose, degrees), 0) for degrees in (90, 270))

    def _view(self, pose: Pose) -> tuple[int, int, int]:
        """One step on, all the way on, and the mouths of the side ways."""
        runs = self.map.runs[pose]
        near = self._exit[pose] | _union(self._place[place] for place in self.map.ahead[pose])
        far = _union(self._place[run[-1]] | self._edge[(pose.place, *run)[-2], run[-1]] for run in runs)
        sides = _union(self._sides(Pose(run[-1], pose.heading)) for run in runs)
        return near or self._bits["shape wall"], far, sides

    def _pose_slots(self, pose: Pose) -> list[int]:
        around = [self.map.turned(pose, degrees) for degrees in HEADINGS]
        views = [self._views.get(turned, (0, 0, 0)) for turned in around]
        touching = _union(self._exit.get(turned, 0) for turned in around)
        in_sight = _union(far for _, far, _ in views)
        next_sides = _union(self._sides(Pose(place, pose.heading)) for place in self.map.ahead[pose])
        directions = [mask for view in views for mask in view]
        return [self._place[pose.place] | touching, self._sides(pose), in_sight, next_sides, *directions]

    def _pose_shape(self, pose: Pose) -> list[int]:
        """Which ways are open, and which are longer than their opposites. Exact lengths would give the place away."""
        depths = [len(self.map.runs.get(self.map.turned(pose, degrees), ())) for degrees in HEADINGS]
        exits = sum(1 << side for side, depth in enumerate(depths) if depth)
        return [exits, *(16 + side for side, depth in enumerate(depths) if depth > depths[side - 2])]

    def _stretch_slots(self, stretch: Stretch) -> list[int]:
        source, _, places = stretch
        if not places:
            return [0] * STRETCH_SLOTS
        edges = [self._edge[step] for step in pairwise((source.place, *places))]
        here, *passed, there = (
            self._place[place] | self._sides(Pose(place, source.heading)) for place in (source.place, *places)
        )
        return [_union(edges), _union(passed), here, there & ~_union(passed)]

    def _stretch_shape(self, stretch: Stretch) -> list[int]:
        if not stretch.places:
            return [stretch.turn // 90]
        junctions = sum(bool(self._place[place] & self._bits["shape junction"]) for place in stretch.places)
        to_the_end = not self.map.ahead[stretch.target]
        return [3 + min(len(stretch.places), 9), 13 + min(junctions, 4), 18 + to_the_end]

    def _unpack(self, rows: Sequence[Sequence[int]]) -> Array:
        size = (len(self.marks) + 7) // 8
        packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for row in rows for mask in row), np.uint8)
        bits = np.unpackbits(packed.reshape(len(rows), -1, size), axis=2, count=len(self.marks), bitorder="little")
        return bits.astype(np.float32)


def value_of(mark: str) -> str:
    """The attribute's value, which a text may simply quote. A fact of shape has none."""
    return mark.partition("=")[2]


def _marks(kind: str, attributes: Mapping[str, object], ignored: Sequence[str] = ()) -> Iterator[str]:
    for key, stated in attributes.items():
        values = sorted(stated, key=str) if isinstance(stated, list | tuple | set | frozenset) else [stated]
        named = [key if value is True else value for value in values if isinstance(value, str | int)]
        if key not in ignored and (named := [value for value in named if value is not False and value != ""]):
            yield f"{kind} {key}"
            yield from (f"{kind} {key}={value}" for value in named)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _one_hot(rows: Sequence[Sequence[int]], width: int) -> Array:
    array = np.zeros((len(rows), width), np.float32)
    array.flat[[number * width + column for number, row in enumerate(rows) for column in row]] = 1
    return array
