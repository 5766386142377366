"""Where to set down what is carried, on the way to something else, without walling anything in."""

from __future__ import annotations

from wayword.agents.minigrid.boards import AHEAD, around, facing, flood
from wayword.agents.minigrid.grid import Grid, Motion
from wayword.agents.minigrid.ways import Way, find_way, moved

_MOST_TRIES = 12
_TURNS: dict[int, list[Motion]] = {0: [], 1: [Motion.RIGHT], -1: [Motion.LEFT], 2: [Motion.LEFT, Motion.LEFT]}


def dropping_motions(grid: Grid, onward: Way | None, needed: int, used: int, *, again: bool) -> list[Motion] | None:
    """Up to the drop itself, which is late on the way if the thing is to be picked up `again`.

    It avoids the cells that later steps need, then those used before, so that no shuffle repeats for ever.
    """
    empty = grid.floor & ~grid.items
    options = _along(grid, onward, empty, again)
    best = empty & ~(needed | used)
    untried = best & ~around(grid.doors)
    for motions, stand, cell in options:
        if untried >> cell & 1 and _is_harmless(grid, stand, cell):
            return motions
    untried &= ~(onward.cells if onward else 0)
    for _ in range(_MOST_TRIES):
        if not (way := find_way(grid, facing(untried))):
            break
        if _is_harmless(grid, way.end, way.front):
            return way.motions
        untried ^= 1 << way.front
    for cells in best, empty & ~needed, empty & ~used, empty:
        if near := [motions for motions, _, cell in options if cells >> cell & 1]:
            return near[0]
        if way := find_way(grid, facing(cells & ~(onward.cells if onward else 0))):
            return way.motions
    way = find_way(grid, facing(empty))
    return way.motions if way else None


def _along(grid: Grid, onward: Way | None, empty: int, again: bool) -> list[tuple[list[Motion], int, int]]:
    """Each drop beside the way, cheapest first: its motions, where the robot stands, and the cell."""
    motions = onward.motions if onward else []
    cell, direction = grid.cell, grid.direction
    ahead = onward.cells | 1 << onward.front if onward else 0
    found = []
    for index, motion in enumerate([*motions, None]):
        ahead &= ~(1 << cell)
        for turn, turns in _TURNS.items():
            target = cell + AHEAD[(direction + turn) % 4]
            if (empty & ~ahead) >> target & 1:
                detour = 2 * len(turns) - 2 * (turns[:1] == [motion])
                cost = detour + (len(motions) - index) * (2 if again else 0.01)
                found.append((cost, [*motions[:index], *turns], cell, target))
        if motion is not None:
            cell, direction = moved(cell, direction, motion)
    return [option[1:] for option in sorted(found)]


def _is_harmless(grid: Grid, stand: int, cell: int) -> bool:
    """Whether all the floor, doors and items round the cell that can be reached now still could be."""
    room, bit = grid.rooms.at(cell), 1 << cell
    free = (room.whole if room else bit) & (grid.floor | grid.doors) & ~grid.items
    before, after = flood(1 << stand, free), flood(1 << stand, free & ~bit)
    return not around(before) & ~(around(after) | after | bit) & (free | grid.items)
