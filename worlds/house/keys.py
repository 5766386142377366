"""What the keys of a room, thing or passage mean, however they are worded.

A key that plainly means a state, a trait or a bar must never be kept as an idle attribute: plans would ignore it.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, described
from wayword.worlds.house.spec import OUT_OF_ORDER, STATES, TRAITS

HOLDER_KEYS = ("in", "on", "with")
ROOM_KEYS = frozenset({"type", "aka", OUT_OF_ORDER})
PASSAGE_KEYS = frozenset({"between", "door", "length", "one_way", "blocked"})
DOOR_KEYS = ROOM_KEYS | PASSAGE_KEYS | {"key", "self_closing", *STATES}
THING_KEYS = ROOM_KEYS | {"traits", "next_to", "key", *HOLDER_KEYS, *STATES}
FAULTS = (OUT_OF_ORDER, "blocked")  # of what does not work, and of what cannot be passed
MEASURES = ("weight", "position", "pose", "home", "floor")  # attributes that plans or references depend on
RESERVED_KEYS = DOOR_KEYS | THING_KEYS | {*MEASURES, *TRAITS}

# Each key of the format, with other words for it and words for its opposite.
_WORDINGS = {
    "open": ("opened ajar", "closed shut"),
    "locked": (
        "lock bolted padlocked needskey requireskey keyrequired needsbadge requiresbadge badgerequired",
        "unlocked",
    ),
    "switched_on": (
        "on turnedon poweredon powered power toggled running lit",
        "off switchedoff turnedoff poweredoff unpowered",
    ),
    "clean": ("cleaned washed", "dirty unclean unwashed soiled"),
    "hot": ("heated", ""),
    "cold": ("chilled cooled", ""),
    "sliced": ("chopped", "unsliced"),
    OUT_OF_ORDER: (
        "outofservice broken faulty defective disabled offline jammed",
        "working works operational functional inservice enabled",
    ),
    "blocked": (
        "barred obstructed impassable inaccessible unreachable closedoff offlimits noentry noaccess nogo keepout "
        "donotenter forbidden prohibited denied",
        "traversable passable navigable walkable drivable accessible reachable allowed",
    ),
    "one_way": ("unidirectional directed onewayonly", "bidirectional twoway bothways undirected"),
    "self_closing": ("closesitself autoclose autoclosing springloaded", ""),
    "portable": (
        "movable moveable carryable carriable graspable grabbable pickable pickupable liftable",
        "fixed static immovable unmovable immobile stationary anchored builtin bolteddown tooheavy",
    ),
    "container": ("receptacle", ""),
    "charges": ("charger", ""),
    "openable": ("canopen", ""),
    "switchable": ("toggleable", ""),
    **dict.fromkeys(("surface", "person", "washes", "heats", "cools", "cuts", "sliceable"), ("", "")),
}
_MEANINGS = {
    word: (key, is_same)
    for key, (same, opposite) in _WORDINGS.items()
    for is_same, words in ((True, [key.replace("_", ""), *same.split()]), (False, opposite.split()))
    for word in words
}
# With a value that is not true or false these are fair attributes, as in `power: 1200` or `surface: glass`.
_ALSO_NOUNS = (
    "power",
    "powered",
    "surface",
    "container",
    "receptacle",
    "person",
    "lock",
    "charger",
    "works",
    "allowed",
)
# The values of these may be states, as in `lid: closed` or `tags: [locked, heavy]`.
_STATE_KEYS = (
    "state", "states", "status", "condition", "doorstate", "doorstatus", "lockstate", "powerstate", "lid", "door",
    "switch", "temperature", "cleanliness", "direction", "access", "traffic", "mobility", "tags", "flags", "properties",
)  # fmt: skip
_PREFIXES = ("is", "canbe", "door", "currently", "initially", "starts")
_NEGATIONS = ("not", "non")
_UNSPACED = re.compile(r"[\W_]+")


class Details(NamedTuple):
    """A mapping's entries, sorted by what they are."""

    flags: dict[str, bool]  # states, traits and bars, under the format's own keys
    attributes: dict[str, Any]
    written: dict[str, str]  # the key that gave each flag


def sort_keys(details: dict[str, Any], place: Place, reserved: frozenset[str], states: Collection[str]) -> Details:
    """`states` are those of the `reserved` keys that take true or false."""
    found = Details({}, {}, {})
    for key, value in details.items():
        if key in reserved:
            if key in states and value is not None:
                _set(found, key, values.flag(value, (*place, key), default=False), key, place)
        elif value is None or value == "":
            _refuse_fragment(key, place)
        else:
            _sort_other(found, key, value, place, reserved)
    return found


def refuse_unknown_keys(details: dict[str, Any], place: Place, known: Collection[str], noun: str) -> None:
    for key in details:
        if key not in known:
            if details[key] is None:
                _refuse_fragment(key, place)
            hint = suggestion(str(key), known) or f": expected {', '.join(known)}"
            raise Fault((*place, key), f"there is no such {noun}{hint}")


