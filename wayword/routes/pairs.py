"""Reads and checks a user's pairs of a text and a path."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, Literal

import msgspec

from wayword.learning.records import decoded, records
from wayword.logic.errors import InputError, suggestion
from wayword.routes.maps.route_map import Path, RouteMap
from wayword.routes.route_words import Pair, checked_length, words_of

Heading = Literal[0, 90, 180, 270]
LONGEST_PATH = 1000


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    path: list[Any]
    heading: Heading = 0
    end_heading: Heading | None = None
    opening: bool = True
    map: str | None = None


def read_pairs(
    source: str | os.PathLike[str] | Iterable[Mapping[str, Any]], maps: RouteMap | Mapping[str, RouteMap]
) -> list[Pair]:
    """From a JSON Lines file, or from the same objects in memory. With maps by name, each pair names its own."""
    pairs = []
    for place, given in records(source):
        try:
            pairs.append(_pair(decoded(given, _Record), maps))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return pairs


def checked_path(places: Iterable[object], heading: int, end_heading: int | None, route_map: RouteMap) -> Path:
    names, graph = tuple(map(route_map.place_of, places)), route_map.graph
    if not 0 < len(names) <= LONGEST_PATH:
        raise InputError(f"a path lists from 1 to {LONGEST_PATH} places, its start first, but this has {len(names)}")
    for name in names:
        if name not in graph:
            raise InputError(f"there is no place called {name!r}{suggestion(name, graph)}")
    for here, there in pairwise(names):
        if here == there or not graph.has_edge(here, there):
            raise InputError(f"no passage leads from {here!r} to {there!r}")
    for given in heading, end_heading or 0:
        if given not in route_map.headings:
            cause = "is not 0, 90, 180 or 270" if route_map.oriented else "needs a position on every place of the map"
            raise InputError(f"the heading {given!r} {cause}")
    return Path(names, heading, end_heading)


def _map_of(record: _Record, maps: RouteMap | Mapping[str, RouteMap]) -> RouteMap:
    if isinstance(maps, RouteMap):
        if record.map is not None:
            raise InputError(f"it names the map {record.map!r}, but the maps were not given by name")
        return maps
    if record.map is None or record.map not in maps:
        raise InputError(f"`map` must be one of {', '.join(map(repr, maps))}, but it is {record.map or 'missing'}")
    return maps[record.map]


def _pair(record: _Record, maps: RouteMap | Mapping[str, RouteMap]) -> Pair:
    route_map = _map_of(record, maps)
    if not words_of(checked_length(record.text)):
        raise InputError("the text has no words")
    path = checked_path(record.path, record.heading, record.end_heading, route_map)
    return Pair(route_map, record.text, path, record.opening)
