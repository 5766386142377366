"""The rooms, passages and lifts of a house file."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any
from unicodedata import normalize

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.house.keys import DOOR_KEYS, FAULTS, PASSAGE_KEYS, ROOM_KEYS, Details, meaning, sort_keys
from wayword.worlds.house.spec import OUT_OF_ORDER, STATES, Lift, Passage, Thing
from wayword.worlds.house.things import default_type, read_entity, read_states
from wayword.worlds.world import Entity

MAX_LIFT_STOPS = 200

_COMMON_KEYS = ("between", "door", "length", "open", "locked", "key", "one_way")
_PASSAGE_FLAGS = frozenset({"one_way", "blocked", "self_closing", OUT_OF_ORDER})
_LIFT_KEYS = ROOM_KEYS | {"stops", "call_seconds", "floor_seconds"}
_ONE_WAY = re.compile(r"forward|backward|reverse|only|->|\bto\b", re.IGNORECASE)
_SHUT = {"open": False, "locked": True}


class Names:
    """Every name in a file, and whether it is a room, a thing, a door or a lift."""

    def __init__(self) -> None:
        self._nouns: dict[str, str] = {}

    def declare(self, value: object, place: Place, noun: str) -> str:
        if (name := values.name(value, place)) in self._nouns:
            raise Fault(place, f"the name {name!r} is used twice: it is already a {self._nouns[name]}")
        self._nouns[name] = noun
        return name

    def declare_all(self, keys: Collection[str], section: str, noun: str) -> Collection[str]:
        """The keys of a section. Nearly always they are all plain names already, which is checked in one pass."""
        text = "|".join(["", *map(str, keys), ""])
        is_plain = text.isprintable() and not any(mark in text for mark in ("| ", " |", "||"))
        is_plain = is_plain and set(map(type, keys)) == {str} and max(map(len, keys)) <= values.MAX_NAME_CHARACTERS
        if not is_plain or not self._nouns.keys().isdisjoint(keys):
            return [self.declare(key, (section, key), noun) for key in keys]
        self._nouns.update(dict.fromkeys(keys, noun))
        return keys

    def refer(self, value: object, place: Place, *nouns: str) -> str:
        name = value if type(value) is str and value in self._nouns else values.name(value, place)
        if name not in self._nouns:  # é may be one character or two
            name = next((n for n in (normalize("NFC", name), normalize("NFD", name)) if n in self._nouns), name)
        if (noun := self._nouns.get(name)) in nouns:
            return name
        wanted = " or ".join(nouns)
        if noun:
            raise Fault(place, f"expected a {wanted}, but {name!r} is a {noun}")
        choices = (other for other, noun in self._nouns.items() if noun in nouns)
        raise Fault(place, f"there is no {wanted} called {name!r}{suggestion(name, choices)}")

    def refer_if_given(self, details: dict[str, Any], place: Place, key: str, noun: str) -> str | None:
        return None if details.get(key) in (None, "") else self.refer(details[key], (*place, key), noun)


class BuildingReader:
    """Each method takes the states that skills give, which may be stated as the built-in ones are."""

    def __init__(self, data: dict[str, Any], names: Names) -> None:
        self._data, self._names = data, names
        section = data.get("rooms")
        listed: list[tuple[Place, object, object]]
        if isinstance(section, dict):
            listed = [(("rooms", name), name, details) for name, details in section.items()]
        else:
            items = values.items(section, ("rooms",), "a list of names, or a mapping of names to attributes")
            listed = [(("rooms", index), name, None) for index, name in enumerate(items)]
        if not listed:
            raise Fault(("rooms",), "a world needs at least one room, as in rooms: [hall, kitchen]")
        self._rooms = {
            names.declare(key, place, "room"): (place, values.mapping(details, place)) for place, key, details in listed
        }

    def room_types(self) -> set[str]:
        return {str(details.get("type") or default_type(name)).lower() for name, (_, details) in self._rooms.items()}

    def rooms(self, given: frozenset[str]) -> tuple[dict[str, Entity], dict[str, dict[str, bool]]]:
        """The rooms, and the states of those that state any."""
        rooms: dict[str, Entity] = {}
        stated: dict[str, dict[str, bool]] = {}
        states = given - {"open", "locked"} | {OUT_OF_ORDER}
        keys = ROOM_KEYS | states
        for name, (place, details) in self._rooms.items():
            found = sort_keys(details, place, keys, states)
            for flag, value in found.flags.items():
                key = found.written[flag]
                if flag == "blocked" and value and "accessible" in key.lower():
                    advice = f"if the robot must keep out, write {OUT_OF_ORDER}: true; if not, use another word"
                    raise Fault((*place, key), f"this could be about the robot or about wheelchairs: {advice}")
                if flag == "blocked":
                    stated[name] = {**stated.get(name, {}), **({OUT_OF_ORDER: True} if value else {})}
                elif flag in states:
                    stated[name] = {**stated.get(name, {}), flag: value}
                elif _SHUT.get(flag) == value or (flag == "one_way" and value):
                    advice = f"say so of its passages, or bar it with {OUT_OF_ORDER}: true"
                    raise Fault((*place, key), f"a room is not itself closed, locked or one-way: {advice}")
                else:  # no step depends on whether a room is hot or clean
                    found.attributes[key] = tuple(details[key]) if isinstance(details[key], list) else details[key]
            rooms[name] = read_entity(details, place, default_type(name), found.attributes)
        return rooms, stated

    def passages(self, given: frozenset[str]) -> tuple[tuple[Passage, ...], dict[str, Thing]]:
        """The passages, and their doors."""
        passages: list[Passage] = []
        doors: dict[str, Thing] = {}
        taken: set[tuple[str, str]] = set()
        for index, item in enumerate(values.items(self._data.get("passages"), ("passages",))):
            if item is None:
                continue
            place = ("passages", index)
            details = item if isinstance(item, dict) else {"between": item}
            between = self._ends(details, place, (*place, "between") if details is item else place)
            passage = self._read_passage(details, place, between, given, doors)
            if not taken.isdisjoint(passage.directions):
                raise Fault(place, "there is already a passage between {!r} and {!r}".format(*between))
            taken.update(passage.directions)
            passages.append(passage)
        return tuple(passages), doors

    def lifts(self) -> dict[str, Lift]:
        lifts = {}
        expected = "a mapping such as lift1: {stops: [lobby, landing]}"
        for key, item in values.mapping(self._data.get("lifts"), ("lifts",), expected).items():
            place = ("lifts", key)
            lifts[self._names.declare(key, place, "lift")] = self._read_lift(
                values.mapping(item, place, expected), place
            )
        return lifts

    def _read_lift(self, details: dict[str, Any], place: Place) -> Lift:
        found = sort_keys(details, place, _LIFT_KEYS, [OUT_OF_ORDER])
        for flag in found.flags.keys() - set(FAULTS):
            raise Fault((*place, found.written[flag]), f"a lift has no such state; it may be {OUT_OF_ORDER}")
        for key in found.attributes:
            if hint := suggestion(key, _LIFT_KEYS):
                raise Fault((*place, key), f"a lift has no such key{hint}")
        listed = values.names(details.get("stops"), (*place, "stops"))
        stops = tuple(dict.fromkeys(self._names.refer(room, (*place, "stops"), "room") for room in listed))
        if not 2 <= len(stops) <= MAX_LIFT_STOPS:
            raise Fault(place, f"'stops' lists the rooms that a lift opens onto, from 2 to {MAX_LIFT_STOPS} of them")
        call, floor = (
            values.amount(details.get(key), (*place, key), above=0) for key in ("call_seconds", "floor_seconds")
        )
        entity = read_entity(details, place, "lift", found.attributes)
        return Lift(entity, stops, call or 1, floor or 1, any(found.flags.values()))

    def _ends(self, details: dict[str, Any], place: Place, ends_place: Place) -> tuple[str, str]:
        for key, value in details.items():
            is_unknown = key not in DOOR_KEYS and value is not None and not meaning(str(key))
            if is_unknown and (hint := suggestion(str(key), _COMMON_KEYS)):
                raise Fault((*place, key), f"a passage has no such key{hint}")
        ends = details.get("between")
        if not isinstance(ends, list) or len(ends) != 2:
            raise wrong_type(ends_place, "two rooms, as in [hall, kitchen]", ends)
        between = self._names.refer(ends[0], ends_place, "room"), self._names.refer(ends[1], ends_place, "room")
        if between[0] == between[1]:
            raise Fault(ends_place, f"a passage joins two different rooms, but both ends are {between[0]!r}")
        return between

    def _read_passage(
        self,
        details: dict[str, Any],
        place: Place,
        between: tuple[str, str],
        given: frozenset[str],
        doors: dict[str, Thing],
    ) -> Passage:
        states = given | {*STATES, OUT_OF_ORDER}
        found = sort_keys(details, place, DOOR_KEYS | given, states | _PASSAGE_FLAGS)
        length = values.amount(details.get("length"), (*place, "length"), above=0) or 1
        one_way, blocked, self_closing = (found.flags.get(key, False) for key in ("one_way", "blocked", "self_closing"))
        if _ONE_WAY.search(str(found.attributes.get("direction", ""))):
            raise Fault((*place, "direction"), "write one_way: true, with the room that is left first in 'between'")
        if isinstance(details.get("door"), str) and (meaning(details["door"]) or ("",))[0] in _SHUT:
            advice = f"write door: {between[1]} door, and then open: or locked: with true or false"
            raise Fault((*place, "door"), f"this is the door's name, not its state: {advice}")
        if details.get("door") in (None, ""):
            _refuse_door_keys(details, found, place, between[1])
            blocked |= found.flags.get(OUT_OF_ORDER, False)
            return Passage(between, None, length, found.attributes, one_way, blocked=blocked)
        door = self._names.declare(details["door"], (*place, "door"), "door")
        stated = {"open": not self_closing} | read_states(found, place, states, _PASSAGE_FLAGS)
        if self_closing and stated["open"]:
            raise Fault((*place, found.written["open"]), "a self-closing door cannot be left open")
        key = self._names.refer_if_given(details, place, "key", "thing")
        doors[door] = Thing(read_entity(details, place, "door", found.attributes), states=stated, key=key)
        return Passage(between, door, length, {}, one_way, self_closing, blocked)


def _refuse_door_keys(details: dict[str, Any], found: Details, place: Place, room: str) -> None:
    of_doors = [key for key, value in details.items() if key in DOOR_KEYS - PASSAGE_KEYS and value is not None]
    for flag, key in found.written.items():
        is_harmless = flag in _SHUT and found.flags[flag] != _SHUT[flag]  # `is_open: true`
        of_doors += [] if flag in PASSAGE_KEYS or is_harmless else [key]
    for key in of_doors:
        if found.written.get(OUT_OF_ORDER) != key:
            raise Fault((*place, key), f"only a door has {key!r}: add one, as in door: {room} door")
