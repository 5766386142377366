"""Reads and checks a user's moves."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any

import msgspec

from wayword.learning.records import decoded, records
from wayword.logic.errors import InputError, suggestion
from wayword.placement.requests import without_courtesy
from wayword.placement.tabletop import MOST_THINGS, Move, house_of, names_of, tabletop_of
from wayword.worlds.world import World

_Coordinate = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
_Point = tuple[_Coordinate, _Coordinate]


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    thing: str
    to: _Point
    scene: dict[str, _Point] | None = None


def read_moves(source: str | os.PathLike[str] | Iterable[Mapping[str, Any]], world: World) -> list[Move]:
    """From a JSON Lines file, or from the same objects in memory."""
    things = house_of(world).loaded.things
    table_on, names = cache(partial(tabletop_of, world)), cache(partial(names_of, world))

    def move(record: _Record) -> Move:
        for name in record.thing, *(record.scene or ()):
            if name not in things:
                raise InputError(f"the world has no thing called {name!r}{suggestion(name, things)}")
        if (surface := world.holder(record.thing)) is None:
            raise InputError(f"the robot holds {record.thing!r}: the world must say what it stands on")
        table = table_on(surface)
        if record.scene is not None:
            table = replace(table, positions=record.scene, names=names(tuple(sorted(record.scene))))
        if record.thing not in table.positions:
            raise InputError(f"{record.thing!r} has no position in the {'world' if record.scene is None else 'scene'}")
        if len(table.positions) > MOST_THINGS:
            raise InputError(f"the scene has {len(table.positions)} things, and the most is {MOST_THINGS}")
        if not table.names.link(record.text).words:
            raise InputError("the text has no words")
        return Move(without_courtesy(record.text), table, record.thing, record.to)

    moves = []
    for place, given in records(source):
        try:
            moves.append(move(decoded(given, _Record)))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return moves
