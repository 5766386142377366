"""A pyrobosim world file, rewritten in the house format."""

import cmath
import math
import warnings
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from typing import Any, NamedTuple

from wayword.logic.errors import suggestion
from wayword.worlds.formats import polygons, values
from wayword.worlds.formats.faults import Fault, Place
from wayword.worlds.formats.polygons import Point
from wayword.worlds.house.catalogue import entry

Table = dict[str, dict[str, Any]]


class _Pose(NamedTuple):
    origin: complex = 0
    heading: complex = 1


def is_pyrobosim(data: dict[str, Any]) -> bool:
    return bool(data.keys() & {"robots", "hallways", "locations"}) or _is_metadata(data)


def house_from_pyrobosim(data: dict[str, Any], *, is_file: bool = False) -> dict[str, Any]:
    """In a running world, an object that a robot holds has a room for its parent. In a file, none may."""
    if _is_metadata(data):
        raise Fault(
            (),
            f"this is pyrobosim metadata, the shapes of {', '.join(list(data)[:4])}: it has no 'rooms' "
            "and no 'robots'. Give the world file that lists it under 'metadata'",
        )
    rooms: Table = {}
    poses: dict[str, _Pose] = {}
    outlines: dict[str, list[Point]] = {}
    for place, room in values.records(data.get("rooms"), ("rooms",)):
        name = _new_name(room, place, f"room{len(rooms)}", rooms)
        pose = _pose(room.get("pose"), (*place, "pose"), poses)
        centre = pose.origin + pose.heading * _middle(room.get("footprint"), (*place, "footprint"))
        poses[name] = pose if room.get("pose") else _Pose(centre)
        outline = _outline(room.get("footprint"), (*place, "footprint"))
        outlines[name] = [_pair(pose.origin + pose.heading * corner) for corner in outline]
        rooms[name] = {"position": [round(centre.real, 3), round(centre.imag, 3)]}
    if not rooms:
        raise Fault((), "this pyrobosim world has no 'rooms'")
    passages = _passages(data, rooms)
    locations = _locations(data, rooms)
    things = locations | _objects(data, rooms, locations, is_file=is_file)
    start = _start(data, poses, outlines, locations)
    if isinstance(start, tuple):
        start = _add_hallway_room(start, rooms, passages)
    robot = {"in": start} if start in rooms else {"in": locations[start]["in"], "at": start}
    return {"rooms": rooms, "passages": passages, "things": things, "robot": robot}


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


def _outline(footprint: object, place: Place) -> list[complex]:
    """Empty for a shape that is not given in the file, such as a mesh."""
    shape = footprint if isinstance(footprint, dict) else {"coords": footprint}
    if shape.get("type") == "box":
        half = _point(shape.get("dims"), (*place, "dims")) / 2
        corners = [half, -half.conjugate(), -half, half.conjugate()]
    elif shape.get("type") == "circle":
        radius = values.number(shape.get("radius"), (*place, "radius"))
        corners = [cmath.rect(radius, step * math.tau / 32) for step in range(32)]
    else:
        corners = [_point(corner, (*place, "coords")) for corner in values.items(shape.get("coords"), place)]
    return [corner + _point(shape.get("offset") or [0, 0], (*place, "offset")) for corner in corners]


def _pair(point: complex) -> Point:
    return point.real, point.imag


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
    is_open = _flag(record, "is_open", place, default=True)
    if _flag(record, "is_locked", place, default=False):
        return {} if is_open else {"open": False, "locked": True}
    return {"open": is_open}


def _flag(record: dict[str, Any], key: str, place: Place, *, default: bool) -> bool:
    """pyrobosim reads YAML 1.1, and takes 0 and 1 as Python does."""
    words = {"yes": True, "on": True, "1": True, "no": False, "off": False, "0": False}
    return values.flag(words.get(str(record.get(key)).lower(), record.get(key)), (*place, key), default=default)


def _locations(data: dict[str, Any], rooms: Table) -> Table:
    locations: Table = {}
    counts: Counter[str] = Counter()
    for place, location in values.records(data.get("locations"), ("locations",)):
        name, type_name = _name_and_type(location, place, counts, rooms, locations)
        room = _room(_likeliest(location.get("parent") or location.get("room"), place), (*place, "parent"), rooms)
        traits = _traits(type_name) - {"portable"}
        traits |= set() if "container" in traits else {"surface"}
        traits |= {"charges"} if _flag(location, "is_charger", place, default=False) else set()
        locations[name] = {"type": type_name, "traits": sorted(traits), "in": room, **_states(location, place)}
    return locations


