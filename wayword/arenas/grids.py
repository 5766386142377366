"""The two arenas with a thing to a cell: the Organiser and Rearrangement."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import ClassVar

from wayword.arenas.arena import Action, Arena, Goal, Point, State, show
from wayword.logic.errors import InputError

DIRECTIONS = {"left": -1 + 0j, "right": 1 + 0j, "up": 1j, "down": -1j}
_MOVES = tuple(DIRECTIONS.items())
GRASP, RELEASE = 4, 5


@dataclass(frozen=True, slots=True)
class Grid(Arena):
    most_things: ClassVar[int]
    most_cells: ClassVar[int]

    def __post_init__(self) -> None:
        Arena.__post_init__(self)
        if not 2 <= (cells := self.width * self.height) <= self.most_cells:
            raise InputError(f"the {self.name} world has from 2 to {self.most_cells} cells, not {cells}")
        if not 1 <= self.movers <= (most := min(self.most_things, cells - 1)):
            raise InputError(f"this {self.name} world holds from 1 to {most} things, not {self.movers}")

    @property
    def tolerance(self) -> float:
        return 0.0

    @property
    def corner(self) -> Point:
        return complex(self.width - 1, self.height - 1)

    def cell(self, number: int) -> Point:
        return complex(number % self.width, number // self.width)

    def cells(self) -> list[Point]:
        return [self.cell(number) for number in range(self.width * self.height)]

    def snapped(self, point: Point) -> Point:
        return complex(round(point.real), round(point.imag))

    def fault(self, points: Goal, names: Sequence[str]) -> str | None:
        if outside := Arena.fault(self, points, names):
            return outside
        for thing, point in enumerate(points):
            if point != self.snapped(point):
                return f"{names[thing]!r} at {show(point)} is between cells"
            if point in points[:thing]:
                return f"{names[points.index(point)]!r} and {names[thing]!r} cannot share the cell {show(point)}"
        return None

    def random_points(self, chance: random.Random, count: int) -> Goal:
        return tuple(map(self.cell, chance.sample(range(self.width * self.height), count)))

    def random_state(self, chance: random.Random, goal: Goal) -> State:
        points, done = list(self.random_points(chance, self.movers)), chance.random() * 0.8
        for thing, place in enumerate(goal):
            if chance.random() < done and place not in points:
                points[thing] = place
        return State(tuple(points))


@dataclass(frozen=True, slots=True)
class Organiser(Grid):
    """Shelves. Action `thing * places + place` moves a thing to a free place, counted along rows from bottom left."""

    width: int = 3
    height: int = 3
    movers: int = 5
    name = "organiser"
    most_things = 8
    most_cells = 64

    @property
    def actions(self) -> int:
        return self.movers * self.width * self.height

    @property
    def horizon(self) -> int:
        return 4 * self.movers

    def step(self, state: State, action: Action) -> State:
        thing, place = self._move(action)
        return state if place in state.points else State(_moved(state.points, thing, place))

    def choices(self, state: State, goal: Goal) -> Iterable[Action]:
        return range(self.actions)

    def steps_to_go(self, state: State, goal: Goal) -> float:
        return sum(point != place for point, place in zip(state.points, goal, strict=True))

    def describe(self, action: Action, state: State, names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
        thing, place = self._move(action)
        return "put", (names[thing], show(place))

    def anywhere(self, state: State, chance: random.Random) -> State:
        return state

    def _move(self, action: Action) -> tuple[int, Point]:
        thing, place = divmod(int(action.real), self.width * self.height)
        return thing, self.cell(place)


@dataclass(frozen=True, slots=True)
class Rearrangement(Grid):
    """A hand over a table. Actions: left, right, up, down, grasp, release. It carries a thing over the others."""

    width: int = 5
    height: int = 5
    movers: int = 2
    name = "rearrangement"
    has_hand = True
    most_things = 4
    most_cells = 400

    @property
    def actions(self) -> int:
        return len(_MOVES) + 2

    @property
    def horizon(self) -> int:
        return 3 * self.movers * (self.width + self.height)

    def step(self, state: State, action: Action) -> State:
        points, hand, held = state
        if action == GRASP:
            return State(points, hand, points.index(hand)) if held is None and hand in points else state
        if action == RELEASE:
            return State(points, hand) if points.count(hand) == 1 else state
        hand += _MOVES[int(action.real)][1]
        if not (0 <= hand.real < self.width and 0 <= hand.imag < self.height):
            return state
        return State(points if held is None else _moved(points, held, hand), hand, held)

    def choices(self, state: State, goal: Goal) -> Iterable[Action]:
        return range(self.actions)

    def steps_to_go(self, state: State, goal: Goal) -> float:
        points, _, held = state
        jobs = [thing for thing, place in enumerate(goal) if points[thing] != place or thing == held]

        def cost(order: Sequence[int]) -> float:
            total, hand = 0.0, state.hand
            for thing in order:
                total += _blocks(points[thing] - hand) + _blocks(goal[thing] - points[thing]) + 2
                hand = goal[thing]
            return total if held is None else total + (-1 if order[0] == held else 1)

        return min(map(cost, permutations(jobs)))

    def describe(self, action: Action, state: State, names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
        if action == GRASP:
            return "grasp", (names[state.points.index(state.hand)],)
        if action == RELEASE:
            return "release", () if state.held is None else (names[state.held],)
        return "move", (_MOVES[int(action.real)][0],)

    def anywhere(self, state: State, chance: random.Random) -> State:
        return State(state.points, self.random_points(chance, 1)[0])

    def random_state(self, chance: random.Random, goal: Goal) -> State:
        state = Grid.random_state(self, chance, goal)
        if chance.random() < 0.5:
            return self.anywhere(state, chance)
        thing = chance.randrange(self.movers)
        return State(state.points, state.points[thing], thing if chance.random() < 0.7 else None)


def _moved(points: Goal, thing: int, place: Point) -> Goal:
    return (*points[:thing], place, *points[thing + 1 :])


def _blocks(offset: Point) -> float:
    return abs(offset.real) + abs(offset.imag)
