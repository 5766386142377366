"""Rooms, and guesses at their unseen parts: BabyAI's are squares of one size, with at most one door in a wall.

The guesses only order the search. When they are used up, every unseen cell in reach is looked at.
"""

from __future__ import annotations

from dataclasses import dataclass

from wayword.agents.minigrid.boards import WIDTH, rectangle

_MOST_ACROSS = 3  # rooms
_MARGIN = 2  # how far a room is taken to go on, while its size is not known


@dataclass(slots=True, eq=False)
class Room:
    """Sides are listed as Minigrid lists directions: east, south, west, north."""

    edges: list[int]  # the last column or row of floor that has been seen
    walled: list[bool]
    floor: int = 0  # as guessed
    walls: tuple[int, ...] = ()  # less their corners
    whole: int = 0
    looked_at: int = 0

    def grow(self, floor: int, solid: int) -> bool:
        grown, changed = True, False
        while grown:
            grown = False
            for side in range(4):
                if not self.walled[side]:
                    beyond = _strip(self.edges, side)
                    if beyond & floor:
                        self.edges[side] += 1 if side < 2 else -1
                        grown = changed = True
                    elif beyond & solid:
                        self.walled[side] = changed = True
        return changed


def _strip(edges: list[int], side: int) -> int:
    right, bottom, left, top = edges
    if side % 2:
        row = bottom + 1 if side == 1 else top - 1
        return rectangle(left, row, right, row)
    column = right + 1 if side == 0 else left - 1
    return rectangle(column, top, column, bottom)


class Rooms:
    def __init__(self, start: int) -> None:
        self.all: list[Room] = []
        self.floor = 0  # of all of them, as guessed
        self._period = 0  # from wall to wall
        self._add(start)
        self.first = self.all[0]

    def at(self, cell: int) -> Room | None:
        bit = 1 << cell
        return next((room for room in self.all if room.floor & bit), None)

    def in_first(self, cell: int) -> bool:
        """Whether the cell is in the room where the robot started, or in its walls."""
        (row, column), (right, bottom, left, top) = divmod(cell, WIDTH), self.first.edges
        return left - 1 <= column <= right + 1 and top - 1 <= row <= bottom + 1

    def update(self, floor: int, solid: int, beside_doors: list[int]) -> bool:
        """Whether any guess has changed."""
        before = self.floor
        changed = [room for room in self.all if not all(room.walled) and room.grow(floor, solid)]
        for room in changed:
            for axis in 0, 1:
                size = room.edges[axis] - room.edges[axis + 2] + 2
                if room.walled[axis] and room.walled[axis + 2] and not 0 < self._period <= size:
                    self._period, changed = size, self.all
        if changed:
            rooms, self.all, self.floor = self.all, [], 0
            for room in rooms:
                if room in changed or self.first in changed:
                    self._guess(room)
                if not self.floor >> room.edges[1] * WIDTH + room.edges[0] & 1:  # or else two doors lead to one room
                    self.all.append(room)
                    self.floor |= room.floor
        for cell in beside_doors:
            if not self.floor >> cell & 1:
                self._add(cell, floor, solid)
        return self.floor != before

    def unseen(self, room: Room, seen: int, doors: int, *, for_doors: bool) -> int:
        """The cells still worth seeing: floor, and walls that may have a door to somewhere new."""
        if not (hidden := room.whole & ~(seen | room.looked_at)):
            return 0
        wanted = room.floor
        for side, wall in enumerate(room.walls):
            if wall & hidden and not wall & doors and not self._is_outer(room, side):
                shift = WIDTH if side % 2 else 1
                if for_doors or not self.floor & (wall << shift if side < 2 else wall >> shift):
                    wanted |= wall
        return wanted & hidden

    def _is_outer(self, room: Room, side: int) -> bool:
        if not self._period:
            return False
        edge = room.edges[side]
        span = max(abs(edge - other.edges[(side + 2) % 4]) for other in self.all)
        return (
            span >= (_MOST_ACROSS - 1) * self._period and span - abs(edge - room.edges[(side + 2) % 4]) > self._period
        )

    def _add(self, cell: int, floor: int = 0, solid: int = 0) -> None:
        row, column = divmod(cell, WIDTH)
        room = Room([column, row, column, row], [False] * 4)
        room.grow(floor, solid)
        self.all.append(room)
        self._guess(room)
        self.floor |= room.floor

    def _guess(self, room: Room) -> None:
        right, bottom, left, top = edges = [self._edge(room, side) for side in range(4)]
        room.floor = rectangle(left, top, right, bottom)
        room.walls = tuple(_strip(edges, side) for side in range(4))
        room.whole = room.floor | sum(room.walls)

    def _edge(self, room: Room, side: int) -> int:
        edge, outwards = room.edges[side], 1 if side < 2 else -1
        if room.walled[side]:
            return edge
        for known in (room, self.all[0] if self.all else room) if self._period else ():
            for other in side, (side + 2) % 4:
                if known.walled[other]:
                    wall = known.edges[other] + (1 if other < 2 else -1)
                    return edge + outwards * (((wall - edge) * outwards - 1) % self._period)
        return edge + outwards * _MARGIN
