"""The house format, checked as a whole and resolved into a HouseSpec."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, wrong_type
from wayword.worlds.house.building import BuildingReader, Names
from wayword.worlds.house.catalogue import entry
from wayword.worlds.house.keys import FAULTS, HOLDER_KEYS, THING_KEYS, Details, refuse_unknown_keys, sort_keys
from wayword.worlds.house.numbers import FULL
from wayword.worlds.house.spec import OUT_OF_ORDER, STATES, TRAITS, HouseSpec, Skill, Thing
from wayword.worlds.house.things import default_traits, default_type, read_entity, read_states, read_traits

SECTIONS = (
    "rooms", "passages", "things", "robot", "rules", "skills", "lifts", "now", "speaker", "lexicon", "version",
)  # fmt: skip
MAX_HOLDERS = 32
ROBOT_KEYS = (
    "in", "at", "hands", "holding", "wearing", "leading", "payload", "battery", "drain", "speed", "opened", "called",
)  # fmt: skip

_SPEAKER = "me"
_OTHER_HOLDER_KEYS = frozenset({"inside", "within", "contained_in", "container", "on_top_of", "held_by", "carried_by"})
_OTHER_WEIGHT_KEYS = frozenset({"mass", "kg", "weight_kg", "mass_kg", "weighs", "grams", "weight_g", "lbs"})
_OWN_KEYS = _OTHER_HOLDER_KEYS | {"next_to", "position"}  # what these mean differs from thing to thing
_THING_EXAMPLE = "a mapping such as {in: kitchen}"


def read_house(data: dict[str, Any], name: str) -> HouseSpec:
    refuse_unknown_keys(data, (), SECTIONS, "section")
    return _HouseReader(data).spec(name)


class _HouseReader:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._names = Names()
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._building = BuildingReader(data, self._names)
        self._skills = self._read_skills()
        self._given = frozenset(atom.predicate for skill in self._skills for atom, _ in skill.gives)
        self._states, self._keys = self._given | {*STATES, OUT_OF_ORDER}, self._given | THING_KEYS
        self._rooms, self._room_states = self._building.rooms(self._given)
        listed = values.mapping(data.get("things"), ("things",), "a mapping of names to things")
        self._details: dict[str, dict[str, Any]] = {
            name: details if type(details) is dict else values.mapping(details, ("things", name), _THING_EXAMPLE)
            for name, details in zip(self._names.declare_all(listed, "things", "thing"), listed.values(), strict=True)
        }

    def spec(self, name: str) -> HouseSpec:
        passages, doors = self._building.passages(self._given)
        lifts = self._building.lifts()
        robot = values.mapping(self._data.get("robot"), ("robot",), "a mapping such as {in: hall}")
        refuse_unknown_keys(robot, ("robot",), ROBOT_KEYS, "key")
        if robot.get("in") is None:
            raise Fault(("robot",), f"say which room it is in, as in robot: {{in: {next(iter(self._rooms))}}}")
        start = self._names.refer(robot["in"], ("robot", "in"), "room")
        hands, held, worn = self._read_hands(robot)
        things = self._read_things({*held, *worn})
        rules = values.sentences(self._data.get("rules"), ("rules",))
        spec = HouseSpec(self._rooms, passages, doors, things, start, None, hands, rules, name, self._skills, lifts)
        spec = replace(spec, room_states=self._room_states, wearing=worn)
        spec = self._with_speaker_and_clock(_with_numbers(self._with_stance(spec, robot), robot))
        if self._skills:
            from wayword.worlds.house.skills import check_skills

            check_skills(spec)
        return spec

    def _read_skills(self) -> tuple[Skill, ...]:
        if self._data.get("skills") is None:
            return ()
        from wayword.worlds.house.skills import read_skills

        return read_skills(self._data["skills"], self._building.room_types())

    def _with_stance(self, spec: HouseSpec, robot: dict[str, Any]) -> HouseSpec:
        """What the robot stands at, whom it leads, and the door or lift that waits for it."""
        nouns = {"at": "thing", "leading": "thing", "opened": "door", "called": "lift"}
        named = {key: self._names.refer_if_given(robot, ("robot",), key, noun) for key, noun in nouns.items()}
        at, led, door, lift = named.values()
        for key, name in ("at", at), ("leading", led):
            if name and spec.things[name].holder != spec.robot_in:
                raise Fault(("robot", key), f"{name!r} does not stand directly in {spec.robot_in!r}")
        if led and "person" not in spec.things[led].traits:
            raise Fault(("robot", "leading"), f"{led!r} is not a person")
        if door and not any(
            way.door == door and way.self_closing and spec.robot_in in way.between for way in spec.passages
        ):
            raise Fault(("robot", "opened"), f"{door!r} is not a self-closing door of {spec.robot_in!r}")
        if lift and spec.robot_in not in spec.lifts[lift].stops:
            raise Fault(("robot", "called"), f"{lift!r} does not stop at {spec.robot_in!r}")
        return replace(spec, robot_at=None if at == led else at, leading=led, ajar=door, called=lift)

    def _with_speaker_and_clock(self, spec: HouseSpec) -> HouseSpec:
        speaker = self._names.refer_if_given(self._data, (), "speaker", "thing")
        if speaker and "person" not in spec.things[speaker].traits:
            raise Fault(("speaker",), f"{speaker!r} is not a person")
        now = values.time_of_day(self._data.get("now"), ("now",))
        return replace(spec, speaker=speaker or _SPEAKER, now=now)

    def _read_hands(self, robot: dict[str, Any]) -> tuple[int, Collection[str], tuple[str, ...]]:
        hands = 1 if robot.get("hands") is None else values.whole(robot["hands"])
        if type(hands) is not int or hands < 0:
            raise wrong_type(("robot", "hands"), "a whole number, 0 or more", hands)
        listed: dict[str, str] = {}
        for key in "holding", "wearing":
            for name in values.names(robot.get(key), ("robot", key)):
                if self._names.refer(name, ("robot", key), "thing") in listed:
                    raise Fault(("robot", key), f"{name!r} is listed twice")
                listed[name] = key
        held = [name for name, key in listed.items() if key == "holding"]
        if len(held) > hands:
            raise Fault(("robot", "holding"), f"the robot holds {len(held)} things but 'hands' is {hands}")
        return hands, held, tuple(name for name, key in listed.items() if key == "wearing")

    def _read_things(self, on_robot: Collection[str]) -> dict[str, Thing]:
        placings = {name: self._read_placing(name, details, on_robot) for name, details in self._details.items()}
        _refuse_cycles({name: holder for name, (_, holder) in placings.items() if name in self._parts}, placings)
        # A large house has many things that differ only in number and place. Each such kind is read once.
        kinds: dict[object, Thing] = {}
        things, special = {}, {*self._parts, _SPEAKER, str(self._data.get("speaker"))}
        for name, (preposition, holder) in placings.items():
            details = self._details[name]
            if name in special or holder is None or not _OWN_KEYS.isdisjoint(details):
                things[name] = self._read_thing(name, details, preposition, holder)
                continue
            key = name.rstrip("0123456789") or name, holder in self._rooms, repr({**details, preposition: None})
            if key not in kinds:
                kinds[key] = self._read_thing(name, details, preposition, holder)
            kind = kinds[key]
            things[name] = Thing(kind.entity, kind.traits, holder, preposition, kind.states, kind.key)
        return things

    def _read_placing(self, name: str, details: dict[str, Any], held: Collection[str]) -> tuple[str, str | None]:
        stated = [key for key in HOLDER_KEYS if key in details and details[key] is not None]
        if "owner" in details and isinstance(details["owner"], str):
            self._parts[details["owner"]].add("owner")
        if len(stated) != 1 or name in held:
            if name in held and not stated:
                return "in", None
            raise _holder_fault(name, details, stated, is_held=name in held)
        key = stated[0]
        holder = details[key]
        if type(holder) is not str or key not in self._parts.get(holder, ()):
            holder = self._names.refer(
                holder, ("things", name, key), *(["thing"] if key == "with" else ["room", "thing"])
            )
            self._parts[holder].add(key)
        return key, holder

    def _read_thing(self, name: str, details: dict[str, Any], preposition: str, holder: str | None) -> Thing:
        place = ("things", name)
        found = sort_keys(details, place, self._keys, self._states)
        entity = read_entity(details, place, "person" if name == _SPEAKER else default_type(name), found.attributes)
        if found.flags and "person" in (
            values.names(details.get("traits"), place) or default_traits(entity.type, frozenset())
        ):
            _keep_as_attributes(found, details, self._keys)
        states = read_states(found, place, self._states, TRAITS) if found.flags else {}
        if details.get("traits") is None:
            traits = default_traits(entity.type, self._parts_of(name, entity.type, holder, opens="open" in states))
        else:
            traits = read_traits(details["traits"], (*place, "traits"))
        if len(found.flags) > len(states) or not found.flags.keys().isdisjoint(TRAITS):
            for trait in traits if details.get("traits") is not None else ():
                if found.flags.get(trait) is False:
                    raise Fault(
                        (*place, found.written[trait]), f"this says the opposite of 'traits', which has {trait}"
                    )
            traits = tuple(trait for trait in TRAITS if found.flags.get(trait, trait in traits))
        for key in found.attributes.keys() & _OTHER_HOLDER_KEYS:
            if found.attributes[key] in self._details and found.attributes[key] != holder:
                raise Fault(
                    (*place, key), "this would be an attribute with no effect; say it with 'in', 'on' or 'with'"
                )
        if "home" in found.attributes and "person" not in traits:
            found.attributes["home"] = self._names.refer(details["home"], (*place, "home"), "room", "thing")
        next_to = values.names(details["next_to"], (*place, "next_to")) if "next_to" in details else ()
        for other in next_to:
            if self._names.refer(other, (*place, "next_to"), "thing") == name:
                raise Fault((*place, "next_to"), "a thing cannot be next to itself")
        lock_key = self._names.refer_if_given(details, place, "key", "thing") if "key" in details else None
        return Thing(entity, traits, holder, preposition, states, lock_key, next_to)

    def _parts_of(self, name: str, type_name: str, holder: str | None, *, opens: bool) -> frozenset[str]:
        parts = set(self._parts.get(name, ()))
        if "with" in parts and (known := entry(type_name)) and "person" not in known.traits:
            thing = next(thing for thing, details in self._details.items() if str(details.get("with")).strip() == name)
            raise Fault(("things", thing, "with"), f"{name!r} is not a person: use 'in' or 'on', or give it that trait")
        if holder not in self._rooms:
            parts.add("inside" if holder else "carried")
        if opens:
            parts.add("opens")
        if name in (_SPEAKER, self._data.get("speaker")):
            parts.add("with" if name == _SPEAKER else "owner")
        return frozenset(parts)


def _keep_as_attributes(found: Details, details: dict[str, Any], reserved: Collection[str]) -> None:
    """Of a person, `disabled` and `running` say nothing of faults or switches."""
    for flag, key in found.written.items():
        if key not in reserved and flag in (*FAULTS, "switched_on"):
            del found.flags[flag]
            found.attributes[key] = tuple(details[key]) if isinstance(details[key], list) else details[key]


def _with_numbers(spec: HouseSpec, robot: dict[str, Any]) -> HouseSpec:
    payload, battery, drain = (values.amount(robot.get(key), ("robot", key)) for key in ("payload", "battery", "drain"))
    speed = values.amount(robot.get("speed"), ("robot", "speed"), above=0)
    if battery is not None and battery > FULL:
        raise wrong_type(("robot", "battery"), "a percentage, from 0 to 100", battery)
    if payload is not None:
        _check_load(spec, payload)
    battery = FULL if battery is None and drain else battery
    return replace(spec, payload=payload, battery=battery, drain=drain or 0, speed=speed or 1)


def _check_load(spec: HouseSpec, payload: float) -> None:
    load = 0.0
    for name, thing in spec.things.items():
        weight = thing.entity.attributes.get("weight", 0)
        for key in () if weight else thing.entity.attributes.keys() & _OTHER_WEIGHT_KEYS:
            raise Fault(("things", name, key), "the robot's payload counts only 'weight', in kg: state that")
        if isinstance(weight, str):
            raise wrong_type(("things", name, "weight"), "a number of kg, as the robot has a payload", weight)
        outermost = name
        while (holder := spec.things[outermost].holder) in spec.things:
            outermost = str(holder)
        load += weight if holder is None and outermost not in spec.wearing else 0
    if round(load, 9) > payload:
        raise Fault(("robot", "payload"), f"the robot holds {load:g} kg, which is more than this")


def _holder_fault(name: str, details: dict[str, Any], stated: list[str], *, is_held: bool) -> Fault:
    if isinstance(details.get("on"), bool):
        return Fault(("things", name, "on"), "'on' names what a thing lies on; for a switch, write 'switched_on'")
    if stated:
        places = [f"{key} {details[key]!r}" for key in stated] + ["held by the robot"] * is_held
        return Fault(("things", name), f"a thing has one holder, but this is {' and '.join(places)}")
    cause = "say where it is with 'in', 'on' or 'with', or list it in the robot's 'holding'"
    sort_keys({key: value for key, value in details.items() if value is None}, ("things", name), THING_KEYS, ())
    for key in details:
        if key not in THING_KEYS and (hint := suggestion(str(key).lower(), HOLDER_KEYS)):
            return Fault(("things", name, key), cause + hint)
    return Fault(("things", name), cause)


def _refuse_cycles(holder_of: Mapping[str, str | None], placings: Mapping[str, tuple[str, str | None]]) -> None:
    """`holder_of` has the things that may hold others; `placings` has all."""
    depths: dict[str | None, int] = {}
    for thing in holder_of:
        chain: dict[str, None] = {}
        outer: str | None = thing
        while outer is not None and outer in holder_of and outer not in depths:
            if outer in chain:
                cycle = [*list(chain)[list(chain).index(outer) :], outer]
                raise Fault(("things", outer), f"a containment cycle: {' is held by '.join(map(repr, cycle))}")
            chain[outer] = None
            outer = holder_of[outer]
        depths.update(zip(reversed(chain), count(depths.get(outer, 0) + 1)))
    if max(depths.values(), default=0) >= MAX_HOLDERS:
        for thing, (_, holder) in placings.items():
            if depths.get(holder) == MAX_HOLDERS:
                raise Fault(("things", thing), f"it lies inside more than {MAX_HOLDERS} holders, which is the limit")
