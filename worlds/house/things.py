"""One room, thing or door of the house format: its own keys checked, and its defaults filled in."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.house.catalogue import entry
from wayword.worlds.house.model import STATES, TRAITS
from wayword.worlds.world import Entity

HOLDER_KEYS = ("in", "on", "with")
ROOM_KEYS = frozenset({"type", "aka"})
DOOR_KEYS = ROOM_KEYS | {"between", "door", "length", "key", *STATES}
THING_KEYS = ROOM_KEYS | {"traits", "next_to", "key", *HOLDER_KEYS, *STATES}

# What a thing's part in the world shows about it: something is "on" it, it is "inside" something, and so on.
_TRAIT_SHOWN_BY = {"in": "container", "on": "surface", "with": "person", "carried": "portable"}


def default_type(name: str) -> str:
    return name.rstrip("0123456789").rstrip(" _-#|.") or name


def read_entity(details: dict[str, Any], place: Place, type_name: str, reserved: frozenset[str]) -> Entity:
    if stated := details.get("type"):
        type_name = values.name(stated, (*place, "type"))
    elif stated not in (None, ""):
        raise wrong_type((*place, "type"), "a name", stated)
    aka = values.names(details["aka"], (*place, "aka")) if "aka" in details else ()
    return Entity(type_name, aka, read_attributes(details, place, reserved))


def read_attributes(details: dict[str, Any], place: Place, reserved: frozenset[str]) -> dict[str, Any]:
    attributes = {}
    for key, value in details.items():
        if key in reserved or value is None or value == "":
            continue
        if meant := _misspelt(key, reserved):
            raise Fault((*place, key), f"this would be an attribute with no effect; did you mean {meant!r}?")
        attributes[values.text(key, place)] = _attribute(value, (*place, key))
    return attributes


def read_states(details: dict[str, Any], place: Place) -> dict[str, bool]:
    states = {}
    for key, value in details.items():
        if key in STATES and value is not None:
            states[key] = values.flag(value, (*place, key), default=False)
    if states.get("locked"):
        states.setdefault("open", False)
    return states


def read_traits(value: object, place: Place) -> tuple[str, ...]:
    if isinstance(value, list) and all(trait in TRAITS for trait in value):
        return tuple(dict.fromkeys(value))
    for trait in (traits := values.names(value, place)):
        if trait not in TRAITS:
            raise Fault(place, f"{trait!r} is not a trait{suggestion(trait, TRAITS) or ': use ' + ', '.join(TRAITS)}")
    return tuple(dict.fromkeys(traits))


@lru_cache(maxsize=4096)
def default_traits(type_name: str, parts: frozenset[str]) -> tuple[str, ...]:
    """The catalogue's traits and those that the thing's parts in the world show.

    A type that the catalogue lacks is portable, unless it is a person or stands on the floor to hold things.
    """
    traits = {_TRAIT_SHOWN_BY[part] for part in parts if part in _TRAIT_SHOWN_BY}
    if known := entry(type_name):
        traits |= known.traits
    elif "with" in parts or "owner" in parts:
        traits.add("person")
    else:
        traits |= {"container"} if "opens" in parts else set()
        traits |= {"portable"} if "inside" in parts or not traits else set()
    return tuple(trait for trait in TRAITS if trait in traits)


def refuse_unknown_keys(details: dict[str, Any], place: Place, known: Collection[str], noun: str) -> None:
    for key in details:
        if key not in known:
            hint = suggestion(str(key), known) or f": expected {', '.join(known)}"
            raise Fault((*place, key), f"there is no such {noun}{hint}")


@lru_cache(maxsize=1024)
def _misspelt(key: str, reserved: frozenset[str]) -> str | None:
    """The reserved key with the same letters ("opne", "switched on", "trait"). Any other key is a fair attribute."""

    def letters(word: str) -> list[str]:
        return sorted(filter(str.isalnum, word.lower().removesuffix("s")))

    return next((meant for meant in reserved if letters(meant) == letters(key) and key != "no"), None)


def _attribute(value: object, place: Place) -> object:
    if isinstance(value, list | tuple):
        return tuple(_scalar(item, place) for item in value if item is not None)
    return _scalar(value, place)


def _scalar(value: object, place: Place) -> object:
    if isinstance(value, str):
        return values.text(value, place)
    if isinstance(value, int | float):
        return value if isinstance(value, bool) else values.number(value, place)
    raise wrong_type(place, "text, a number, true or false, or a list of those", value)
