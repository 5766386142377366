"""Where to look next: the rest of this room, then the nearest room with anything unseen."""

from __future__ import annotations

from typing import NamedTuple

from wayword.agents.minigrid.boards import AHEAD, around, distance, each_cell, facing, view
from wayword.agents.minigrid.grid import Grid, Motion
from wayword.agents.minigrid.rooms import Room
from wayword.agents.minigrid.ways import Tolls, Way, find_way, moved

_BEAM = 10
_LONGEST_TOUR = 10
_SLACK = 2  # motions by which a tour may be longer than the shortest, if it ends nearer the way out


class Look(NamedTuple):
    way: Way
    sought: int  # the cells that it is meant to show


class _Tour(NamedTuple):
    waited: int  # the cells left unseen, summed over its motions: the least finds things soonest
    cell: int
    direction: int
    unseen: int
    motions: tuple[Motion, ...]


def next_look(grid: Grid, tolls: Tolls, *, for_doors: bool) -> Look | None:
    rooms = grid.rooms
    if here := rooms.at(grid.cell):
        here.looked_at |= view(grid.cell, grid.direction) & here.whole
    unseen = {
        room: cells for room in rooms.all if (cells := rooms.unseen(room, grid.seen, grid.doors, for_doors=for_doors))
    }
    if here and (sought := unseen.pop(here, 0)):
        exits = [cell for room in unseen for cell in each_cell(room.whole & here.whole & grid.doors & ~grid.locked)]
        if way := _tour(grid, here, sought, exits) or find_way(grid, _viewpoints(here, sought), tolls):
            return Look(way, sought)
    has_key = any(cells & grid.locked for cells, _ in tolls)
    locked_up = [
        room for room in unseen if has_key and room.whole & grid.locked and not room.floor & grid.seen
    ]  # likelier to hold what is sought
    for group in filter(None, [locked_up, list(unseen)]):
        if way := find_way(grid, [sum(room.floor for room in group) & ~(1 << grid.cell)] * 4, tolls):
            return Look(way, next((unseen[room] for room in group if room.floor >> way.end & 1), ~grid.seen))
    return None


def last_look(grid: Grid, tolls: Tolls) -> Look | None:
    """At any unseen cell, whatever has been guessed of it."""
    frontier = around(grid.seen & ~(grid.walls | grid.locked)) & ~grid.seen
    way = find_way(grid, facing(frontier), tolls) if frontier else None
    return way and Look(way, 1 << way.front)


def _viewpoints(room: Room, unseen: int) -> list[int]:
    cells = list(each_cell(room.floor))
    return [sum(1 << cell for cell in cells if view(cell, direction) & unseen) for direction in range(4)]


def _tour(grid: Grid, room: Room, unseen: int, exits: list[int]) -> Way | None:
    """A beam search for a short walk that shows all of the room, or else much of it soon."""
    free = room.floor & ~(grid.items | grid.walls | grid.doors)
    beam = [_Tour(0, grid.cell, grid.direction, unseen, ())]
    met = {(grid.cell, grid.direction, unseen)}
    finished: list[_Tour] = []
    for length in range(_LONGEST_TOUR):
        following: list[_Tour] = []
        for waited, cell, direction, left, motions in beam:
            moves = [(cell, (direction - 1) % 4, Motion.LEFT), (cell, (direction + 1) % 4, Motion.RIGHT)]
            if free >> (front := cell + AHEAD[direction]) & 1:
                moves.append((front, direction, Motion.FORWARD))
            for place, heading, motion in moves:
                rest = left ^ left & view(place, heading)
                if (state := (place, heading, rest)) not in met:
                    met.add(state)
                    tour = _Tour(waited + rest.bit_count(), place, heading, rest, (*motions, motion))
                    (following if rest else finished).append(tour)
        if not following or (finished and length + 1 >= len(finished[0].motions) + _SLACK * bool(exits)):
            break
        beam = sorted(following)[:_BEAM]
    best = min(finished, key=lambda tour: (len(tour.motions) + _to_leave(tour, exits), tour.waited), default=beam[0])
    return None if best.unseen == unseen else _walked(grid, best.motions)


def _to_leave(tour: _Tour, exits: list[int]) -> int:
    front = tour.cell + AHEAD[tour.direction]
    return min((distance(front, door) for door in exits), default=0)


def _walked(grid: Grid, motions: tuple[Motion, ...]) -> Way:
    cell, direction, cells = grid.cell, grid.direction, 0
    for motion in motions:
        cell, direction = moved(cell, direction, motion)
        cells |= 1 << cell
    return Way(list(motions), len(motions), cells, [], cell, cell + AHEAD[direction])
