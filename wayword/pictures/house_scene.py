"""A house and a plan in it, as a scene."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from wayword.pictures.scenes import Change, Link, Look, Moment, Scene
from wayword.worlds.house.model import House
from wayword.worlds.house.spec import OUT_OF_ORDER
from wayword.worlds.world import World

Floor: TypeAlias = float | str

_COLOUR = re.compile(r"[a-zA-Z]{3,20}|#[0-9a-fA-F]{6}")


def floor_of(world: World, room: str | None = None) -> Floor | None:
    """The floor of a room, or else of the robot; None if it states none."""
    if not isinstance(world, House):
        return None
    floor = world.entities[room or world.facts.of("robot_in")[0][1]].attributes.get("floor")
    return floor if isinstance(floor, int | float | str) else None


def floors(world: World) -> list[Floor]:
    """Those that rooms state, lowest first."""
    stated = {floor_of(world, room) for room in world.loaded.rooms} if isinstance(world, House) else set()
    return sorted((floor for floor in stated if floor is not None), key=lambda floor: (isinstance(floor, str), floor))


def house_scene(house: House, changes: Iterable[Change], floor: Floor | None = None) -> Scene:
    """A room that states no floor, as a stairwell may not, is drawn on every floor."""
    spec, robot = house.loaded, "robot"
    while robot in house.entities:
        robot += "'"
    rooms = [room for room in spec.rooms if floor is None or floor_of(house, room) in (floor, None)]
    changes = list(changes)
    things = spec.things if floor is None or changes else [*_on_robot(house), *_contents(house, rooms)]
    moments = [_moment(house, robot, [*spec.doors, *things])]
    exits = {} if floor is None else dict(_exits(house, set(rooms)))
    moments[0] = replace(moments[0], changes={**moments[0].changes, **exits})
    for change in changes:
        house = house.updated(change.facts)
        named = (fact[1] for fact in change.facts if fact[1:])
        moment = _moment(
            house, robot, dict.fromkeys(name for name in named if name in spec.things or name in spec.doors)
        )
        moments.append(replace(moment, caption=change.caption, involved=change.args, came_from=moments[-1].place))
    positions = {}
    for name in rooms:
        match spec.rooms[name].attributes.get("position") or spec.rooms[name].attributes.get("pose"):
            case [int(x) | float(x), int(y) | float(y), *_]:
                positions[name] = float(x), float(y)
    has_floors = floor is None and len(floors(house)) > 1
    tags = {room: f"floor {level}" for room in rooms if has_floors and (level := floor_of(house, room)) is not None}
    tags |= {room: "out of order" for room in rooms if (OUT_OF_ORDER, room) in house.facts}
    return Scene(rooms, list(_links(house)), moments, positions, is_centred=floor is None, tags=tags)


def _links(house: House) -> Iterator[Link]:
    for way in house.loaded.passages:
        is_blocked = way.blocked or (OUT_OF_ORDER, way.door or "") in house.facts
        note = "blocked" if is_blocked else "one way" if way.one_way else ""
        yield Link(way.between, way.door, way.length, way.one_way, "blocked" if is_blocked else "", note)
    lifts: dict[tuple[str, str], list[str]] = {}
    for name, lift in house.loaded.lifts.items():
        for here, there in pairwise(lift.stops):
            lifts.setdefault((min(here, there), max(here, there)), []).extend([] if lift.out_of_order else [name])
    for ends, working in lifts.items():
        yield Link(ends, kind="lift" if working else "blocked", note=", ".join(working) or "lift stopped")


def _exits(house: House, rooms: set[str]) -> Iterator[tuple[str, Look]]:
    """The ways off a floor, as rows in the rooms that they leave from."""
    for name, lift in house.loaded.lifts.items():
        for stop in (stop for stop in lift.stops if stop in rooms):
            yield f"{name} at {stop}", Look(stop, ("out of order",) * lift.out_of_order, "fixture", label=name)
    for way in house.loaded.passages:
        for here, there in way.directions:
            if here in rooms and there not in rooms:
                states = ("blocked" if way.blocked else f"floor {floor_of(house, there)}",)
                yield f"{here} to {there}", Look(here, states, "fixture", label=f"to {there}")


def _contents(house: House, holders: Iterable[str]) -> list[str]:
    found = list(holders)
    start = len(found)
    for holder in found:
        found += [fact[1] for fact in house.facts.matching("placed", 1, holder)]
    return found[start:]


def _on_robot(house: House) -> list[str]:
    outermost = [fact[1] for name in ("holding", "wears", "leading") for fact in house.facts.of(name)]
    return outermost + _contents(house, outermost)


def _moment(house: House, robot: str, names: Iterable[str]) -> Moment:
    room = house.facts.of("robot_in")[0][1]
    looks = {robot: Look(room, tuple(f"at {fact[1]}" for fact in house.facts.of("robot_at")), "robot")}
    states = (*house.loaded.states, OUT_OF_ORDER)
    return Moment(looks | {name: _look(house, name, robot, states) for name in names}, room)


def _look(house: House, name: str, robot: str, known: tuple[str, ...]) -> Look:
    facts, thing = house.facts, house.loaded.things.get(name) or house.loaded.doors[name]
    states = [state.removeprefix("switched_").replace("_", " ") for state in known if (state, name) in facts]
    states += [
        word for fact, word in (("held_open", "open"), ("wears", "worn"), ("leading", "led")) if (fact, name) in facts
    ]
    if "open" in thing.states and not {"open", "locked"} & {*states}:
        states.append("closed")
    for state, otherwise in ("switched_on", "off"), ("clean", "dirty"):
        if state in thing.states and (state, name) not in facts:
            states.append(otherwise)
    colour = str(thing.entity.attributes.get("color") or thing.entity.attributes.get("colour") or "")
    mark = "person" if "person" in thing.traits else "thing" if "portable" in thing.traits else "fixture"
    goes_along = any((fact, name) in facts for fact in ("holding", "wears", "leading"))
    holder = robot if goes_along else house.holder(name)
    return Look(holder, tuple(states), mark, colour if _COLOUR.fullmatch(colour) else None)
