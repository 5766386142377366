"""A pyrobosim world file, rewritten in the house format."""

import cmath
import math
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import Any, NamedTuple

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place
from wayword.worlds.house.catalogue import entry

Table = dict[str, dict[str, Any]]


class _Pose(NamedTuple):
    origin: complex = 0
    heading: complex = 1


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
    poses: dict[str, _Pose] = {}
    for place, room in values.records(data.get("rooms"), ("rooms",)):
        name = _new_name(room, place, f"room{len(rooms)}", rooms)
        pose = _pose(room.get("pose"), (*place, "pose"), poses)
        centre = pose.origin + pose.heading * _middle(room.get("footprint"), (*place, "footprint"))
        poses[name] = pose if room.get("pose") else _Pose(centre)
        rooms[name] = {"position": [round(centre.real, 3), round(centre.imag, 3)]}
    if not rooms:
        raise Fault((), "this pyrobosim world has no 'rooms'")
    passages = _passages(data, rooms)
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


def _point(value: object, place: Place) -> complex:
    return complex(*values.point(value, place))


def _pose(value: object, place: Place, earlier: dict[str, _Pose]) -> _Pose:
    if not isinstance(value, dict):
        return _Pose(_point(value, place)) if value else _Pose()
    quaternion, angles = (values.mapping(value.get(key), (*place, key)) for key in ("rotation_quat", "rotation_eul"))
    w, z, yaw = (
        values.number(part or 0, place) for part in (quaternion.get("w"), quaternion.get("z"), angles.get("yaw"))
    )
    yaw = 2 * math.atan2(z, w) if quaternion else math.radians(yaw) if angles.get("angle_units") == "degrees" else yaw
    base = _Pose()
    if value.get("relative_to"):
        base = earlier[_room(value["relative_to"], (*place, "relative_to"), earlier)]
    return _Pose(base.origin + _point(value.get("position") or value, place), base.heading * cmath.rect(1, yaw))


def _middle(footprint: object, place: Place) -> complex:
    shape = footprint if isinstance(footprint, dict) else {"coords": footprint}
    corners = [_point(corner, (*place, "coords")) for corner in values.items(shape.get("coords"), (*place, "coords"))]
    return _point(shape.get("offset") or [0, 0], (*place, "offset")) + sum(corners) / max(len(corners), 1)


def _passages(data: dict[str, Any], rooms: Table) -> list[dict[str, Any]]:
    """A house has one passage between two rooms: the first of their hallways that is not locked shut."""
    chosen: dict[frozenset[str], dict[str, Any]] = {}
    for place, hallway in values.records(data.get("hallways"), ("hallways",)):
        passage = _passage(hallway, place, rooms)
        ends = frozenset(passage["between"])
        if chosen.setdefault(ends, passage).get("locked") and not passage.get("locked"):
            chosen[ends] = passage
    return list(chosen.values())


def _passage(hallway: dict[str, Any], place: Place, rooms: Table) -> dict[str, Any]:
    start, end = (_room(hallway.get(key), (*place, key), rooms) for key in ("room_start", "room_end"))
    bends_place = (*place, "conn_points")
    bends = [values.point(bend, bends_place) for bend in values.items(hallway.get("conn_points"), bends_place)]
    length = sum(math.dist(a, b) for a, b in pairwise([rooms[start]["position"], *bends, rooms[end]["position"]]))
    passage: dict[str, Any] = {"between": [start, end], "length": round(length, 2) or 1}
    if states := _states(hallway, place):
        passage |= {"door": f"hall_{start}_{end}", "aka": [f"{start} {end} hallway", f"{start} {end} door"], **states}
        if hallway.get("name"):
            passage["aka"].append(values.name(hallway["name"], (*place, "name")))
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


def _room(value: object, place: Place, rooms: Collection[str]) -> str:
    if (name := values.name(value, place)) not in rooms:
        raise Fault(place, f"there is no room called {name!r}{suggestion(name, rooms)}")
    return name


def _parent(value: object, place: Place, rooms: Table, locations: Table) -> str:
    """A room, a location, one of a location's spots ("counter0_left"), or the first location of a category."""
    if value is None:
        raise Fault(place, "name a room or a location here: pyrobosim would choose one, but a plan needs to know")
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
