"""The places that a thing could go to, and what the scene says of each.

Lengths here are in spacings, from the middle of the area in use. There are two kinds of place: a grid over it,
and the *slots*, which lie exactly beside a thing or corner to corner with it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import median

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wayword.logic.errors import InputError
from wayword.placement.tabletop import Move, Point, Tabletop

Array = NDArray[np.float32]
CELL, MOST_CELLS = 0.48, 64  # the grid's step, and its size along a side
EXACT = 0.12  # how far from a slot a thing may be and still fill it
AROUND = np.array(list(product((-1, 0, 1), repeat=2)), np.float32)  # with (0, 0) in the middle
_WIDER = np.array(list(product(range(-2, 3), repeat=2)), np.float32)
_CLEARANCES = np.array([0, 0.5, 0.75, 1, 1.25, 1.5, 2, 3], np.float32)
GRID_FEATURES = len(_CLEARANCES)
SLOT_FEATURES = len(_WIDER) + GRID_FEATURES + 1
THING_FEATURES = len(AROUND) + 2


@dataclass(frozen=True, slots=True)
class Scale:
    spacing: float  # from the middle of a thing to that of its neighbour, in the table's own units
    middle: Point  # of the area in use, from the table's own position, and in its units
    reach: tuple[float, float]  # how far that area runs from its middle, in spacings

    @staticmethod
    def of(moves: Sequence[Move]) -> Scale:
        gaps = [
            min(max(abs(move.to[0] - x), abs(move.to[1] - y)) for x, y in others)
            for move in moves
            if (others := [point for thing, point in move.table.positions.items() if thing != move.thing])
        ]
        if not gaps or (spacing := median(gaps)) < 1e-6:
            raise InputError("most moves must end near another thing, and not on top of it")
        tables = dict.fromkeys(move.table for move in moves)
        used = np.vstack(
            [np.subtract(move.to, move.table.origin) for move in moves]
            + [np.subtract(list(table.positions.values()), table.origin) for table in tables]
        )
        low, high = used.min(0), used.max(0)
        (x, y), (across, along) = ((low + high) / 2).tolist(), np.maximum((high - low) / 2 / spacing, 1).tolist()
        return Scale(spacing, (x, y), (across, along))

    def inward(self, points: Sequence[Point], table: Tabletop) -> Array:
        return np.array((np.reshape(points, (-1, 2)) - table.origin - self.middle) / self.spacing, np.float32)

    def outward(self, place: Tensor, table: Tabletop) -> Point:
        x, y = (place.double().numpy() * self.spacing + self.middle + table.origin).tolist()
        return x, y

    @property
    def cells(self) -> int:
        """The number of the grid's points along each side."""
        return min(max(round(2 * max(self.reach) / CELL) + 1, 15), MOST_CELLS)

    def axes(self, margin: float = 0) -> Tensor:
        """The grid's x values, and its y values."""
        return (torch.tensor(self.reach)[:, None] + margin) * torch.linspace(-1, 1, self.cells)

    def grid(self) -> Tensor:
        return torch.cartesian_prod(*self.axes())


@dataclass(frozen=True, slots=True)
class Layout:
    """The scene as it is once the moving thing has been lifted."""

    others: Tensor
    slots: Tensor
    slot_features: Tensor
    filled: Tensor  # for each slot, which of those AROUND it hold a thing
    grid_features: Tensor


def lay_out(table: Tabletop, moving: str, scale: Scale) -> Layout:
    others = scale.inward([point for thing, point in table.positions.items() if thing != moving], table)
    slots = (others[:, None] + AROUND).reshape(-1, 2)
    slots = slots[
        (_gaps(slots, others).min(1, initial=np.inf) > 0.5) & (abs(slots) < np.add(scale.reach, EXACT)).all(1)
    ]
    slots = slots[~np.tril(_gaps(slots, slots) < EXACT, -1).any(1)]
    orderly = np.full((len(slots), 1), _order(others), np.float32)
    slot_features = np.hstack([_filled(slots, _WIDER, others), _clearance(slots, others), orderly])
    parts = others, slots, slot_features, _filled(slots, AROUND, others), _clearance(scale.grid().numpy(), others)
    return Layout(*map(torch.from_numpy, parts))


def thing_features(table: Tabletop, scale: Scale) -> Tensor:
    """For each thing: which slots round it are filled, whether any is, and whether any in the scene is."""
    points = scale.inward(list(table.positions.values()), table)
    filled = _filled(points, AROUND, points)
    settled = filled.sum(1, keepdims=True) > 1
    return torch.from_numpy(np.hstack([filled, settled, np.full_like(settled, settled.any())], dtype=np.float32))


def _gaps(places: Array, things: Array) -> Array:
    """Things are taken for squares, so the distance is the greater of those along x and y."""
    gaps: Array = np.maximum(abs(places[:, :1] - things[:, 0]), abs(places[:, 1:] - things[:, 1]))
    return gaps


def _filled(places: Array, steps: Array, things: Array) -> Array:
    near = _gaps((places[:, None] + steps).reshape(-1, 2), things) < EXACT
    return np.array(near.any(1), np.float32).reshape(len(places), len(steps))


def _clearance(places: Array, things: Array) -> Array:
    nearest = _gaps(places, things).min(1, initial=_CLEARANCES[-1])
    return np.stack([np.interp(nearest, _CLEARANCES, unit) for unit in np.eye(GRID_FEATURES)], 1, dtype=np.float32)


def _order(things: Array) -> bool:
    return bool((_filled(things, AROUND, things).sum(1) > 1).any())
