"""The map that is pieced together from Minigrid's observations."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from wayword.agents.minigrid.boards import AHEAD, DEPTH, ORIGIN, SIDE, WIDTH, rectangle
from wayword.agents.minigrid.rooms import Rooms
from wayword.agents.minigrid.situations import COLORS, TYPES, Kind, bearings
from wayword.logic.errors import InputError

REACH = WIDTH // 2 - DEPTH - 2  # how far the robot may get from its start

_SHAPE = (2 * SIDE + 1, DEPTH + 1, 3)
_WALL, _DOOR, _LAVA = 2, 4, 9
_OPEN, _LOCKED = 0, 2
_HAND = (SIDE * (DEPTH + 1) + DEPTH) * 3  # the robot's own cell shows what it carries
_FRONT = _HAND - 3
_PIXELS = [
    [
        (
            (column * (DEPTH + 1) + row) * 3,
            (DEPTH - row) * AHEAD[direction] + (column - SIDE) * AHEAD[(direction + 1) % 4],
        )
        for column in range(2 * SIDE + 1)
        for row in range(DEPTH + 1)
        if (column, row) != (SIDE, DEPTH)
    ]
    for direction in range(4)
]
_IN_REACH = rectangle(*[WIDTH // 2 - REACH] * 2, *[WIDTH // 2 + REACH] * 2)


class Motion(IntEnum):
    """Minigrid's actions."""

    LEFT, RIGHT, FORWARD, PICK, DROP, TOGGLE, DONE = range(7)


@dataclass(slots=True, eq=False)
class Thing:
    kind: Kind
    cell: int  # while it is carried, where it last lay
    moved: bool = False


class News(NamedTuple):
    things: list[Thing]
    obstacles: int  # the cells just found to be taken
    reshaped: bool  # the guess at some room has changed


NO_NEWS = News([], 0, False)


class Grid:
    """Only the robot changes a BabyAI level, so a cell is read once, and again when the robot acts on it."""

    def __init__(self) -> None:
        self.cell, self.direction = ORIGIN, 0
        self.seen = 1 << ORIGIN
        self.walls = self.doors = self.shut = self.locked = self.items = 0
        self.things: dict[int, Thing] = {}
        self.carrying: Thing | None = None
        self.rooms = Rooms(ORIGIN)
        self._is_read = bytearray(WIDTH * WIDTH)
        self._is_read[ORIGIN] = True
        self._first_direction: int | None = None
        self._beside_doors: list[int] = []

    @property
    def front(self) -> int:
        return self.cell + AHEAD[self.direction]

    @property
    def floor(self) -> int:
        """Seen or guessed, whether or not an item lies there."""
        return (self.seen | self.rooms.floor) & ~(self.walls | self.doors)

    def see(self, image: Any, direction: int, last: Motion | None) -> News:
        if getattr(image, "shape", None) != _SHAPE or image.itemsize != 1:
            raise InputError(f"the observation's image must be Minigrid's own: an array of {_SHAPE} bytes, unwrapped")
        pixels, self.direction = image.tobytes(), direction
        if self._first_direction is None:
            self._first_direction = direction
            if pixels[_HAND] in TYPES:
                self.carrying = Thing(Kind(TYPES[pixels[_HAND]], COLORS[pixels[_HAND + 1]]), ORIGIN)
        elif last is not None and last >= Motion.FORWARD:
            self._follow(last, pixels)
        is_read, here = self._is_read, self.cell
        new = [(at, here + offset) for at, offset in _PIXELS[direction] if pixels[at] and not is_read[here + offset]]
        return self._read(new, pixels) if new else NO_NEWS

    def _follow(self, motion: Motion, pixels: bytes) -> None:
        front = self.front
        bit = 1 << front
        if motion == Motion.FORWARD and not bit & (self.walls | self.shut | self.items):
            if not bit & _IN_REACH:
                raise InputError(f"the level reaches further than the limit of {REACH} cells from the start")
            self.cell = front
        elif motion == Motion.PICK and bit & self.items and not self.carrying:
            self.carrying = self.things.pop(front)
            self.carrying.moved = True
            self.items ^= bit
        elif motion == Motion.DROP and self.carrying and pixels[_HAND] not in TYPES:
            self.carrying.cell = front
            self.things[front], self.carrying = self.carrying, None
            self.items |= bit
        elif motion == Motion.TOGGLE and bit & self.doors:
            self._set_door(bit, pixels[_FRONT + 2])
        elif motion == Motion.TOGGLE and bit & self.items and self.things[front].kind.type == "box":
            del self.things[front]
            self.items ^= bit
            self._is_read[front] = False

    def _set_door(self, bit: int, state: int) -> None:
        self.shut = self.shut & ~bit if state == _OPEN else self.shut | bit
        self.locked = self.locked | bit if state == _LOCKED else self.locked & ~bit

    def _read(self, new: list[tuple[int, int]], pixels: bytes) -> News:
        seen = walls = taken = 0
        found = []
        for at, cell in new:
            self._is_read[cell] = True
            seen |= (bit := 1 << cell)
            if (code := pixels[at]) in (_WALL, _LAVA):
                walls |= bit
            elif code in TYPES:
                found.append((at, cell))
                taken |= bit
                if code == _DOOR:
                    self.doors |= bit
                    self._set_door(bit, pixels[at + 2])
        self.seen |= seen
        self.walls |= walls
        self.items |= taken & ~self.doors
        solid = self.walls | self.doors
        floor = self.seen & ~solid
        for at, cell in found:
            if pixels[at] == _DOOR:
                across = 1 if floor >> cell - 1 & 5 or self.walls >> cell - WIDTH & (1 | 1 << 2 * WIDTH) else WIDTH
                self._beside_doors += [cell - across, cell + across]
        reshaped = self.rooms.update(floor, solid, self._beside_doors)
        things = [
            Thing(Kind(TYPES[pixels[at]], COLORS[pixels[at + 1]], self._bearings(cell)), cell) for at, cell in found
        ]
        self.things.update((thing.cell, thing) for thing in things)
        return News(things, walls | taken & (self.items | self.locked), reshaped)

    def _bearings(self, cell: int) -> tuple[str, ...]:
        if not self.rooms.in_first(cell):
            return ()
        east, south = cell % WIDTH - WIDTH // 2, cell // WIDTH - WIDTH // 2
        offsets, first = (east, south, -east, -south), self._first_direction or 0
        return bearings(offsets[first], offsets[(first + 1) % 4])
