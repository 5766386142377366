"""The way with the fewest motions, turns included, by a breadth-first search on boards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wayword.agents.minigrid.boards import AHEAD, WIDTH
from wayword.agents.minigrid.grid import Grid, Motion, Thing

Poses = Sequence[int]  # a board for each direction
Tolls = Sequence[tuple[int, int]]  # cells that take more than one motion to enter, and how many more


class Way(NamedTuple):
    motions: list[Motion]  # the opening of doors is left to whoever walks it
    cost: int
    cells: int
    gates: list[Thing]  # the items and locked doors that lie on it, in order
    end: int
    front: int  # the cell that is faced at the end


def find_way(grid: Grid, goals: Poses, tolls: Tolls = ()) -> Way | None:
    """Items and locked doors can be passed only if they have a toll."""
    free = (grid.floor | grid.doors) & ~(grid.shut | grid.items)
    tolls = [(cells, toll) for cells, toll in [(grid.shut & ~grid.locked, 1), *tolls] if cells]
    slow = sum(cells for cells, _ in tolls)
    east, south, west, north = (1 << grid.cell if direction == grid.direction else 0 for direction in range(4))
    been_east, been_south, been_west, been_north = east, south, west, north
    goal_east, goal_south, goal_west, goal_north = goals
    layers: list[Poses] = []
    waiting: dict[int, Poses] = {}
    while east or south or west or north or waiting:
        layers.append((east, south, west, north))
        if east & goal_east or south & goal_south or west & goal_west or north & goal_north:
            return _traced(grid, layers, goals, tolls)
        level, upright = east | west, south | north
        east, south, west, north = east << 1, south << WIDTH, west >> 1, north >> WIDTH
        if entered := (east | south | west | north) & slow:
            for cells, toll in tolls:
                if entered & cells:
                    a, b, c, d = waiting.get(len(layers) + toll, (0, 0, 0, 0))
                    waiting[len(layers) + toll] = (
                        a | east & cells,
                        b | south & cells,
                        c | west & cells,
                        d | north & cells,
                    )
        east, south, west, north = (
            east & free | upright,
            south & free | level,
            west & free | upright,
            north & free | level,
        )
        if len(layers) in waiting:
            a, b, c, d = waiting.pop(len(layers))
            east, south, west, north = east | a, south | b, west | c, north | d
        east, been_east = (more := been_east | east) ^ been_east, more
        south, been_south = (more := been_south | south) ^ been_south, more
        west, been_west = (more := been_west | west) ^ been_west, more
        north, been_north = (more := been_north | north) ^ been_north, more
    return None


def _traced(grid: Grid, layers: list[Poses], goals: Poses, tolls: Tolls) -> Way:
    time = len(layers) - 1
    direction = next(each for each in range(4) if layers[time][each] & goals[each])
    end = cell = (layers[time][direction] & goals[direction]).bit_length() - 1
    front, motions, cells, gates = cell + AHEAD[direction], [], 0, []
    while time:
        bit, behind = 1 << cell, cell - AHEAD[direction]
        before = time - 1 - (next((toll for slow, toll in tolls if slow & bit), 0) if cell in grid.things else 0)
        if before >= 0 and layers[before][direction] >> behind & 1:
            motions.append(Motion.FORWARD)
            cells |= bit
            if bit & (grid.items | grid.locked):
                gates.append(grid.things[cell])
            time, cell = before, behind
        else:
            time -= 1
            turned_right = layers[time][direction - 1] & bit
            motions.append(Motion.RIGHT if turned_right else Motion.LEFT)
            direction = (direction + (-1 if turned_right else 1)) % 4
    return Way(motions[::-1], len(layers) - 1, cells, gates[::-1], end, front)


def moved(cell: int, direction: int, motion: Motion) -> tuple[int, int]:
    if motion == Motion.FORWARD:
        return cell + AHEAD[direction], direction
    return cell, (direction + (1 if motion == Motion.RIGHT else -1)) % 4
