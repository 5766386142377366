"""The arenas by name, and random tasks in them."""

from __future__ import annotations

import random
from collections.abc import Sequence

from wayword.arenas.arena import ROBOT, Arena, Goal, State, Task
from wayword.arenas.grids import Organiser, Rearrangement
from wayword.arenas.navigation import Navigation
from wayword.logic.errors import InputError, suggestion

ARENAS: dict[str, Arena] = {arena.name: arena for arena in (Organiser(), Rearrangement(), Navigation())}
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")
NOUNS = ("box", "ball", "cone", "lamp", "vase", "book")
NAMES = tuple(f"{colour} {noun}" for colour in COLOURS for noun in NOUNS)
LANDMARKS = 4
MOST_STEPS = 3  # of a random task in the Organiser


def arena_named(name: str) -> Arena:
    if name not in ARENAS:
        raise InputError(f"there is no world {name!r}: the choices are {', '.join(ARENAS)}{suggestion(name, ARENAS)}")
    return ARENAS[name]


def random_task(arena: Arena, chance: random.Random, names: Sequence[str] = NAMES) -> Task:
    """Things go only to places that are free at the start."""
    if isinstance(arena, Navigation):
        goal, *points = _spread(arena, chance, LANDMARKS + 2)
        return Task(arena, (ROBOT, *chance.sample(names, LANDMARKS)), State(tuple(points)), (goal, *points[1:]))
    count = arena.movers
    steps = chance.randint(MOST_STEPS - 1, MOST_STEPS) if isinstance(arena, Organiser) else count
    steps = min(steps, count, arena.width * arena.height - count)
    places = arena.random_points(chance, count + steps)
    ends = dict(zip(chance.sample(range(count), steps), places[count:], strict=True))
    start = arena.anywhere(State(places[:count]), chance)
    goals = tuple(ends.get(thing, place) for thing, place in enumerate(start.points))
    return Task(arena, tuple(chance.sample(names, count)), start, goals)


def _spread(arena: Arena, chance: random.Random, count: int) -> Goal:
    apart = min(arena.width, arena.height) / count
    while True:
        points = arena.random_points(chance, count)
        if all(abs(point - other) > apart for index, point in enumerate(points) for other in points[:index]):
            return points
