"""A house and a plan in it, as a scene."""

import re
from collections.abc import Iterable
from dataclasses import replace

from wayword.pictures.scenes import Change, Link, Look, Moment, Scene
from wayword.worlds.house.model import STATES, House

_COLOUR = re.compile(r"[a-zA-Z]{3,20}|#[0-9a-fA-F]{6}")


def house_scene(house: House, changes: Iterable[Change]) -> Scene:
    spec, robot = house.loaded, "robot"
    while robot in house.entities:
        robot += "'"
    moments = [_moment(house, robot, [*spec.doors, *spec.things])]
    for change in changes:
        house = house.changed(change.facts)
        touched = dict.fromkeys(fact[1] for fact in change.facts if fact[1] in spec.things or fact[1] in spec.doors)
        moment = _moment(house, robot, touched)
        moments.append(replace(moment, caption=change.caption, involved=change.args, came_from=moments[-1].place))
    positions = {}
    for name, room in spec.rooms.items():
        match room.attributes.get("position"):
            case [int(x) | float(x), int(y) | float(y), *_]:
                positions[name] = float(x), float(y)
    links = [Link(passage.between, passage.door, passage.length) for passage in spec.passages]
    return Scene(list(spec.rooms), links, moments, positions)


def _moment(house: House, robot: str, names: Iterable[str]) -> Moment:
    room = house.facts.of("robot_in")[0][1]
    looks = {robot: Look(room, tuple(f"at {fact[1]}" for fact in house.facts.of("robot_at")), "robot")}
    return Moment(looks | {name: _look(house, name, robot) for name in names}, room)


def _look(house: House, name: str, robot: str) -> Look:
    facts, thing = house.facts, house.loaded.things.get(name) or house.loaded.doors[name]
    states = [state.removeprefix("switched_") for state in STATES if (state, name) in facts]
    for state, otherwise in ("open", "closed"), ("switched_on", "off"), ("clean", "dirty"):
        if state in thing.states and (state, name) not in facts and not (state == "open" and "locked" in states):
            states.append(otherwise)
    colour = str(thing.entity.attributes.get("color") or thing.entity.attributes.get("colour") or "")
    mark = "person" if "person" in thing.traits else "thing" if "portable" in thing.traits else "fixture"
    holder = robot if ("holding", name) in facts else house.holder(name)
    return Look(holder, tuple(states), mark, colour if _COLOUR.fullmatch(colour) else None)
