"""A ProcTHOR house, rewritten in the house format."""

import math
import re
from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from wayword.worlds.formats import polygons, values
from wayword.worlds.formats.faults import Fault, Place
from wayword.worlds.formats.label_table import Labels
from wayword.worlds.formats.polygons import Point
from wayword.worlds.house.catalogue import entry

_WORDS = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+")
_RESPELT = {"counter top": "countertop", "arm chair": "armchair", "tv stand": "TV stand"}
# A file names an object's type but not its parts. These have a door or a switch in AI2-THOR, and begin so.
_DEFAULT_STATES = {
    **{kind: {"open": False} for kind in ("fridge", "safe")},
    **{kind: {"switched_on": True} for kind in ("floor lamp", "desk lamp")},
    **{kind: {"switched_on": False} for kind in ("television", "laptop", "toaster", "coffee machine", "faucet")},
    "microwave": {"open": False, "switched_on": False},
}


def is_procthor(data: dict[str, Any]) -> bool:
    rooms = data.get("rooms")
    return isinstance(rooms, list) and any(isinstance(room, dict) and "floorPolygon" in room for room in rooms)


def house_from_procthor(data: dict[str, Any], labels: Labels) -> dict[str, Any]:
    return _Conversion(data).house(labels)


class _Conversion:
    """Each name is a type and a number; the file's own id is kept as the attribute `id`."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._counts: Counter[str] = Counter()
        self._names: dict[str, str] = {}  # of rooms, by id
        self._outlines: dict[str, list[Point]] = {}
        self._rooms: dict[str, dict[str, Any]] = {}
        self._things: dict[str, dict[str, Any]] = {}
        for place, room in values.records(data["rooms"], ("rooms",)):
            if (key := values.name(room.get("id"), (*place, "id"))) in self._names:
                raise Fault(place, f"the id {key!r} is used twice")
            kind = _type(str(room.get("roomType") or "")) or "room"
            name = self._names[key] = self._numbered(kind)
            self._outlines[name] = _points(room.get("floorPolygon"), (*place, "floorPolygon"))
            self._rooms[name] = {"type": kind, "id": key, "position": polygons.centre(self._outlines[name])}

    def house(self, labels: Labels) -> dict[str, Any]:
        for place, record in values.records(self._data.get("objects"), ("objects",)):
            self._add_object(record, place, None)
        place = ("metadata", "agent")
        agent = values.mapping(values.mapping(self._data.get("metadata"), place[:1]).get("agent"), place)
        start = self._room_at(agent["position"], (*place, "position")) if agent.get("position") else None
        robot = {"in": labels.start(self._rooms, start)}
        return {"rooms": self._rooms, "passages": self._passages(), "things": self._things, "robot": robot}

    def _numbered(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind}{self._counts[kind]}"

    def _room(self, value: object, place: Place) -> str:
        if (key := values.name(value, place)) not in self._names:
            raise Fault(place, f"no room has the id {key!r}")
        return self._names[key]

    def _room_at(self, position: object, place: Place) -> str:
        return polygons.room_nearest(self._outlines, _point(position, place))

    def _add_object(
        self, record: dict[str, Any], place: Place, parent: dict[str, Any] | None, holder: str = ""
    ) -> None:
        key = values.name(record.get("id"), (*place, "id"))
        stated = _type(re.split(r"[|(]", key)[0])  # in early houses an id is only numbers, or begins "small"
        kind = stated if stated not in ("", "small") else _type(str(record.get("assetId") or "")) or "object"
        known = entry(kind)
        traits = set(known.traits) if known else {"portable"} if parent else set()
        if values.flag(record.get("kinematic"), (*place, "kinematic"), default=False):
            traits.discard("portable")
        children = values.records(record.get("children"), (*place, "children"))
        if children and "container" not in traits:
            traits.add("surface")
        if parent is None:
            placing = {"in": self._room_at(record.get("position"), (*place, "position"))}
        else:
            placing = {"on" if "surface" in parent["traits"] else "in": holder}
        position = _point(record["position"], (*place, "position")) if record.get("position") else None
        details = {"type": kind, "id": key, "traits": sorted(traits), "position": position, **placing}
        name = self._numbered(kind)
        self._things[name] = details | _DEFAULT_STATES.get(kind, {}) | _states(record, place)
        for child_place, child in children:
            self._add_object(child, child_place, details, name)

    def _passages(self) -> list[dict[str, Any]]:
        """Of several ways between two rooms, the one that is easiest to pass."""
        ways: list[tuple[str, str, dict[str, Any]]] = []
        for place, door in values.records(self._data.get("doors"), ("doors",)):
            ends = [door.get(key) for key in ("room0", "room1")]
            if ends[0] != ends[1] and not any(end in (None, "", "exterior") for end in ends):  # no way leads outside
                here, there = (self._room(door[key], (*place, key)) for key in ("room0", "room1"))
                ways.append((here, there, self._door(door, place)))
        ways += [(here, there, {}) for rooms in self._gaps() for here, there in combinations(rooms, 2)]
        passages = {}
        for here, there, door in sorted(
            ways, key=lambda way: (not way[2], way[2].get("open"), not way[2].get("locked"))
        ):
            length = round(math.dist(self._rooms[here]["position"], self._rooms[there]["position"]), 2)
            passages[frozenset((here, there))] = {"between": [here, there], "length": length or 1, **door}
        return list(passages.values())

    def _door(self, door: dict[str, Any], place: Place) -> dict[str, Any]:
        """Nothing, for a bare frame or a door that is fixed open."""
        is_open = values.amount(door.get("openness"), (*place, "openness")) != 0
        is_fixed = not values.flag(door.get("openable"), (*place, "openable"), default=True)
        if "frame" in str(door.get("assetId")).lower() or (is_open and is_fixed):
            return {}
        return {"door": self._numbered("door"), "open": is_open, "locked": is_fixed}

    def _gaps(self) -> list[list[str]]:
        """The rooms on the two sides of each wall that is left out."""
        sides: dict[frozenset[Point], dict[str, None]] = defaultdict(dict)
        for place, wall in values.records(self._data.get("walls"), ("walls",)):
            if wall.get("empty") is True and "exterior" not in f"{wall.get('id')} {wall.get('roomId')}":
                ends = frozenset(
                    (round(x, 2), round(y, 2)) for x, y in _points(wall.get("polygon"), (*place, "polygon"))
                )
                sides[ends][self._room(wall.get("roomId"), (*place, "roomId"))] = None
        return [list(rooms) for rooms in sides.values()]


def _type(text: str) -> str:
    """Of "CounterTop", "Dining_Table_16_1" or "Countertop_L_8x6"."""
    words = " ".join(word for word in _WORDS.findall(re.split(r"\d", text)[0])).lower()
    return _RESPELT.get(words, words)


def _states(record: dict[str, Any], place: Place) -> dict[str, bool]:
    states = {}
    for key, state, is_same in ("isOn", "switched_on", True), ("isDirty", "clean", False):
        if record.get(key) is not None:
            states[state] = values.flag(record[key], (*place, key), default=False) == is_same
    if (openness := values.amount(record.get("openness"), (*place, "openness"))) is not None:
        states["open"] = openness > 0
    return states


def _point(value: object, place: Place) -> Point:
    """In Unity, y is up."""
    point = values.mapping(value, place, "a position with x and z")
    x, z = (round(values.number(point.get(axis), (*place, axis)), 3) for axis in "xz")
    return x, z


def _points(value: object, place: Place) -> list[Point]:
    return [_point(point, (*place, index)) for index, point in enumerate(values.items(value, place))]
