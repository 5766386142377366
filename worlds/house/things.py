"""One room, thing or door of the house format: its own keys checked, and its defaults filled in."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.house.catalogue import entry
from wayword.worlds.house.keys import Details
from wayword.worlds.house.spec import TRAITS
from wayword.worlds.world import Entity

# What a thing's part in the world shows about it: something is "on" it, it is "inside" something, and so on.
_TRAIT_SHOWN_BY = {"in": "container", "on": "surface", "with": "person", "carried": "portable"}
_STATE_SHOWN_BY = {"openable": "open", "switchable": "switched_on"}
_NUMBER_PAIR = re.compile(r"\d[,; ]+-?\d")
_COORDINATES = {"position": "[x, y] in metres", "pose": "[x, y, yaw] in metres and radians"}


def default_type(name: str) -> str:
    return name.rstrip("0123456789").rstrip(" _-#|.") or name


def read_entity(details: dict[str, Any], place: Place, type_name: str, attributes: dict[str, Any]) -> Entity:
    if stated := details.get("type"):
        type_name = values.name(stated, (*place, "type"))
    elif stated not in (None, ""):
        raise wrong_type((*place, "type"), "a name", stated)
    aka = values.names(details["aka"], (*place, "aka")) if "aka" in details else ()
    if attributes:
        _check_measures(attributes, place)
    return Entity(type_name, aka, attributes)


def read_states(found: Details, place: Place, states: Collection[str], others: Collection[str] = ()) -> dict[str, bool]:
    """The flags that are `states`. The caller reads `others`; any further flag has no meaning here."""
    stated = {flag: value for flag, value in found.flags.items() if flag in states}
    for flag, value in found.flags.items():
        if flag in states or flag in others:
            continue
        key = found.written[flag]
        if flag not in _STATE_SHOWN_BY:
            if flag == "blocked" and not value:
                continue
            advice = "; write out_of_order: true, or forbid it in 'rules'" * (flag == "blocked")
            owner = "thing" if flag in TRAITS else "passage"
            raise Fault((*place, key), f"this means {flag!r}, which only a {owner} can have{advice}")
        state = _STATE_SHOWN_BY[flag]
        if value != (state in stated):
            advice = f"say {state}: true or {state}: false" if value else f"leave out {state!r}"
            raise Fault((*place, key), f"stating {state!r} is what makes a thing {flag}: {advice}")
    if stated.get("locked"):
        stated.setdefault("open", False)
    return stated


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


def _check_measures(attributes: dict[str, Any], place: Place) -> None:
    """Words such as `weight: heavy` or `position: 3rd` stay fair attributes."""
    weight = attributes.get("weight")
    if weight is not None and not _is_words(weight):
        if isinstance(weight, str):
            raise wrong_type((*place, "weight"), "a number of kg, with no unit", weight)
        values.amount(weight, (*place, "weight"))
    for key, expected in _COORDINATES.items():
        value = attributes.get(key)
        if not isinstance(value, tuple) and not _NUMBER_PAIR.search(str(value)):
            continue
        is_point = isinstance(value, tuple) and 2 <= len(value) <= 3 and {*map(type, value)} <= {int, float}
        if not is_point:
            raise wrong_type((*place, key), expected, value)


def _is_words(value: object) -> bool:
    return isinstance(value, str) and not any(map(str.isdecimal, value))
