"""Where a scene's boxes and links lie, in pixels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from wayword.pictures.layout import Cell

Point = tuple[float, float]

BOX_WIDTH, HEADER, ROW = 216, 32, 20
_PADDING = 8


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    height: float


class FloorPlan:
    def __init__(self, cells: Mapping[str, Cell], row_counts: Mapping[str, int], *, has_links: bool) -> None:
        self._cells = cells
        self._across, self._down = (104.0, 80.0) if has_links else (20.0, 20.0)
        heights = [0] * (1 + max((row for _, row in cells.values()), default=0))
        for place, (_, row) in cells.items():
            heights[row] = max(heights[row], HEADER + ROW * max(row_counts[place], 1) + 2 * _PADDING)
        self._tops = [0.0, *accumulate(height + self._down for height in heights)]
        self.boxes = {
            place: Box(column * (BOX_WIDTH + self._across), self._tops[row], heights[row])
            for place, (column, row) in cells.items()
        }
        self._last_column = max((column for column, _ in cells.values()), default=0)
        # A lone row or column has no gap within it, so its longer links run outside.
        self.width = (self._last_column + 1) * (BOX_WIDTH + self._across) - self._across
        self.width += self._across / 2 if has_links and not self._last_column else 0
        self.height = self._tops[-1] - (self._down / 2 if has_links and len(heights) == 1 else self._down)

    def path(self, start: str, end: str) -> list[Point]:
        """Straight between neighbours; else from corner to corner along the gaps, so that no box is crossed."""
        a, b = self.boxes[start], self.boxes[end]
        (a_column, a_row), (b_column, b_row) = self._cells[start], self._cells[end]
        if (a_column, a_row) > (b_column, b_row):
            return self.path(end, start)[::-1]
        if (b_column - a_column, b_row - a_row) == (1, 0):
            return [(a.x + BOX_WIDTH, a.y + a.height / 2), (b.x, b.y + b.height / 2)]
        if (b_column - a_column, b_row - a_row) == (0, 1):
            return [(a.x + BOX_WIDTH / 2, a.y + a.height), (b.x + BOX_WIDTH / 2, b.y)]
        # Within one row or column, keep to the inner side.
        a_right = a_column < self._last_column or a_column == 0
        a_bottom = a_row < b_row or (a_row == b_row and a_row == 0)
        b_right = a_right if a_column == b_column else False
        b_bottom = a_bottom if a_row == b_row else not a_bottom
        (first, first_gap), (last, last_gap) = self._corner(a, a_right, a_bottom), self._corner(b, b_right, b_bottom)
        return list(dict.fromkeys([first, first_gap, (last_gap[0], first_gap[1]), last_gap, last]))

    def _corner(self, box: Box, right: bool, bottom: bool) -> tuple[Point, Point]:
        """A corner of the box, and the crossing of the gaps beside it."""
        x, y = box.x + BOX_WIDTH * right, box.y + box.height * bottom
        east, south = (1 if right else -1), (1 if bottom else -1)
        return (x - 3 * east, y - 3 * south), (x + east * self._across / 2, y + south * self._down / 2)


def along(path: list[Point], share: float) -> Point:
    """The point that lies a share of the way along the path."""
    left = share * sum(math.dist(a, b) for a, b in pairwise(path))
    for a, b in pairwise(path):
        if left <= (length := math.dist(a, b)):
            return a[0] + (b[0] - a[0]) * left / length, a[1] + (b[1] - a[1]) * left / length
        left -= length
    return path[-1]


def beside(path: list[Point], distance: float) -> list[Point]:
    """The path moved to its traveller's left, so that the way there and the way back lie apart."""
    normals = [((b[1] - a[1]) / math.dist(a, b), (a[0] - b[0]) / math.dist(a, b)) for a, b in pairwise(path)]
    moved = []
    for (x, y), before, after in zip(path, [normals[0], *normals], [*normals, normals[-1]], strict=True):
        reach = distance / max(1 + before[0] * after[0] + before[1] * after[1], 0.5)
        moved.append((x + (before[0] + after[0]) * reach, y + (before[1] + after[1]) * reach))
    return moved
