"""A pyrobosim world file, rewritten in the house format."""

import math
from collections import Counter
from itertools import pairwise
from statistics import fmean
from typing import Any

from wayword.logic.errors import suggestion
from wayword.worlds.catalogue import entry
from wayword.worlds.readers import values
from wayword.worlds.readers.faults import Fault, Place

Table = dict[str, dict[str, Any]]


def is_pyrobosim(data: dict[str, Any]) -> bool:
    return bool(data.keys() & {"robots", "hallways", "locations"}) or _is_metadata(data)


def house_from_pyrobosim(data: dict[str, Any]) -> dict[str, Any]:
    if _is_metadata(data):
        raise Fault(
            (),
            f"this is pyrobosim metadata, the shapes of {', '.join(list(data)[:4])}: it has no 'rooms' "
            "and no 'robots'. Give the world file that lists it under 'metadata'",
        )
    rooms: Table = {}
    for place, room in values.records(data.get("rooms"), ("rooms",)):
        rooms[_new_name(room, place, f"room{len(rooms)}", rooms)] = {"position": _centre(room, place)}
    if not rooms:
        raise Fault((), "this pyrobosim world has no 'rooms'")
    passages = [_passage(hall, place, rooms) for place, hall in values.records(data.get("hallways"), ("hallways",))]
    locations = _locations(data, rooms)
    things = locations | _objects(data, rooms, locations)
    return {"rooms": rooms, "passages": passages, "things": things, "robot": _robot(data, rooms, locations)}


def _is_metadata(data: dict[str, Any]) -> bool:
    return bool(data) and all(isinstance(shape, dict) and "footprint" in shape for shape in data.values())


def _new_name(record: dict[str, Any], place: Place, default: str, *taken: Table) -> str:
    name = values.name(record.get("name") or default, (*place, "name"))
    if any(name in table for table in taken):
        raise Fault((*place, "name"), f"the name {name!r} is used twice")
    return name


def _centre(room: dict[str, Any], place: Place) -> list[float]:
    pose = room.get("pose") or {}
    x, y = values.point(pose.get("position") or pose if isinstance(pose, dict) else pose, (*place, "pose"))
    footprint = room.get("footprint")
    outline = footprint.get("coords") if isinstance(footprint, dict) else footprint
    place = (*place, "footprint", "coords")
    corners = [values.point(corner, place) for corner in values.items(outline, place)] or [(0, 0)]
    return [round(x + fmean(corner[0] for corner in corners), 3), round(y + fmean(corner[1] for corner in corners), 3)]


def _passage(hallway: dict[str, Any], place: Place, rooms: Table) -> dict[str, Any]:
    start, end = (_room(hallway.get(key), (*place, key), rooms) for key in ("room_start", "room_end"))
    bends_place = (*place, "conn_points")
    bends = [values.point(bend, bends_place) for bend in values.items(hallway.get("conn_points"), bends_place)]
    length = sum(math.dist(a, b) for a, b in pairwise([rooms[start]["position"], *bends, rooms[end]["position"]]))
    passage: dict[str, Any] = {"between": [start, end], "length": round(length, 2) or 1}
    if states := _states(hallway, place):
        passage |= {"door": f"hall_{start}_{end}", "aka": [f"{start} {end} hallway", f"{start} {end} door"], **states}
    return passage


def _states(record: dict[str, Any], place: Place) -> dict[str, bool]:
    """pyrobosim's locks have no keys, and what is locked open can never be closed."""
    is_open = values.flag(record.get("is_open"), (*place, "is_open"), default=True)
    if values.flag(record.get("is_locked"), (*place, "is_locked"), default=False):
        return {} if is_open else {"open": False, "locked": True}
    return {"open": is_open}


def _locations(data: dict[str, Any], rooms: Table) -> Table:
    locations: Table = {}
    counts: Counter[str] = Counter()
    for place, location in values.records(data.get("locations"), ("locations",)):
        name, type_name = _name_and_type(location, place, counts, rooms, locations)
        room = _room(_likeliest(location.get("parent") or location.get("room"), place), (*place, "parent"), rooms)
        traits = _traits(type_name) - {"portable"}
        traits |= set() if "container" in traits else {"surface"}
        locations[name] = {"type": type_name, "traits": sorted(traits), "in": room, **_states(location, place)}
    return locations


def _objects(data: dict[str, Any], rooms: Table, locations: Table) -> Table:
    objects: Table = {}
    counts: Counter[str] = Counter()
    for place, thing in values.records(data.get("objects"), ("objects",)):
        name, type_name = _name_and_type(thing, place, counts, rooms, locations, objects)
        parent = _parent(thing.get("parent") or thing.get("location"), (*place, "parent"), rooms, locations)
        relation = "on" if parent in locations and "surface" in locations[parent]["traits"] else "in"
        objects[name] = {"type": type_name, "traits": sorted(_traits(type_name) | {"portable"}), relation: parent}
    return objects


def _robot(data: dict[str, Any], rooms: Table, locations: Table) -> dict[str, Any]:
    robots = values.records(data.get("robots"), ("robots",))
    if not robots:
        raise Fault((), "this pyrobosim world has no 'robots': add one, with its 'location'")
    place, robot = robots[0]
    start = _parent(robot.get("location"), (*place, "location"), rooms, locations)
    return {"in": start} if start in rooms else {"in": locations[start]["in"], "at": start}


def _name_and_type(record: dict[str, Any], place: Place, counts: Counter[str], *taken: Table) -> tuple[str, str]:
    """Unnamed things are numbered within their category, as pyrobosim numbers them."""
    category = values.name(record.get("category"), (*place, "category"))
    name = _new_name(record, place, f"{category}{counts[category]}", *taken)
    counts[category] += 1
    return name, category.replace("_", " ")


def _traits(type_name: str) -> frozenset[str]:
    known = entry(type_name)
    return known.traits if known else frozenset()


def _room(value: object, place: Place, rooms: Table) -> str:
    if (name := values.name(value, place)) not in rooms:
        raise Fault(place, f"there is no room called {name!r}{suggestion(name, rooms)}")
    return name


def _parent(value: object, place: Place, rooms: Table, locations: Table) -> str:
    """A room, a location, one of a location's spots ("counter0_left"), or the first location of a category."""
    name = values.name(_likeliest(value, place), place)
    if name in rooms or name in locations:
        return name
    if owners := [location for location in locations if name.startswith(f"{location}_")]:
        return max(owners, key=len)
    for location, details in locations.items():
        if details["type"] == name.replace("_", " "):
            return location
    raise Fault(place, f"there is no room or location called {name!r}{suggestion(name, [*rooms, *locations])}")


def _likeliest(value: object, place: Place) -> object:
    """Where pyrobosim would draw at random, take the likeliest choice, or the first."""
    if isinstance(value, dict) and (choices := values.items(value.get("choices"), place)):
        odds = [values.number(chance, place) for chance in values.items(value.get("probabilities"), place)]
        return choices[odds.index(max(odds))] if len(odds) == len(choices) else choices[0]
    return value[0] if isinstance(value, list) and value else value
