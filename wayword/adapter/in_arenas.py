"""A demonstration in an arena as a situation, and an edit of it as a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from wayword.adapter.candidates import Edit, Example, applied, candidates
from wayword.adapter.reader import SURE, EditReader
from wayword.adapter.situation import Job, Names, Situation, Thing, Verb
from wayword.arenas.arena import Arena, Episode, Goal, Point
from wayword.arenas.grids import Grid
from wayword.arenas.guesses import Guess, Guesses
from wayword.arenas.triples import Triple

_MARGIN = 4  # cells
_MOST_ACROSS = 120  # points along the longer side of a continuous world


def situation_in(shown: Episode, change: str) -> Situation:
    """Places beyond the walls are candidates too: or the nearest inside would be taken for them."""
    arena, names, task = shown.arena, shown.names, shown.task
    things = {name: Thing("thing", (), point) for name, point in zip(names, task.start.points, strict=True)}
    places = _places(arena)
    if isinstance(arena, Grid):
        moves = [(names[thing], _name(task.goal[thing])) for thing in shown.order()]
        jobs = tuple(Job("put", args, number) for number, args in enumerate(moves))
        verbs = {"put": Verb((names, places))}
    else:
        things[_name(task.goal[0])] = _place(task.goal[0])
        jobs, verbs, names = (Job("go", (_name(task.goal[0]),), 0),), {}, names[1:]
    tokens = Names(dict.fromkeys(names, ())).tokens(change)
    return Situation(things | places, jobs, verbs, tokens, grain=_grain(arena), has_order=False)


def goal_after(edit: Edit, situation: Situation, shown: Episode) -> Goal | None:
    jobs = applied(edit, situation)
    if jobs is None:
        return None
    ends = {job.args[0] if job.args[1:] else shown.names[0]: situation.things[job.args[-1]].position for job in jobs}
    points = (ends.get(name, start) for name, start in zip(shown.names, shown.states[0].points, strict=True))
    return tuple(point or 0j for point in points)


def examples_in(triples: Iterable[Triple]) -> Iterator[Example]:
    for triple in triples:
        shown, grain = triple.source, _grain(triple.source.arena)
        situation, movers = situation_in(shown, triple.change), shown.arena.movers
        goal = tuple(complex(round(at.real / grain), round(at.imag / grain)) * grain for at in triple.goal[:movers])
        edits, possible = candidates(situation), {None, *shown.names, *map(_name, goal)}
        likely = (edit for edit in edits if edit.new in possible)
        yield Example(situation, edits, [e for e in likely if (goal_after(e, situation, shown) or ())[:movers] == goal])


def guesses_in(shown: Episode, change: str, reader: EditReader) -> Guesses:
    """Edits that end alike pool their chances."""
    situation, near = situation_in(shown, change), shown.arena.tolerance
    ranked = reader.ranked(situation)
    pooled: dict[Goal, float] = {}
    for edit, chance, _ in ranked:
        if goal := goal_after(edit, situation, shown):
            alike = (each for each in pooled if max(abs(a - b) for a, b in zip(each, goal, strict=True)) <= near)
            goal = next(alike, goal)
            pooled[goal] = pooled.get(goal, 0) + chance
    listed = sorted(map(Guess, pooled, pooled.values()), key=lambda guess: -guess.chance)
    doubts = reader.doubts(situation, ranked[0])
    words = [token.word for token in situation.tokens if not token.things]
    return Guesses(listed, doubts, listed[0].chance >= SURE and not doubts, words)


def _grain(arena: Arena) -> float:
    return 1 if isinstance(arena, Grid) else max(arena.tolerance / 2, arena.height / _MOST_ACROSS)


def _name(point: Point) -> str:
    return f"@{point.real + 0.0} {point.imag + 0.0}"


def _place(point: Point) -> Thing:
    return Thing("place", (), point, has_name=False)


@lru_cache(maxsize=8)
def _places(arena: Arena) -> dict[str, Thing]:
    """Outside a continuous world, every other point is enough."""
    grain, is_grid = _grain(arena), isinstance(arena, Grid)
    across, up = round(arena.corner.real / grain), round(arena.corner.imag / grain)
    margin = _MARGIN if is_grid else across // 2
    points = (
        complex(x, y) * grain
        for x in range(-margin, across + margin + 1)
        for y in range(-margin, up + margin + 1)
        if is_grid or (0 <= x <= across and 0 <= y <= up) or not (x % 2 or y % 2)
    )
    return {_name(point): _place(point) for point in points}
