"""The house format, checked as a whole and resolved into a HouseSpec."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.house.catalogue import entry
from wayword.worlds.house.model import HouseSpec, Passage, Thing
from wayword.worlds.house.things import (
    DOOR_KEYS,
    HOLDER_KEYS,
    ROOM_KEYS,
    THING_KEYS,
    default_traits,
    default_type,
    read_attributes,
    read_entity,
    read_states,
    read_traits,
    refuse_unknown_keys,
)
from wayword.worlds.world import Entity

SECTIONS = ("rooms", "passages", "things", "robot", "rules", "lexicon", "version")
MAX_HOLDERS = 32

_ROBOT_KEYS = ("in", "at", "hands", "holding")
_PASSAGE_KEYS = ("between", "door", "length", "open", "locked", "key")
_SPEAKER = "me"


def read_house(data: dict[str, Any], name: str) -> HouseSpec:
    refuse_unknown_keys(data, (), SECTIONS, "section")
    return _HouseReader(data).spec(name)


class _HouseReader:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._nouns: dict[str, str] = {}  # every name, and whether it is a room, a thing or a door
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._rooms = self._read_rooms()
        self._doors: dict[str, Thing] = {}
        self._details: dict[str, dict[str, Any]] = {}
        for key, details in values.mapping(data.get("things"), ("things",), "a mapping of names to things").items():
            place = ("things", key)
            expected = "a mapping such as {in: kitchen}"
            self._details[self._declare(key, place, "thing")] = values.mapping(details, place, expected)

    def spec(self, name: str) -> HouseSpec:
        passages = self._read_passages()
        robot = values.mapping(self._data.get("robot"), ("robot",), "a mapping such as {in: hall}")
        refuse_unknown_keys(robot, ("robot",), _ROBOT_KEYS, "key")
        if robot.get("in") is None:
            raise Fault(("robot",), f"say which room it is in, as in robot: {{in: {next(iter(self._rooms))}}}")
        start = self._refer(robot["in"], ("robot", "in"), "room")
        hands, held = self._read_hands(robot)
        placings = {thing: self._read_placing(thing, details, held) for thing, details in self._details.items()}
        _refuse_cycles({thing: holder for thing, (_, holder) in placings.items()})
        things = {thing: self._read_thing(thing, details, *placings[thing]) for thing, details in self._details.items()}
        at = self._refer(robot["at"], ("robot", "at"), "thing") if robot.get("at") is not None else None
        if at is not None and things[at].holder != start:
            raise Fault(("robot", "at"), f"{at!r} does not stand directly in {start!r}")
        rules = values.sentences(self._data.get("rules"), ("rules",))
        return HouseSpec(self._rooms, passages, self._doors, things, start, at, hands, rules, name)

    def _declare(self, value: object, place: Place, noun: str) -> str:
        if (name := values.name(value, place)) in self._nouns:
            raise Fault(place, f"the name {name!r} is used twice: it is already a {self._nouns[name]}")
        self._nouns[name] = noun
        return name

    def _refer(self, value: object, place: Place, *nouns: str) -> str:
        name = value if type(value) is str and value in self._nouns else values.name(value, place)
        if (noun := self._nouns.get(name)) in nouns:
            return name
        wanted = " or ".join(nouns)
        if noun:
            raise Fault(place, f"expected a {wanted}, but {name!r} is a {noun}")
        choices = (other for other, noun in self._nouns.items() if noun in nouns)
        raise Fault(place, f"there is no {wanted} called {name!r}{suggestion(name, choices)}")

    def _read_rooms(self) -> dict[str, Entity]:
        section = self._data.get("rooms")
        listed: list[tuple[Place, object, object]]
        if isinstance(section, dict):
            listed = [(("rooms", name), name, details) for name, details in section.items()]
        else:
            names = values.items(section, ("rooms",), "a list of names, or a mapping of names to attributes")
            listed = [(("rooms", index), name, None) for index, name in enumerate(names)]
        if not listed:
            raise Fault(("rooms",), "a world needs at least one room, as in rooms: [hall, kitchen]")
        rooms = {}
        for place, key, details in listed:
            name = self._declare(key, place, "room")
            rooms[name] = read_entity(values.mapping(details, place), place, default_type(name), ROOM_KEYS)
        return rooms

    def _read_passages(self) -> tuple[Passage, ...]:
        passages: dict[frozenset[str], Passage] = {}
        for index, item in enumerate(values.items(self._data.get("passages"), ("passages",))):
            if item is None:
                continue
            place = ("passages", index)
            details = item if isinstance(item, dict) else {"between": item}
            passage = self._read_passage(details, place, (*place, "between") if details is item else place)
            if passages.setdefault(frozenset(passage.between), passage) is not passage:
                raise Fault(place, "there is already a passage between {!r} and {!r}".format(*passage.between))
        return tuple(passages.values())

    def _read_passage(self, details: dict[str, Any], place: Place, ends_place: Place) -> Passage:
        for key in details:
            if key not in DOOR_KEYS and (hint := suggestion(key, _PASSAGE_KEYS)):
                raise Fault((*place, key), f"a passage has no such key{hint}")
        ends = details.get("between")
        if not isinstance(ends, list) or len(ends) != 2:
            raise wrong_type(ends_place, "two rooms, as in [hall, kitchen]", ends)
        between = self._refer(ends[0], ends_place, "room"), self._refer(ends[1], ends_place, "room")
        if between[0] == between[1]:
            raise Fault(ends_place, f"a passage joins two different rooms, but both ends are {between[0]!r}")
        length = 1 if details.get("length") is None else values.number(details["length"], (*place, "length"))
        if length <= 0:
            raise wrong_type((*place, "length"), "a number above 0", length)
        if details.get("door") in (None, ""):
            for key, value in details.items():
                if key in DOOR_KEYS and key not in ("between", "length", "door") and value is not None:
                    raise Fault((*place, key), f"only a door has {key!r}: add one, as in door: {between[1]} door")
            return Passage(between, None, length, read_attributes(details, place, DOOR_KEYS))
        door = self._declare(details["door"], (*place, "door"), "door")
        entity, states = read_entity(details, place, "door", DOOR_KEYS), {"open": True} | read_states(details, place)
        self._doors[door] = Thing(entity, states=states, key=self._read_key(details, place))
        return Passage(between, door, length)

    def _read_key(self, details: dict[str, Any], place: Place) -> str | None:
        if details.get("key") in (None, ""):
            return None
        return self._refer(details["key"], (*place, "key"), "thing")

    def _read_hands(self, robot: dict[str, Any]) -> tuple[int, Collection[str]]:
        hands = 1 if robot.get("hands") is None else robot["hands"]
        if type(hands) is not int or hands < 0:
            raise wrong_type(("robot", "hands"), "a whole number, 0 or more", hands)
        place, held = ("robot", "holding"), set()
        for name in values.names(robot.get("holding"), place):
            if self._refer(name, place, "thing") in held:
                raise Fault(place, f"{name!r} is listed twice")
            held.add(name)
        if len(held) > hands:
            raise Fault(place, f"the robot holds {len(held)} things but 'hands' is {hands}")
        return hands, held

    def _read_placing(self, name: str, details: dict[str, Any], held: Collection[str]) -> tuple[str, str | None]:
        stated = [key for key in HOLDER_KEYS if details.get(key) is not None]
        if isinstance(owner := details.get("owner"), str):
            self._parts[owner].add("owner")
        if name in held and not stated:
            return "in", None
        if len(stated) != 1 or name in held:
            raise _holder_fault(name, details, stated, is_held=name in held)
        key = stated[0]
        nouns = ("thing",) if key == "with" else ("room", "thing")
        holder = self._refer(details[key], ("things", name, key), *nouns)
        self._parts[holder].add(key)
        return key, holder

    def _read_thing(self, name: str, details: dict[str, Any], preposition: str, holder: str | None) -> Thing:
        place = ("things", name)
        entity = read_entity(details, place, "person" if name == _SPEAKER else default_type(name), THING_KEYS)
        states = read_states(details, place)
        if details.get("traits") is None:
            traits = default_traits(entity.type, self._parts_of(name, entity.type, holder, opens="open" in states))
        else:
            traits = read_traits(details["traits"], (*place, "traits"))
        next_to = values.names(details["next_to"], (*place, "next_to")) if "next_to" in details else ()
        for other in next_to:
            if self._refer(other, (*place, "next_to"), "thing") == name:
                raise Fault((*place, "next_to"), "a thing cannot be next to itself")
        return Thing(entity, traits, holder, preposition, states, self._read_key(details, place), next_to)

    def _parts_of(self, name: str, type_name: str, holder: str | None, *, opens: bool) -> frozenset[str]:
        parts = set(self._parts.get(name, ()))
        if "with" in parts and (known := entry(type_name)) and "person" not in known.traits:
            thing = next(thing for thing, details in self._details.items() if str(details.get("with")).strip() == name)
            raise Fault(("things", thing, "with"), f"{name!r} is not a person: use 'in' or 'on', or give it that trait")
        if holder not in self._rooms:
            parts.add("inside" if holder else "carried")
        if opens:
            parts.add("opens")
        if name == _SPEAKER:
            parts.add("with")
        return frozenset(parts)


def _holder_fault(name: str, details: dict[str, Any], stated: list[str], *, is_held: bool) -> Fault:
    if stated:
        places = [f"{key} {details[key]!r}" for key in stated] + ["held by the robot"] * is_held
        return Fault(("things", name), f"a thing has one holder, but this is {' and '.join(places)}")
    cause = "say where it is with 'in', 'on' or 'with', or list it in the robot's 'holding'"
    for key in details:
        if key not in THING_KEYS and (hint := suggestion(key.lower(), HOLDER_KEYS)):
            return Fault(("things", name, key), cause + hint)
    return Fault(("things", name), cause)


def _refuse_cycles(holder_of: Mapping[str, str | None]) -> None:
    nested = {thing: [holder] for thing, holder in holder_of.items() if holder is not None and holder in holder_of}
    try:
        outermost_first = list(TopologicalSorter(nested).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise Fault(("things", cycle[0]), f"a containment cycle: {' is held by '.join(map(repr, cycle))}") from None
    depths: dict[str | None, int] = {}
    for thing in outermost_first:
        depths[thing] = depths.get(holder_of[thing], 0) + 1
        if depths[thing] > MAX_HOLDERS:
            raise Fault(("things", thing), f"it lies inside more than {MAX_HOLDERS} holders, which is the limit")