def _objects(data: dict[str, Any], rooms: Table, locations: Table, *, is_file: bool) -> Table:
    objects: Table = {}
    counts: Counter[str] = Counter()
    for place, thing in values.records(data.get("objects"), ("objects",)):
        name, type_name = _name_and_type(thing, place, counts, rooms, locations, objects)
        parent = _parent(thing.get("parent") or thing.get("location"), (*place, "parent"), rooms, locations)
        if parent in rooms and is_file:
            cause = f"its parent, {parent!r}, is a room and not a location"
            warnings.warn(f"the object {name!r} is left out, as pyrobosim leaves it out: {cause}", stacklevel=1)
            counts[str(thing["category"]).strip()] -= 1
            continue
        relation = "on" if parent in locations and "surface" in locations[parent]["traits"] else "in"
        objects[name] = {"type": type_name, "traits": sorted(_traits(type_name) | {"portable"}), relation: parent}
    return objects


def _start(
    data: dict[str, Any], poses: dict[str, _Pose], outlines: dict[str, list[Point]], locations: Table
) -> str | tuple[str, str]:
    """A room, a location, or the two ends of a hallway."""
    robots = values.records(data.get("robots"), ("robots",))
    if not robots:
        raise Fault((), "this pyrobosim world has no 'robots': add one, with its 'location'")
    place, robot = robots[0]
    hallways = values.records(data.get("hallways"), ("hallways",))
    ends = [(str(each["room_start"]).strip(), str(each["room_end"]).strip()) for _, each in hallways]
    if robot.get("location") is None and robot.get("pose"):
        point = _pair(_pose(robot["pose"], (*place, "pose"), poses).origin)
        if room := polygons.room_around(outlines, point):
            return room
        for (hall_place, hallway), (start, end) in zip(hallways, ends, strict=True):
            bends = [values.point(bend, hall_place) for bend in values.items(hallway.get("conn_points"), hall_place)]
            line = [polygons.centre(outlines[start]), *bends, polygons.centre(outlines[end])]
            reach = sum(abs(values.number(hallway.get(key) or 0, hall_place)) for key in ("width", "offset"))
            if polygons.distance(line, point) <= reach:
                return start, end
        raise Fault((*place, "pose"), "this lies in no room or hallway; give the robot a 'location'")
    named = _likeliest(robot.get("location"), (*place, "location"))
    for (_, hallway), (start, end) in zip(hallways, ends, strict=True):
        if named is not None and named in (f"hall_{start}_{end}", f"hall_{end}_{start}", hallway.get("name")):
            return start, end
    return _parent(named, (*place, "location"), outlines, locations)


def _add_hallway_room(ends: tuple[str, str], rooms: Table, passages: list[dict[str, Any]]) -> str:
    """The robot is in neither room, so the hallway becomes a room that can only be left."""
    name = "between {} and {}".format(*ends)
    length = next(passage["length"] for passage in passages if {*passage["between"]} == {*ends})
    rooms[name] = {"type": "hallway", "position": polygons.centre([rooms[end]["position"] for end in ends])}
    passages += [{"between": [name, end], "length": length / 2, "one_way": True} for end in ends]
    return name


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


def _parent(value: object, place: Place, rooms: Collection[str], locations: Table) -> str:
    """A room, a location, one of a location's spots ("counter0_left"), or the first location of a category."""
    if value is None:
        raise Fault(place, "name a room or a location here: pyrobosim would choose one, but a plan needs to know")
    name = values.name(_likeliest(value, place), place)
    if name in rooms or name in locations:
        return name
    if owners := [location for location in locations if name.startswith(f"{location}_")]:
        return max(owners, key=len)
    words = name.split()  # a query, such as "kitchen table"
    for location, details in locations.items():
        category = [word for word in words if word != details["in"]]
        if " ".join(category).replace("_", " ") in (details["type"], location.replace("_", " ")):
            return location
    raise Fault(place, f"there is no room or location called {name!r}{suggestion(name, [*rooms, *locations])}")


def _likeliest(value: object, place: Place) -> object:
    """Where pyrobosim would draw at random, take the likeliest choice, or the first."""
    if isinstance(value, dict) and (choices := values.items(value.get("choices"), place)):
        odds = [values.number(chance, place) for chance in values.items(value.get("probabilities"), place)]
        return choices[odds.index(max(odds))] if len(odds) == len(choices) else choices[0]
    return value[0] if isinstance(value, list) and value else value
