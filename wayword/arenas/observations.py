"""States and actions as the arrays that Gymnasium and networks use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wayword.arenas.arena import Action, Arena, Point, State

Observation: TypeAlias = NDArray[np.float32]


def observe(arena: Arena, state: State) -> Observation:
    """x and y of each thing, from -1 to 1; then, where there is a hand, its x and y and a flag for each thing held."""
    if not arena.has_hand:
        return np.array(_scaled(arena, state.points), np.float32)
    held = [thing == state.held for thing in range(arena.movers)]
    return np.array(_scaled(arena, (*state.points, state.hand)) + held, np.float32)


def state_of(arena: Arena, observation: Observation) -> State:
    values, corner = observation.tolist(), arena.corner
    flags = values[-arena.movers :] if arena.has_hand else []
    places = values[: len(values) - len(flags)]
    points = tuple(
        arena.snapped(complex((x + 1) * corner.real, (y + 1) * corner.imag) / 2)
        for x, y in zip(places[::2], places[1::2], strict=True)
    )
    return State(points[:-1], points[-1], flags.index(1) if 1 in flags else None) if flags else State(points)


def to_gymnasium(arena: Arena, action: Action) -> Any:
    return action if arena.actions else np.array([action.real, action.imag], np.float32)


def from_gymnasium(arena: Arena, action: Any) -> Action:
    return int(action) if arena.actions else complex(*map(float, action))


def _scaled(arena: Arena, points: Sequence[Point]) -> list[float]:
    across, up = 2 / (arena.corner.real or 1), 2 / (arena.corner.imag or 1)
    return [part for point in points for part in (point.real * across - 1, point.imag * up - 1)]
