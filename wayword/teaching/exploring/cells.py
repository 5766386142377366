"""Observations as states that can be counted: a continuous number is cut into cells."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from wayword.logic.errors import InputError

Cell: TypeAlias = tuple[tuple[int, int], ...]  # the position and the value of each number that is not 0
CELLS = 30  # into which the range of a number is cut, unless a width is given


def cell_reader(space: spaces.Space[Any], widths: Sequence[float] = ()) -> Callable[[Any], Cell]:
    scaled = scaled_reader(space, widths)

    def read(observation: Any) -> Cell:
        cells = np.floor(scaled(observation)).astype(int)
        (positions,) = cells.nonzero()
        return tuple(zip(positions.tolist(), cells[positions].tolist(), strict=True))

    return read


def scaled_reader(space: spaces.Space[Any], widths: Sequence[float] = ()) -> Callable[[Any], NDArray[np.float64]]:
    """An observation's numbers, in cells. `widths` has one width for all the continuous numbers, or one for each."""
    parts = _parts(space, lambda observation: observation)
    ranges = [_range(part) for part, _ in parts]
    scale = np.concatenate(ranges) / CELLS
    is_continuous = ~np.isnan(scale)
    if len(widths) not in (0, 1, count := int(is_continuous.sum())) or not all(0 < w < np.inf for w in widths):
        raise InputError(f"give one cell width above 0, or one for each of the {count} continuous numbers observed")
    if widths:
        scale[is_continuous] = widths
    elif (scale > 1e30).any():
        raise InputError(f"the observations have no bounds, so give the width of a cell: they are {space}")
    scale[~is_continuous | (scale == 0)] = 1

    def read(observation: Any) -> NDArray[np.float64]:
        try:
            values = np.concatenate([np.ravel(pick(observation)) for _, pick in parts], dtype=float)
        except (LookupError, TypeError, ValueError):
            values = np.array(np.nan)
        if values.shape != scale.shape or not np.isfinite(values).all():
            raise InputError(f"the observation {observation!r} is not in {space}")
        return np.asarray(values / scale)

    return read


def _parts(
    space: spaces.Space[Any], pick: Callable[[Any], Any]
) -> list[tuple[spaces.Space[Any], Callable[[Any], Any]]]:
    def member(key: object) -> Callable[[Any], Any]:
        return lambda observation: pick(observation)[key]

    if isinstance(space, spaces.Dict | spaces.Tuple):
        members = space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
        return [part for key, inner in members for part in _parts(inner, member(key))]
    if not isinstance(space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary):
        raise InputError(f"the observations must be made of numbers, and a {type(space).__name__} is not")
    return [(space, pick)]


def _range(space: spaces.Space[Any]) -> Any:
    """Of each continuous number; NaN for the whole ones."""
    if isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating):
        return np.ravel(space.high.astype(float) - space.low)
    return np.full(np.prod(space.shape or (), dtype=int), np.nan)
