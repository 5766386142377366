"""Reads and checks a user's demonstrations, and triples of a demonstration, a change and the new goal."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

import msgspec

from wayword.arenas.arena import ROBOT, Arena, Episode, Goal, State, pair
from wayword.arenas.navigation import Navigation
from wayword.learning.records import decoded, records
from wayword.logic.errors import InputError, suggestion
from wayword.routes.route_words import checked_length, words_of
from wayword.worlds.files import read_text

MOST_THINGS, MOST_STATES = 16, 10_000
HAND = "hand"
_Places: TypeAlias = dict[str, tuple[float, float]]
_States: TypeAlias = Annotated[list[_Places], msgspec.Meta(min_length=1, max_length=MOST_STATES)]


@dataclass(frozen=True, slots=True)
class Triple:
    source: Episode
    change: str
    goal: Goal


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    demonstration: _States
    change: str
    goal: _Places


def read_triples(source: str | os.PathLike[str] | Iterable[Mapping[str, Any]], arena: Arena) -> list[Triple]:
    """From a JSON Lines file, or the same objects in memory. On a grid, the first sets the number of things."""
    triples: list[Triple] = []
    for place, given in records(source):
        try:
            record = decoded(given, _Record)
            if not triples and not isinstance(arena, Navigation):
                arena = replace(arena, movers=len(_names(record.demonstration[0], arena)))
            triples.append(_triple(record, arena))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return triples


def read_demonstration(source: str | os.PathLike[str] | Sequence[Mapping[str, Any]], arena: Arena) -> Episode:
    """From a JSON file that lists the states, or the same list in memory."""
    place, given = (source, read_text(source)) if isinstance(source, str | os.PathLike) else ("demonstration", source)
    try:
        return _demonstration(decoded(given, _States), arena)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def written_states(shown: Episode) -> list[dict[str, list[float]]]:
    """As `read_demonstration` takes them: the first state in full, then only what moves."""
    listed, before = [], dict[str, complex]()
    for state in shown.states:
        now = dict(zip(shown.names, state.points, strict=True)) | ({HAND: state.hand} if shown.arena.has_hand else {})
        listed.append({name: pair(point) for name, point in now.items() if before.get(name) != point})
        before = now
    return listed


def _triple(record: _Record, arena: Arena) -> Triple:
    if not words_of(checked_length(record.change)):
        raise InputError("the change has no words")
    shown = _demonstration(record.demonstration, arena)
    goal = _changed(shown.states[-1].points, record.goal, shown.names, arena, "the goal")
    if fault := arena.fault(goal, shown.names):
        raise InputError(f"the goal: {fault}")
    if goal == shown.states[-1].points:
        raise InputError("the goal is where the demonstration ends, so nothing changes")
    return Triple(shown, record.change, goal)


def _names(first: _Places, arena: Arena) -> tuple[str, ...]:
    if len(first) > MOST_THINGS:
        raise InputError(f"state 1 has {len(first)} things; the limit is {MOST_THINGS}")
    if wordless := [name for name in first if not words_of(name)]:
        raise InputError(f"state 1: the name {wordless[0]!r} has no words")
    if not isinstance(arena, Navigation):
        return tuple(name for name in first if name != HAND or not arena.has_hand)
    if ROBOT not in first:
        raise InputError(f"state 1 does not say where {ROBOT!r} is")
    return ROBOT, *(name for name in first if name != ROBOT)


def _demonstration(listed: Sequence[_Places], arena: Arena) -> Episode:
    names = _names(listed[0], arena)
    if not isinstance(arena, Navigation) and len(names) != arena.movers:
        raise InputError(f"state 1 has {len(names)} things, but this {arena.name} world has {arena.movers}")
    states = [State(tuple(complex(*listed[0][name]) for name in names))]
    for number, given in enumerate(listed, 1):
        places, hand = dict(given), states[-1].hand
        if arena.has_hand and HAND in places:
            hand = complex(*places.pop(HAND))
        points = _changed(states[-1].points, places, names, arena, f"state {number}")
        at_rest = number in (1, len(listed))  # On the way, a thing may be carried over another.
        if fault := arena.fault((hand,), [HAND]) or (arena.fault(points, names) if at_rest else None):
            raise InputError(f"state {number}: {fault}")
        states.append(State(points, hand))
    return Episode(arena, names, tuple(states[1:]))


def _changed(points: Goal, places: _Places, names: Sequence[str], arena: Arena, what: str) -> Goal:
    changed = list(points)
    for name, (x, y) in places.items():
        if name not in names:
            raise InputError(f"{what}: the first state has no thing {name!r}{suggestion(name, names)}")
        if fault := arena.fault((complex(x, y),), [name]):
            raise InputError(f"{what}: {fault}")
        if (thing := names.index(name)) >= arena.movers and complex(x, y) != points[thing]:
            raise InputError(f"{what}: {name!r} is a landmark, and cannot move")
        changed[thing] = complex(x, y)
    return tuple(changed)
