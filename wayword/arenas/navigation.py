"""The continuous arena: a robot in an open room with landmarks."""

from __future__ import annotations

import cmath
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wayword.arenas.arena import Action, Arena, Goal, Point, State, show
from wayword.logic.errors import InputError

STRIDE, TOLERANCE = 0.025, 0.05  # as shares of the room's width
_HEADINGS = tuple(cmath.rect(1, cmath.tau * turn / 16) for turn in range(16))


@dataclass(frozen=True, slots=True)
class Navigation(Arena):
    """The robot is the first thing of a state. An action is a velocity, cut to length 1: one stride."""

    width: int = 10
    height: int = 10
    movers: int = 1
    name = "navigation"

    def __post_init__(self) -> None:
        Arena.__post_init__(self)
        if self.movers != 1:
            raise InputError(f"only the robot moves in the navigation world, not {self.movers} things")

    @property
    def actions(self) -> None:
        return None

    @property
    def horizon(self) -> int:
        return round(2 * abs(self.corner) / self.stride)

    @property
    def tolerance(self) -> float:
        return TOLERANCE * self.width

    @property
    def stride(self) -> float:
        return STRIDE * self.width

    @property
    def corner(self) -> Point:
        return complex(self.width, self.height)

    def step(self, state: State, action: Action) -> State:
        there = state.points[0] + self.stride * action / max(abs(action), 1)
        inside = complex(min(max(there.real, 0), self.width), min(max(there.imag, 0), self.height))
        return State((inside, *state.points[1:]))

    def choices(self, state: State, goal: Goal) -> Iterable[Action]:
        rest = (goal[0] - state.points[0]) / self.stride
        return (rest,) if abs(rest) <= 1 else _HEADINGS

    def steps_to_go(self, state: State, goal: Goal) -> float:
        return abs(goal[0] - state.points[0]) / self.stride

    def random_points(self, chance: random.Random, count: int) -> Goal:
        return tuple(complex(chance.uniform(0, self.width), chance.uniform(0, self.height)) for _ in range(count))

    def describe(self, action: Action, state: State, names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
        return "go", (show(self.step(state, action).points[0]),)

    def anywhere(self, state: State, chance: random.Random) -> State:
        return self.random_state(chance, state.points)
