"""A reported change in a house, with all that follows from it: a thing that is moved leaves its old place."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from wayword.logic.formulas import Fact
from wayword.worlds.house.keys import FAULTS, meaning
from wayword.worlds.house.schema import MAX_HOLDERS
from wayword.worlds.house.spec import OUT_OF_ORDER, TRAITS, HouseSpec, Passage, Thing
from wayword.worlds.world import Entity, refusal

if TYPE_CHECKING:
    from wayword.worlds.house.model import House

_STANCE = ("robot_at", "held_open", "lift_waiting")
_RIVALS = {"open": "locked", "locked": "open", "hot": "cold", "cold": "hot"}
_SHOWN_BY = {"openable": "open", "switchable": "switched_on", "soilable": "clean"}
_ADVICE = {
    "robot_in": "the robot is in exactly one room: set robot_in for that room",
    "placed": "a thing has exactly one holder: set placed or holding for its new place",
}
_ADVICE["in"] = _ADVICE["holding"] = _ADVICE["placed"]


def changed(house: House, changes: Mapping[Fact, bool]) -> House:
    stated = {("clean", *f[1:]) if f[0] == "dirty" else f: value != (f[0] == "dirty") for f, value in changes.items()}
    house = _with_robot(_with_places(_with_states(_refitted(house, stated), stated), stated), stated)
    for fact, value in stated.items():
        if fact[0] in house.whole_domain.derived:
            raise refusal(fact, "it follows from other facts; change those")
        is_barred = fact[0] in ("doorless", "doorway") and ("blocked", *fact[-2:]) in house.facts
        if (fact in house.facts and not is_barred) != value and not _is_self_closing(house, fact):
            raise refusal(fact, _ADVICE.get(fact[0], "it does not fit the rest of the house"))
    return house


def _is_self_closing(house: House, fact: Fact) -> bool:
    return fact[0] == "open" and ("self_closing", fact[1]) in house.facts


def _with_states(house: House, stated: Mapping[Fact, bool]) -> House:
    changes: dict[Fact, bool] = {}
    for fact, value in stated.items():
        if fact[0] in house.loaded.states and not _is_self_closing(house, fact):
            changes[fact] = value
            if value and fact[0] in _RIVALS:
                changes.setdefault((_RIVALS[fact[0]], fact[1]), False)
    return house.updated(changes)


def _with_places(house: House, stated: Mapping[Fact, bool]) -> House:
    true = [fact for fact, value in stated.items() if value]
    direct = [fact for fact in true if fact[0] in ("placed", "holding")]
    within = sorted((fact for fact in true if fact[0] == "in"), key=lambda fact: -len(house.holders(fact[2])))
    moved = set()
    for fact in direct + within:
        if fact not in house.facts and fact[1] not in moved:
            house = _moved(house, fact)
            moved.add(fact[1])
    if moved:
        counts = list(house.members("count"))
        if len(held := house.facts.of("holding")) >= len(counts):
            raise refusal(held[-1], "the robot has no hand free for it")
        house = house.updated({("hands_free", count): count == counts[-1 - len(held)] for count in counts})
    beside = {fact: value for fact, value in stated.items() if fact[0] == "next_to" and fact[1] != fact[2]}
    return house.updated(beside | {("next_to", b, a): value for (_, a, b), value in beside.items()})


def _moved(house: House, fact: Fact) -> House:
    facts, thing, holder = house.facts, fact[1], fact[2] if fact[2:] else None
    chain = [holder, *house.holders(holder)] if holder else []
    if thing in chain:
        raise refusal(fact, "a thing cannot be inside itself")
    if holder and house.objects[holder] not in ("room", "thing"):
        raise refusal(fact, f"{holder!r} holds nothing")
    if ("wears", thing) in facts or ("leading", thing) in facts:
        raise refusal(fact, "it goes with the robot")
    contents = [thing, *(inner[1] for inner in facts.matching("in", 1, thing))]
    if len(chain) + max(len(house.holders(name)) for name in contents) - len(house.holders(thing)) > MAX_HOLDERS:
        raise refusal(fact, f"it would lie inside more than {MAX_HOLDERS} holders, which is the limit")
    ended = [("holding", thing), ("robot_at", thing), *facts.matching("placed", 0, thing)]
    ended += [*facts.matching("next_to", 0, thing), *facts.matching("next_to", 1, thing)]
    ended += [("in", name, outer) for name in contents for outer in house.holders(thing)]
    begun: list[Fact] = [("placed", thing, holder) if holder else ("holding", thing)]
    begun += [("in", name, outer) for name in contents for outer in chain]
    return house.updated(dict.fromkeys(ended, False) | dict.fromkeys(begun, True))


def _with_robot(house: House, stated: Mapping[Fact, bool]) -> House:
    facts = house.facts
    rooms = [fact for fact, value in stated.items() if value and fact[0] == "robot_in"]
    if rooms and rooms[0] not in facts:
        left = [fact for name in ("robot_in", *_STANCE) for fact in facts.of(name)]
        house = house.updated({**dict.fromkeys(left, False), rooms[0]: True})
    for fact, value in stated.items():
        if fact[0] == "robot_at":
            if value and ("robot_in", house.holder(fact[1]) or "") not in house.facts:
                raise refusal(fact, "it does not stand directly in the robot's room")
            house = house.updated({**dict.fromkeys(house.facts.of("robot_at") if value else (), False), fact: value})
    return house


def _refitted(house: House, stated: Mapping[Fact, bool]) -> House:
    """What no step changes is compiled into a house, so changing it builds the house anew."""
    fixed = {fact: value for fact, value in stated.items() if _needs_rebuilding(house, fact, value)}
    if not fixed:
        return house
    spec = house.spec()
    for fact, value in fixed.items():
        if fact[0] in ("passage", "doorless", "doorway", "blocked"):
            spec = _with_way(spec, (fact[-2], fact[-1]), is_clear=value != (fact[0] == "blocked"))
        elif fact[1] in spec.things:
            spec = replace(spec, things={**spec.things, fact[1]: _refitted_thing(spec.things[fact[1]], fact, value)})
        elif fact[1] in spec.doors:
            spec = replace(spec, doors={**spec.doors, fact[1]: _refitted_thing(spec.doors[fact[1]], fact, value)})
        elif fact[0] == OUT_OF_ORDER and fact[1] in spec.lifts:
            lift = replace(spec.lifts[fact[1]], entity=_unmarked(spec.lifts[fact[1]].entity), out_of_order=value)
            spec = replace(spec, lifts={**spec.lifts, fact[1]: lift})
        elif fact[0] == OUT_OF_ORDER:
            room, states = fact[1], {**spec.room_states.get(fact[1], {}), OUT_OF_ORDER: value}
            rooms = {**spec.rooms, room: _unmarked(spec.rooms[room])}
            spec = replace(spec, rooms=rooms, room_states={**spec.room_states, room: states})
    return house.rebuilt(spec)


def _needs_rebuilding(house: House, fact: Fact, value: bool) -> bool:
    facts, name = house.facts, fact[0]
    for trait, state in _SHOWN_BY.items():  # stating it is what makes a thing openable, and so on
        if name == state and house.objects[fact[1]] == "thing" and (trait, fact[1]) not in facts:
            return value or name == "clean" or (name == "open" and ("container", fact[1]) in facts)
    if name in ("doorless", "doorway"):
        return fact in facts and (("blocked", *fact[-2:]) in facts) == value
    return name in (*TRAITS, *_SHOWN_BY, OUT_OF_ORDER, "key_of", "passage", "blocked") and (fact in facts) != value


def _refitted_thing(thing: Thing, fact: Fact, value: bool) -> Thing:
    name = fact[0]
    if name in TRAITS:
        return replace(
            thing, traits=tuple(each for each in TRAITS if (value if each == name else each in thing.traits))
        )
    if name == "key_of":
        return replace(thing, key=fact[2] if value else None if thing.key == fact[2] else thing.key)
    if name in _SHOWN_BY:
        states = {state: is_so for state, is_so in thing.states.items() if state != _SHOWN_BY[name]}
        return replace(thing, states=states | ({_SHOWN_BY[name]: name != "switchable"} if value else {}))
    entity = _unmarked(thing.entity) if name == OUT_OF_ORDER else thing.entity
    return replace(thing, entity=entity, states={**thing.states, name: value})


def _with_way(spec: HouseSpec, ends: tuple[str, str], *, is_clear: bool) -> HouseSpec:
    """A passage that is taken away stays, blocked both ways, so that its door and its length are not lost."""
    passages = [
        replace(way, blocked=not is_clear, attributes=_unmarked(Entity("", (), way.attributes)).attributes)
        if {*way.between} == {*ends}
        else way
        for way in spec.passages
    ]
    if ends[0] != ends[1] and all({*way.between} != {*ends} for way in passages):
        passages += [Passage(ends)] if is_clear else []
    return replace(spec, passages=tuple(passages))


def _unmarked(entity: Entity) -> Entity:
    """Without attributes such as `broken: true` or `status: faulty`, which the change has outdated."""

    def is_about_faults(key: str, value: object) -> bool:
        words = [key, *(value if isinstance(value, tuple) else [value])]
        return any(isinstance(word, str) and (meaning(word) or ("",))[0] in FAULTS for word in words)

    attributes = {key: value for key, value in entity.attributes.items() if not is_about_faults(key, value)}
    return replace(entity, attributes=attributes)
