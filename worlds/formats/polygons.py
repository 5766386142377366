"""Which room a point lies in, for formats that give rooms as outlines."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

Point = tuple[float, float]


def centre(corners: Sequence[Point]) -> Point:
    count = max(len(corners), 1)
    return round(sum(x for x, _ in corners) / count, 3), round(sum(y for _, y in corners) / count, 3)


def contains(corners: Sequence[Point], point: Point) -> bool:
    """A ray from a point inside crosses the outline an odd number of times."""
    x, y = point
    crossings = [
        x < ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in _sides(corners) if (ay > y) != (by > y)
    ]
    return sum(crossings) % 2 == 1


def distance(line: Sequence[Point], point: Point) -> float:
    """To the nearest point of a line through those points."""
    nearest = min((math.dist(point, corner) for corner in line), default=math.inf)
    for (ax, ay), (bx, by) in pairwise(line):
        length = math.dist((ax, ay), (bx, by))
        if length:
            east, north, x, y = (bx - ax) / length, (by - ay) / length, point[0] - ax, point[1] - ay
            if 0 <= x * east + y * north <= length:
                nearest = min(nearest, abs(x * north - y * east))
    return nearest


def room_around(outlines: Mapping[str, Sequence[Point]], point: Point) -> str | None:
    return next((name for name, corners in outlines.items() if contains(corners, point)), None)


def room_nearest(outlines: Mapping[str, Sequence[Point]], point: Point) -> str:
    """For what hangs on a wall, and so may lie just outside."""
    inside = room_around(outlines, point)
    return inside or min(outlines, key=lambda name: distance([*outlines[name], *outlines[name][:1]], point))


def _sides(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, [*corners[1:], *corners[:1]], strict=True))
