"""The ways in which a thing's goal can move: an offset, in the frame of the room or of another thing.

Which offsets occur is found from the triples, so a network only has to choose a move and point at its anchor.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wayword.arenas.arena import Arena, Goal, Task

Points: TypeAlias = NDArray[np.complex128]
FRAMES = (
    "from its goal",
    "in the room",
    "from where the anchor starts",
    "from where the anchor ends",
    "times its distance from the anchor",  # 0.5 is halfway there, and -1 the opposite side
    "towards the anchor",
)
_SCALING = 4
_MOST_IN_A_FRAME = 32
_RAREST = 0.003  # as a share of the goals that moved
_EXACT = 1e-3


@dataclass(frozen=True, slots=True)
class Move:
    frame: int  # of FRAMES
    offset: complex


STAY = Move(0, 0j)


def destinations(source: Task, moves: Sequence[Move]) -> Points:
    """Where each thing would end, by thing, anchor and move. Not a number where the frame has no direction."""
    origins, axes = _frames(source)
    frames = [move.frame for move in moves]
    reached: Points = origins[..., frames] + axes[..., frames] * np.array([move.offset for move in moves])
    return reached


def nearness(arena: Arena) -> float:
    """The distance within which two goals count as one."""
    return arena.tolerance / 2 or _EXACT


def common_moves(changes: Iterable[tuple[Task, Goal]]) -> tuple[Move, ...]:
    """The commonest offsets in each frame. Many are chance: training finds the ones that the words predict."""
    seen: list[dict[complex, list[complex]]] = [defaultdict(list) for _ in FRAMES]
    moved = 0
    for source, goal in changes:
        origins, axes = _frames(source)
        near, targets = nearness(source.arena), np.array(goal[: source.arena.movers])
        with np.errstate(invalid="ignore"):
            offsets = (targets[:, None, None] - origins) / axes
        widths = [near / source.arena.width * 4 if frame == _SCALING else near for frame in range(len(FRAMES))]
        bins = np.round(offsets / widths)
        for thing in np.flatnonzero(abs(targets - source.goal[: len(targets)]) > near):
            moved += 1
            for frame, found in enumerate(seen):
                by_bin = dict(zip(bins[thing, :, frame].tolist(), offsets[thing, :, frame].tolist(), strict=True))
                for key, offset in by_bin.items():
                    if key == key:
                        found[key].append(offset)
    moves = [STAY]
    for frame, found in enumerate(seen):
        for alike in sorted(found.values(), key=len, reverse=True)[:_MOST_IN_A_FRAME]:
            if len(alike) >= max(2, _RAREST * moved):
                moves.append(Move(frame, complex(np.median(np.real(alike)), np.median(np.imag(alike)))))
    return tuple(moves)


def _frames(source: Task) -> tuple[Points, Points]:
    """The origin and the unit of each frame, by thing, anchor and frame."""
    starts, ends = np.array(source.start.points), np.array(source.goal)
    own = ends[: source.arena.movers, None]
    away = np.where(own == ends, np.nan, own - ends)
    origins, axes = np.zeros((*away.shape, len(FRAMES)), complex), np.ones((*away.shape, len(FRAMES)), complex)
    for frame, origin in enumerate((own, 0, starts, ends, ends, own)):
        origins[..., frame] = origin
    with np.errstate(invalid="ignore"):
        axes[..., _SCALING], axes[..., _SCALING + 1] = away, -away / abs(away)
    return origins, axes
