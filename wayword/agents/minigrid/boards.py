"""Sets of grid cells as the bits of an integer, so that a whole frontier moves in one operation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

WIDTH = 64
ORIGIN = WIDTH * WIDTH // 2 + WIDTH // 2  # where the robot starts
AHEAD = (1, WIDTH, -1, -WIDTH)  # by Minigrid's direction: east, south, west, north
DEPTH, SIDE = 6, 3  # how far the robot sees


def rectangle(left: int, top: int, right: int, bottom: int) -> int:
    return _block(right - left + 1, bottom - top + 1) << top * WIDTH + left


@cache
def _block(width: int, height: int) -> int:
    return sum((1 << width) - 1 << row * WIDTH for row in range(height))


@cache
def view(cell: int, direction: int) -> int:
    """What is seen from here if nothing is in the way."""
    ahead, right = AHEAD[direction], AHEAD[(direction + 1) % 4]
    (top, left), (bottom, far) = divmod(cell - SIDE * right, WIDTH), divmod(cell + DEPTH * ahead + SIDE * right, WIDTH)
    return rectangle(min(left, far), min(top, bottom), max(left, far), max(top, bottom))


def around(cells: int) -> int:
    return cells << 1 | cells >> 1 | cells << WIDTH | cells >> WIDTH


def flood(start: int, through: int) -> int:
    while (grown := start | around(start) & through) != start:
        start = grown
    return start


def facing(cells: int) -> tuple[int, int, int, int]:
    """For each direction, where to stand to have one of the cells in front."""
    return cells >> 1, cells >> WIDTH, cells << 1, cells << WIDTH


def each_cell(cells: int) -> Iterator[int]:
    while cells:
        yield (cell := cells.bit_length() - 1)
        cells ^= 1 << cell


def distance(a: int, b: int) -> int:
    return abs(a % WIDTH - b % WIDTH) + abs(a // WIDTH - b // WIDTH)