@lru_cache(maxsize=4096)
def meaning(word: str) -> tuple[str, bool] | None:
    """The format's key that a word stands for, and whether it says the same or the opposite."""
    letters = _UNSPACED.sub("", word.lower())
    if letters in _MEANINGS:
        return _MEANINGS[letters]
    for prefix in (*_PREFIXES, *_NEGATIONS):
        if letters.startswith(prefix) and (inner := meaning(letters.removeprefix(prefix))):
            return inner[0], inner[1] != (prefix in _NEGATIONS)
    return None


def is_meaningful(key: str) -> bool:
    """Whether a key of another tool's file may state, by itself or by its value, something that plans must obey."""
    meant, slip, holds_states = _reading(key, frozenset(), True)
    return bool(meant or slip or holds_states)


def _sort_other(found: Details, key: str, value: Any, place: Place, reserved: frozenset[str]) -> None:
    meant, slip, holds_states = _reading(key, reserved, type(value) is bool)
    if meant and (truth := _truth(value, meant)) is not None:
        _set(found, meant[0], truth == meant[1], key, place)
        is_spent = meant[0] not in FAULTS  # "the broken lamp" still names it
    elif meant and key.lower() not in _ALSO_NOUNS:
        raise Fault(
            (*place, key), f"this says whether it is {meant[0]}: expected true or false, found {described(value)}"
        )
    elif slip:
        raise Fault((*place, key), f"this would be an attribute with no effect; did you mean {slip!r}?")
    elif holds_states:
        words = value if isinstance(value, list | tuple) else [value]
        said = [meaning(word) if isinstance(word, str) else None for word in words]
        for state, is_so in filter(None, said):
            _set(found, state, is_so, key, place)
        rest = [word for word, meant in zip(words, said, strict=True) if not meant or meant[0] in FAULTS]
        is_spent, value = any(said) and not rest, rest if words is value else value
    else:
        is_spent = False
    if not is_spent:
        found.attributes[values.text(key, place)] = _attribute(value, (*place, key))


def _truth(value: object, meant: tuple[str, bool]) -> bool | None:
    if isinstance(value, bool):
        return value
    word = str(value).strip().lower()
    if word in ("true", "yes", "y", "1", "false", "no", "n", "0"):
        return word in ("true", "yes", "y", "1")
    if (said := meaning(word)) and said[0] == meant[0]:  # `power: off`, `lock: unlocked`
        return said[1] == meant[1]
    is_bar = meant[0] in FAULTS and meant[1] and isinstance(value, str)  # `blocked: by a pallet`
    return True if is_bar else None


def _set(found: Details, flag: str, value: bool, key: str, place: Place) -> None:
    if found.flags.setdefault(flag, value) != value:
        raise Fault((*place, key), f"this says the opposite of {found.written[flag]!r}")
    found.written.setdefault(flag, key)


def _refuse_fragment(key: object, place: Place) -> None:
    """A key with no value counts as left out, unless it is a piece of a mistyped entry."""
    word = str(key)
    if re.search(r"[:=]", word):
        name, value = re.split(r"\s*[:=]\s*", word, maxsplit=1)
        raise Fault((*place, word), f"this is read as one word; write {name}: {value} with a colon and a space")
    if word[:1].isdecimal():
        cause = f"{described(key)} stands alone; if it ends a number, write that with a point and no comma"
        raise Fault((*place, word), cause)


@lru_cache(maxsize=4096)
def _reading(key: str, reserved: frozenset[str], is_flag: bool) -> tuple[tuple[str, bool] | None, str | None, bool]:
    """What a key means, the key that it is a slip for, and whether its values are states."""
    key = str(key)
    letters = _UNSPACED.sub("", key.lower())
    slips = (meant for meant in sorted(reserved) if _is_anagram(letters, meant) and key != "no")
    slip = next(slips, None)
    if slip is None and key not in MEASURES:
        near = [*MEASURES[:2], *([*_WORDINGS, "closed"] if is_flag else ())]
        slip = next((meant for meant in near if _is_slip(letters, meant.replace("_", ""))), None)
    return meaning(key), slip, letters in _STATE_KEYS


def _is_anagram(letters: str, meant: str) -> bool:
    return sorted(letters.removesuffix("s")) == sorted(meant.replace("_", "").removesuffix("s"))


def _is_slip(letters: str, meant: str) -> bool:
    """Letters swapped, or one dropped or doubled. A changed letter often gives a fair word: docked, height."""
    if len(meant) < 5 or letters[:1] != meant[:1] or letters == f"{meant}s":
        return False
    shorter, longer = sorted((letters, meant), key=len)
    return sorted(letters) == sorted(meant) or any(
        longer[:at] + longer[at + 1 :] == shorter for at in range(1, len(longer) - 1)
    )


def _attribute(value: object, place: Place) -> object:
    if isinstance(value, list | tuple):
        return tuple(_scalar(item, place) for item in value if item is not None)
    return _scalar(value, place)


def _scalar(value: object, place: Place) -> object:
    if isinstance(value, str):
        return values.text(value, place)
    if isinstance(value, int | float):
        return value if isinstance(value, bool) else values.number(value, place)
    raise Fault(place, f"expected text, a number, true or false, or a list of those, found {described(value)}")
