"""Where to set down what is carried, on the way to something else, without walling anything in."""

from __future__ import annotations

from wayword.worlds.live.babyai.boards import AHEAD, around, each_cell, facing, flood
from wayword.worlds.live.babyai.grid import Grid, Motion
from wayword.worlds.live.babyai.ways import Way, find_way, moved

_TURNS: dict[int, list[Motion]] = {0: [], 1: [Motion.RIGHT], -1: [Motion.LEFT], 2: [Motion.LEFT, Motion.LEFT]}


def dropping_motions(grid: Grid, onward: Way | None, used: int, *, needed_again: bool) -> list[Motion] | None:
    """Up to the drop itself. Cells that were `used` before come last, so that no shuffle repeats for ever."""
    empty = grid.floor & grid.seen & ~grid.items
    options = _along(grid, onward, empty, needed_again)
    for motions, stand, cell in options:
        if not used >> cell & 1 and _is_harmless(grid, stand, cell):
            return motions
    room = grid.rooms.at(onward.end if onward else grid.cell) or grid.rooms.at(grid.cell)
    aside = empty & ~used & (room.floor if room else 0) & ~(onward.cells if onward else 0)
    stand = onward.end if onward else grid.cell
    harmless = sum(1 << cell for cell in each_cell(aside) if cell != stand and _is_harmless(grid, stand, cell))
    if harmless and (way := find_way(grid, facing(harmless))):
        return way.motions
    if fresh := [motions for motions, _, cell in options if not used >> cell & 1]:
        return fresh[0]
    way = find_way(grid, facing(empty & ~used))
    if not way and options:
        return options[0][0]
    way = way or find_way(grid, facing(empty))
    return way.motions if way else None


def _along(grid: Grid, onward: Way | None, empty: int, needed_again: bool) -> list[tuple[list[Motion], int, int]]:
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
                cost = detour + (len(motions) - index) * (2 if needed_again else 0.01)
                found.append((cost, [*motions[:index], *turns], cell, target))
        if motion is not None:
            cell, direction = moved(cell, direction, motion)
    return [option[1:] for option in sorted(found)]


def _is_harmless(grid: Grid, stand: int, cell: int) -> bool:
    """Whether all of the room's floor, doors and items that can be reached now still could be."""
    room = grid.rooms.at(cell)
    if room is None:
        return False
    free, bit = room.floor & ~(grid.items | grid.walls), 1 << cell
    before, after = flood(1 << stand, free), flood(1 << stand, free & ~bit)
    return not around(before) & ~(around(after) | after) & ~bit & (free | grid.items | grid.doors)
