"""What the arenas share: named things at points of the plane, and a goal that gives each of them a point."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeAlias

from wayword.logic.errors import InputError

Point: TypeAlias = complex  # x + yj, with x to the right and y up
Goal: TypeAlias = tuple[Point, ...]
Action: TypeAlias = int | complex  # one of `Arena.actions`, or a velocity where that is None
ROBOT = "robot"
LARGEST_SIDE = 100


class State(NamedTuple):
    points: tuple[Point, ...]
    hand: Point = 0j
    held: int | None = None


@dataclass(frozen=True, slots=True)
class Arena(ABC):
    """The rules of a world. Only the first `movers` things of a state can move; any others are landmarks."""

    width: int
    height: int
    movers: int
    name: ClassVar[str]
    has_hand: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not (1 <= self.width <= LARGEST_SIDE and 1 <= self.height <= LARGEST_SIDE):
            raise InputError(f"each side must be from 1 to {LARGEST_SIDE}, not {self.width} by {self.height}")

    @property
    @abstractmethod
    def actions(self) -> int | None: ...

    @property
    @abstractmethod
    def horizon(self) -> int:
        """The steps after which an episode is cut off."""

    @property
    @abstractmethod
    def tolerance(self) -> float:
        """How far from its goal a thing may end."""

    @property
    @abstractmethod
    def corner(self) -> Point:
        """The top right point; the bottom left one is 0."""

    @abstractmethod
    def step(self, state: State, action: Action) -> State:
        """An action that cannot be done changes nothing."""

    @abstractmethod
    def choices(self, state: State, goal: Goal) -> Iterable[Action]:
        """The actions for a planner to try."""

    @abstractmethod
    def steps_to_go(self, state: State, goal: Goal) -> float:
        """Never more than the true number, and equal to it unless things are in each other's way."""

    @abstractmethod
    def random_points(self, chance: random.Random, count: int) -> Goal: ...

    @abstractmethod
    def describe(self, action: Action, state: State, names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
        """An action's name and arguments."""

    @abstractmethod
    def anywhere(self, state: State, chance: random.Random) -> State:
        """The state with the robot somewhere else."""

    def fault(self, points: Goal, names: Sequence[str]) -> str | None:
        """Why the things cannot lie so, if they cannot."""
        for name, point in zip(names, points, strict=True):
            if not (0 <= point.real <= self.corner.real and 0 <= point.imag <= self.corner.imag):
                return f"{name!r} at {show(point)} is outside the world, which runs from [0, 0] to {show(self.corner)}"
        return None

    def snapped(self, point: Point) -> Point:
        return point

    def random_state(self, chance: random.Random, goal: Goal) -> State:
        """Any state that an episode with this goal could pass through."""
        return State(self.random_points(chance, self.movers) + goal[self.movers :])

    def reached(self, state: State, goal: Goal) -> bool:
        tolerance = self.tolerance
        return state.held is None and all(abs(a - b) <= tolerance for a, b in zip(state.points, goal, strict=True))


@dataclass(frozen=True, slots=True)
class Task:
    arena: Arena
    names: tuple[str, ...]
    start: State
    goal: Goal


@dataclass(frozen=True, slots=True)
class Episode:
    """A demonstration or a plan: states from a start to a goal. A recorded one need not have `actions`."""

    arena: Arena
    names: tuple[str, ...]
    states: tuple[State, ...]
    actions: tuple[Action, ...] = ()

    @property
    def task(self) -> Task:
        return Task(self.arena, self.names, self.states[0], self.states[-1].points)

    def order(self) -> list[int]:
        """The things that end somewhere new, by when they got there."""
        first, last = self.states[0].points, self.states[-1].points
        arrivals = {
            thing: max(time for time, state in enumerate(self.states) if state.points[thing] != last[thing])
            for thing in range(self.arena.movers)
            if first[thing] != last[thing]
        }
        return sorted(arrivals, key=arrivals.__getitem__)


def pair(point: Point) -> list[float]:
    return [part if part % 1 else int(part) for part in (round(point.real, 3), round(point.imag, 3))]


def show(point: Point) -> str:
    return str(pair(point))
