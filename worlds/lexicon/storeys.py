"""The floors of a building, and the ways of saying them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from wayword.worlds.lexicon.spelling import key_of
from wayword.worlds.world import Entity

STOREYS = ("floor", "level", "storey", "story", "deck")
UPSTAIRS, DOWNSTAIRS, THIS_FLOOR = "upstairs", "downstairs", "this floor"
_NTH = ("ground", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_RELATIVE = {
    UPSTAIRS: [UPSTAIRS, "upper floors"],
    DOWNSTAIRS: [DOWNSTAIRS, "lower floors"],
    THIS_FLOOR: [THIS_FLOOR, "this level", "current floor"],
}


class Storeys:
    def __init__(self, rooms: Mapping[str, Entity]) -> None:
        self.of_room: dict[str, Any] = {}
        self._rooms: dict[str, dict[str, None]] = defaultdict(dict)  # under a quality such as "floor 2"
        self._qualities: dict[str, str] = {}  # each way of saying one
        for attribute in STOREYS:
            values = {name: room.attributes[attribute] for name, room in rooms.items() if attribute in room.attributes}
            self.of_room = values | self.of_room
            for name, value in values.items():
                self._rooms[f"{attribute} {value}"][name] = None
            self._name(attribute, list(dict.fromkeys(values.values())))

    def __bool__(self) -> bool:
        return bool(self.of_room)

    def quality(self, phrase: str) -> str | None:
        """ "floor 2", for "second floor". What depends on where the speaker is stays as it is: "upstairs"."""
        return phrase if phrase in self._rooms else self._qualities.get(key_of(phrase))

    def rooms(self, quality: str, here: str | None) -> Collection[str] | None:
        """None if that cannot be told from where the speaker is."""
        if quality not in _RELATIVE:
            return self._rooms[quality]
        numbered = {name: value for name, value in self.of_room.items() if type(value) is int}
        floors, own = sorted(set(numbered.values())), numbered.get(here or "")
        if quality == THIS_FLOOR:
            meant = [] if own is None else [own]
        elif len(floors) == 2:
            meant = [floors[quality == UPSTAIRS]]
        elif own is None:
            meant = []
        else:  # on the top floor, one is upstairs
            meant = [floor for floor in floors if floor != own and (floor > own) == (quality == UPSTAIRS)] or [own]
        return {name: None for name, floor in numbered.items() if floor in meant} or None

    def _name(self, attribute: str, values: list[Any]) -> None:
        numbers = sorted(value for value in values if type(value) is int)
        words: dict[str, Any] = {str(value): value for value in values if isinstance(value, str)}
        words |= {_ordinal(number): number for number in numbers if number > 0}
        words |= {_NTH[number]: number for number in numbers if 0 <= number < len(_NTH)}
        if len(numbers) > 1:
            words = {"top": numbers[-1], "bottom": numbers[0], "lowest": numbers[0], "highest": numbers[-1]} | words
            words = ({"ground": 1} if 1 in numbers and min(numbers) > 0 else {}) | words
            self._qualities |= {key_of(said): quality for quality, ways in _RELATIVE.items() for said in ways}
        if len(numbers) == 2:
            words |= {"upper": numbers[1], "lower": numbers[0]}
        phrases: dict[str, Any] = {value: value for value in values if isinstance(value, str)}
        phrases |= {"basement": -1} if numbers[:1] == [-1] else {}
        for noun in dict.fromkeys([attribute, "floor", "level"]):
            phrases |= {f"{noun} {value}": value for value in values if not str(value).startswith("-")}
            phrases |= {f"{noun} minus {-value}": value for value in numbers if value < 0}
            phrases |= {f"{word} {noun}": value for word, value in words.items()}
        self._qualities |= {key_of(phrase): f"{attribute} {value}" for phrase, value in phrases.items()}


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"
