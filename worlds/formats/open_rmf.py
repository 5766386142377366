"""An Open-RMF navigation graph, rewritten in the house format. Every waypoint is a room."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.formats.label_table import Labels

_LEVEL = re.compile(r"(?P<below>b|basement)?[a-z_ ]*?(?P<number>-?\d{1,3})|g|gf|ground", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Waypoint:
    name: str
    level: str
    position: tuple[float, float]
    options: dict[str, Any] = field(compare=False)

    @property
    def lift(self) -> str:
        return str(self.options.get("lift") or "")


_Lanes = dict[tuple[_Waypoint, _Waypoint], str]  # each with its door, if it has one


def is_open_rmf(data: dict[str, Any]) -> bool:
    return "levels" in data and "rooms" not in data


def house_from_open_rmf(data: dict[str, Any], labels: Labels) -> dict[str, Any]:
    waypoints: dict[str, _Waypoint] = {}
    lanes: _Lanes = {}
    for level, item in values.mapping(data["levels"], ("levels",)).items():
        place = ("levels", level)
        details = values.mapping(item, place)
        if details.keys() & {"drawing", "walls", "floors", "measurements"}:
            advice = "`building_map_generator nav` makes the navigation graphs from it; give one of those"
            raise Fault(place, f"this is the traffic editor's building file: {advice}")
        listed = _add_waypoints(details.get("vertices"), (*place, "vertices"), level, waypoints)
        lanes |= _lanes(details.get("lanes"), (*place, "lanes"), listed)
    if not waypoints:
        raise Fault(("levels",), "no level has any 'vertices'")
    declared = values.mapping(data.get("lifts"), ("lifts",))
    for point in waypoints.values():
        if declared and point.lift and point.lift not in declared:
            raise Fault(("lifts",), f"{point.name!r} is in the lift {point.lift!r}, which is not listed here")
    lifts, cabins = _lifts(list(waypoints.values()), lanes)
    kept = [point for point in waypoints.values() if point not in cabins]
    rooms = {point.name: _room(point) for point in kept}
    chargers = [point for point in kept if _is(point, "is_charger")]
    numbers = (number for number in range(1, len(rooms) + len(chargers) + 1) if f"charger{number}" not in rooms)
    things = {f"charger{next(numbers)}": {"type": "charger", "traits": ["charges"], "in": at.name} for at in chargers}
    spawned = [point.name for point in kept if point.options.get("spawn_robot_name")]
    homes = [*spawned, *(point.name for point in chargers), *(p.name for p in kept if _is(p, "is_parking_spot"))]
    start = labels.start(dict.fromkeys([*homes, *rooms]), spawned[0] if len(spawned) == 1 else None)
    passages = _passages({ends: door for ends, door in lanes.items() if cabins.isdisjoint(ends)})
    return {"rooms": rooms, "passages": passages, "lifts": lifts, "things": things, "robot": {"in": start}}


def _entry(value: object, place: Place, expected: str) -> tuple[Any, Any, dict[str, Any]]:
    if not isinstance(value, list) or len(value) not in (2, 3):
        raise wrong_type(place, expected, value)
    return value[0], value[1], values.mapping(value[2] if value[2:] else None, (*place, 2))


def _add_waypoints(section: object, place: Place, level: str, waypoints: dict[str, _Waypoint]) -> list[_Waypoint]:
    listed = []
    for index, vertex in enumerate(values.items(section, place)):
        x, y, options = _entry(vertex, (*place, index), "[x, y, {name: ...}]")
        stated = values.names(options.get("name"), (*place, index))
        name = stated[0] if stated else f"{level} waypoint{index}"
        if name in waypoints:
            raise Fault((*place, index), f"the name {name!r} is used twice")
        waypoints[name] = _Waypoint(name, level, values.point([x, y], (*place, index)), options)
        listed.append(waypoints[name])
    return listed


def _lanes(section: object, place: Place, waypoints: list[_Waypoint]) -> _Lanes:
    lanes: _Lanes = {}
    for index, lane in enumerate(values.items(section, place)):
        start, end, options = _entry(lane, (*place, index), "[from, to, {...}]")
        start, end = values.whole(start), values.whole(end)
        for number in start, end:
            if type(number) is not int or not 0 <= number < len(waypoints):
                raise wrong_type(
                    (*place, index), f"the numbers of two vertices, from 0 to {len(waypoints) - 1}", number
                )
        door = "".join(values.names(options.get("door_name"), (*place, index))[:1])
        if start != end:
            lanes[waypoints[start], waypoints[end]] = door
            if options.get("is_bidirectional") is True:
                lanes[waypoints[end], waypoints[start]] = door
    return lanes


def _lifts(waypoints: list[_Waypoint], lanes: _Lanes) -> tuple[dict[str, Any], set[_Waypoint]]:
    """The lifts, and the waypoints inside them that a ride from landing to landing makes needless."""
    inside: dict[str, list[_Waypoint]] = defaultdict(list)
    for point in (point for point in waypoints if point.lift):
        inside[point.lift].append(point)
    lifts, needless = {}, set()
    for name, cabins in inside.items():
        ways = [(a, b) for a, b in lanes if (a.lift == name) != (b.lift == name)]
        landings = list(dict.fromkeys(b for a, b in ways if a.lift == name))
        is_plain = all((b, a) in lanes and not (a.lift and b.lift) for a, b in ways)
        is_plain = is_plain and not any(cabin.options.get("name") for cabin in cabins)
        stops = landings if is_plain else cabins
        if len({stop.level for stop in stops}) > 1:
            lifts[name] = {"stops": [stop.name for stop in stops]}
            needless |= set(cabins) if is_plain else set()
    return lifts, needless


def _passages(lanes: _Lanes) -> list[dict[str, Any]]:
    """RMF closes a door behind the robot. One door across several lanes becomes one for each, with one `aka`."""
    passages, done, uses = [], set(), Counter[str]()
    for (start, end), door in lanes.items():
        is_two_way = lanes.get((end, start)) == door
        if is_two_way and (end, start) in done:
            continue
        done.add((start, end))
        length = round(math.dist(start.position, end.position), 3) or 0.001
        passage = {"between": [start.name, end.name], "length": length, "one_way": not is_two_way}
        if door:
            uses[door] += 1
            name = door if uses[door] == 1 else f"{door} {uses[door]}"
            passage |= {"door": name, "aka": [door], "self_closing": True}
        passages.append(passage)
    return passages


def _room(point: _Waypoint) -> dict[str, Any]:
    floor: int | str = point.level
    if found := _LEVEL.fullmatch(point.level):
        floor = int(found["number"] or 0) * (-1 if found["below"] else 1)
    kind = {} if point.options.get("name") else {"type": "waypoint"}
    return {**kind, "floor": floor, "level": point.level, "position": [round(axis, 3) for axis in point.position]}


def _is(point: _Waypoint, key: str) -> bool:
    return point.options.get(key) is True
