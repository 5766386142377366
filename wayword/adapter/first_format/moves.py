"""The ways in which a thing's goal can move: an offset, in the frame of the room or of another thing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wayword.arenas.arena import Arena, Task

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
_EXACT = 1e-3


@dataclass(frozen=True, slots=True)
class Move:
    frame: int  # of FRAMES
    offset: complex


def destinations(source: Task, moves: Sequence[Move]) -> Points:
    """Where each thing would end, by thing, anchor and move. Not a number where the frame has no direction."""
    origins, axes = _frames(source)
    frames = [move.frame for move in moves]
    reached: Points = origins[..., frames] + axes[..., frames] * np.array([move.offset for move in moves])
    return reached


def nearness(arena: Arena) -> float:
    """The distance within which two goals count as one."""
    return arena.tolerance / 2 or _EXACT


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
