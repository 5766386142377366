"""A Minigrid level seen whole, and the motions that a plan takes in it from any pose."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from wayword.agents.minigrid.boards import WIDTH, around, facing, flood, rectangle
from wayword.agents.minigrid.body import Cast, cells_of
from wayword.agents.minigrid.grid import Grid, Motion, Thing
from wayword.agents.minigrid.situations import TYPES, Kind, bearings
from wayword.agents.minigrid.ways import Poses, moved
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step

_THINGS = frozenset(TYPES.values())
_NOWHERE = (0, 0, 0, 0)
_LAST_MOTIONS = {"go_to": Motion.DONE, "pick": Motion.PICK, "drop": Motion.DROP, "put_next_to": Motion.DROP}


class WholeGrid(Grid):
    """The map, read from the level itself and not from what the robot sees."""

    def read(self, level: Any) -> None:
        width, height = level.width, level.height
        if max(width, height) >= WIDTH:
            raise InputError(f"the level is {width} by {height} cells, and the limit is {WIDTH - 1} a side")
        self._level, self.seen = level, rectangle(0, 0, width - 1, height - 1)
        self._read_pose()
        found = [(at // width * WIDTH + at % width, one) for at, one in enumerate(level.grid.grid) if one is not None]
        self.walls = sum(1 << cell for cell, one in found if one.type in ("wall", "lava"))
        for cell, one in found:
            if one.type in _THINGS:
                self._add(cell, one)
        room = flood(1 << self.cell, self.floor)
        room |= around(room)
        for cell, thing in self.things.items():
            if room >> cell & 1:
                east, south = cell % WIDTH - self.cell % WIDTH, cell // WIDTH - self.cell // WIDTH
                offsets = east, south, -east, -south
                thing.kind = Kind(*thing.kind[:2], bearings(offsets[self.direction], offsets[(self.direction + 1) % 4]))
        if level.carrying:
            self.carrying = Thing(Kind(level.carrying.type, level.carrying.color), self.cell)

    def follow(self, motion: int) -> bool:
        """After the level has taken the motion. True if that changed more than the robot's pose."""
        if motion <= Motion.FORWARD:
            self._read_pose()
            return False
        level, front = self._level, self.front
        bit, ahead = 1 << front, level.grid.get(front % WIDTH, front // WIDTH)
        if level.carrying and not self.carrying:
            self.carrying = self.things.pop(front)
            self.items ^= bit
        elif self.carrying and not level.carrying:
            self.carrying.cell = front
            self.things[front], self.carrying = self.carrying, None
            self.items |= bit
        elif motion == Motion.TOGGLE and bit & self.doors and ahead.is_open == bool(bit & self.shut):
            self._set_door(bit, ahead.encode()[2])
        elif motion == Motion.TOGGLE and bit & self.items and self.things[front].kind.type == "box":
            del self.things[front]
            self.items ^= bit
            if ahead:
                self._add(front, ahead)
        else:
            return False
        return True

    def _read_pose(self) -> None:
        x, y = self._level.agent_pos
        self.cell, self.direction = int(y) * WIDTH + int(x), int(self._level.agent_dir)

    def _add(self, cell: int, one: Any) -> None:
        self.things[cell] = Thing(Kind(one.type, one.color), cell)
        if one.type == "door":
            self.doors |= 1 << cell
            self._set_door(1 << cell, one.encode()[2])
        else:
            self.items |= 1 << cell


class _Leg(NamedTuple):
    """A walk, and the motions on the spot that end it."""

    goals: Poses
    free: int
    last_motions: int


class Distances:
    """The motions that a plan takes from each pose, by one search backwards through its steps."""

    def __init__(self, grid: Grid, steps: Sequence[Step], cast: Cast) -> None:
        self._grid, self._first, self._layers = grid, steps[0].action, [(grid.seen,) * 4]
        for leg in reversed(_legs(grid, steps, cast)):
            self._layers = _before(leg, self._layers, grid.shut & ~grid.locked)

    def at(self, cell: int, direction: int) -> int | None:
        bit = 1 << cell
        for motions, layer in enumerate(self._layers):
            if layer[direction] & bit:
                return motions
        return None

    def next_motion(self) -> Motion:
        """The first of a shortest way."""
        grid = self._grid
        here = self.at(grid.cell, grid.direction) or 0
        for motion in Motion.FORWARD, Motion.LEFT, Motion.RIGHT:
            cell, direction = moved(grid.cell, grid.direction, motion)
            shut = grid.shut >> cell & 1
            if self.at(cell, direction) == here - 1 - shut:
                return Motion.TOGGLE if shut else motion
        return _LAST_MOTIONS.get(self._first, Motion.TOGGLE)


def _legs(grid: Grid, steps: Sequence[Step], cast: Cast) -> list[_Leg]:
    named = {name: thing for thing, name in cast.names.items()}
    free, legs = (grid.floor | grid.doors) & ~(grid.items | grid.locked), []
    held = grid.carrying
    dropped = set()
    for step in steps:
        thing = named.get(step.args[0] if step.action == "unlock" else step.args[-1])
        if step.action == "drop":
            goals: Poses = facing(free & ~grid.doors)
            dropped.add(held)
        elif thing is None:
            goals = facing(around(cells_of(cast.place)) & free & ~grid.doors)
        else:  # Where a thing will have been dropped is not known: it is taken to be at hand.
            goals = (free,) * 4 if thing in dropped else facing(1 << thing.cell)
        legs.append(_Leg(goals, free, step.action != "go_to"))
        if thing and step.action in ("pick", "unlock") and thing not in dropped:
            free |= 1 << thing.cell
        held = thing if step.action == "pick" else held
    return legs


def _before(leg: _Leg, later: Sequence[Poses], shut: int) -> list[tuple[int, int, int, int]]:
    """For each count of motions, the poses from which the leg and all after it take that many."""
    free, (to_east, to_south, to_west, to_north) = leg.free, leg.goals
    layers = [_NOWHERE] * leg.last_motions
    east = south = west = north = 0
    new_east = new_south = new_west = new_north = free
    opening = _NOWHERE  # the poses that face a shut door, which takes one motion more
    time = 0
    while time < len(later) or east or south or west or north or opening != _NOWHERE:
        level, upright, (a, b, c, d) = east | west, south | north, opening
        if doorway := (level | upright) & shut:
            opening = (east & shut) >> 1, (south & shut) >> WIDTH, (west & shut) << 1, (north & shut) << WIDTH
            east, south, west, north = east & ~doorway, south & ~doorway, west & ~doorway, north & ~doorway
        else:
            opening = _NOWHERE
        east, south = east >> 1 | upright | a, south >> WIDTH | level | b
        west, north = west << 1 | upright | c, north << WIDTH | level | d
        if time < len(later):
            a, b, c, d = later[time]
            east, south, west, north = (
                east | a & to_east,
                south | b & to_south,
                west | c & to_west,
                north | d & to_north,
            )
        east, south, west, north = east & new_east, south & new_south, west & new_west, north & new_north
        new_east, new_south, new_west, new_north = (
            new_east ^ east,
            new_south ^ south,
            new_west ^ west,
            new_north ^ north,
        )
        layers.append((east, south, west, north))
        time += 1
    return layers
