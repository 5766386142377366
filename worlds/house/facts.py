"""The facts and numbers that a HouseSpec states."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise, permutations

from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import Fact
from wayword.worlds.house.actions import built_in_predicates
from wayword.worlds.house.spec import OUT_OF_ORDER, HouseSpec, Lift, Thing
from wayword.worlds.world import Entity

_SHOWN_BY_STATING = {"open": "openable", "switched_on": "switchable", "clean": "soilable"}


def house_facts(spec: HouseSpec, counts: list[str]) -> list[Fact]:
    """`counts` are the objects that stand for 0, 1, ... free hands."""
    facts = [*_robot_facts(spec, counts), *_building_facts(spec), *_skill_facts(spec)]
    _add_thing_facts(facts, {**spec.doors, **spec.things}, spec.leading)
    return facts


def house_numbers(spec: HouseSpec) -> dict[Fact, float]:
    """Those that no step changes."""
    numbers: dict[Fact, float] = {
        ("length", here, there): passage.length for passage in spec.passages for here, there in passage.directions
    }
    numbers |= {("speed",): spec.speed, ("drain",): spec.drain}
    if spec.payload is not None:
        numbers["payload",] = spec.payload
    for name, thing in spec.things.items():
        if "weight" in thing.entity.attributes and not isinstance(thing.entity.attributes["weight"], str):
            numbers["weight", name] = thing.entity.attributes["weight"]
    for name, lift in spec.lifts.items():
        numbers["call_seconds", name] = lift.call_seconds
        for ends in permutations(lift.stops, 2):
            seconds = numbers["ride_seconds", name, *ends] = lift.floor_seconds * _floors_apart(spec, lift, *ends)
            # A ride costs as much as the way that the robot could drive in the same time.
            numbers["ride_length", name, *ends] = (lift.call_seconds + seconds) * spec.speed
    return numbers


def fits(kinds: tuple[str, ...], entity: Entity, general: tuple[str, ...]) -> bool:
    """Whether an object is of one of a skill's types. `general` has its broadest, such as "thing" and "person"."""
    return any(kind.lower() in (*general, entity.type.lower()) for kind in kinds)


def _floors_apart(spec: HouseSpec, lift: Lift, here: str, there: str) -> float:
    first, second = (spec.rooms[room].attributes.get("floor") for room in (here, there))
    if isinstance(first, int | float) and isinstance(second, int | float):
        return max(abs(first - second), 1)
    return abs(lift.stops.index(here) - lift.stops.index(there))


def _robot_facts(spec: HouseSpec, counts: list[str]) -> Iterator[Fact]:
    held = spec.held
    yield "robot_in", spec.robot_in
    for predicate, name in ("robot_at", spec.robot_at), ("held_open", spec.ajar), ("lift_waiting", spec.called):
        if name:
            yield predicate, name
    if spec.leading:
        yield from [("leading", spec.leading), ("escorting",)]
    yield from (("holding", name) for name in held)
    yield from (("wears", name) for name in spec.wearing)
    yield "hands_free", counts[-1 - len(held)]
    yield from (("one_more", *pair) for pair in pairwise(counts))


def _building_facts(spec: HouseSpec) -> Iterator[Fact]:
    for passage in spec.passages:
        for here, there in passage.between, passage.between[::-1]:
            is_allowed = (here, there) in passage.directions
            yield "blocked" if passage.blocked else "passage", here, there
            if passage.door is not None:
                if is_allowed:
                    yield "doorway", passage.door, here, there
                yield "door_of", passage.door, here
                if passage.self_closing:
                    yield "self_closing", passage.door
                    yield from [("sprung_doorway", passage.door, here, there)] * is_allowed
            elif is_allowed:
                yield "doorless", here, there
    for name, lift in spec.lifts.items():
        yield from (("lift_stop", name, room) for room in lift.stops)
        yield from (("lift_link", name, *ends) for ends in permutations(lift.stops, 2))
        if lift.out_of_order:
            yield OUT_OF_ORDER, name
    for room, states in spec.room_states.items():
        yield from ((state, room) for state, value in states.items() if value)


def _skill_facts(spec: HouseSpec) -> Iterator[Fact]:
    if not spec.skills:
        return
    objects: list[tuple[str, Entity, tuple[str, ...]]] = [(name, room, ("room",)) for name, room in spec.rooms.items()]
    objects += [(name, door.entity, ("thing", "door")) for name, door in spec.doors.items()]
    for name, thing in spec.things.items():
        objects.append((name, thing.entity, ("thing", "person") if "person" in thing.traits else ("thing",)))
    for skill in spec.skills:
        for guard, kinds in zip(skill.guards, skill.kinds, strict=True):
            yield from ((guard, name) for name, entity, general in objects if fits(kinds, entity, general))
    tested = {name for skill in spec.skills for name in predicates_in(skill.needs)}
    for attribute in sorted(tested.difference(built_in_predicates(), spec.states)):
        yield from ((attribute, name) for name, entity, _ in objects if entity.attributes.get(attribute) is True)


def _add_thing_facts(facts: list[Fact], things: Mapping[str, Thing], led: str | None) -> None:
    holder_of = {name: thing.holder for name, thing in things.items() if name != led}
    add = facts.append
    for name, thing in things.items():
        for trait in thing.traits:
            add((trait, name))
        for state, value in thing.states.items():
            if value:
                add((state, name))
            if state in _SHOWN_BY_STATING:
                add((_SHOWN_BY_STATING[state], name))
        if thing.key is not None:
            add(("key_of", name, thing.key))
        for other in thing.next_to:
            facts += [("next_to", name, other), ("next_to", other, name)]
        holder = holder_of.get(name)
        if holder is not None:
            add(("placed", name, holder))
        while holder is not None:
            add(("in", name, holder))
            holder = holder_of.get(holder)
