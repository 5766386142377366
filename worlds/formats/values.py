"""Checked reads of loosely typed data. An empty value counts as one that was left out."""

import math
import unicodedata
from typing import Any

from wayword.worlds.formats.faults import Fault, Place, described, wrong_type
from wayword.worlds.world import seconds_of_day

MAX_NAME_CHARACTERS = 200


def mapping(value: object, place: Place, expected: str = "a mapping") -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    raise wrong_type(place, expected, value)


def items(value: object, place: Place, expected: str = "a list") -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    if value is None:
        return []
    raise wrong_type(place, expected, value)


def records(value: object, place: Place) -> list[tuple[Place, dict[str, Any]]]:
    """A list of mappings, each with its place."""
    return [((*place, index), mapping(item, (*place, index))) for index, item in enumerate(items(value, place))]


def name(value: object, place: Place) -> str:
    """Text, or a whole number such as room 101."""
    if type(value) is str:
        if len(value) > MAX_NAME_CHARACTERS:
            raise Fault(place, f"a name may have at most {MAX_NAME_CHARACTERS} characters")
        # No-break spaces and tabs come with pasted text, and look like spaces.
        if spaced := value.strip() if value.isprintable() else " ".join(text(value, place).split()):
            return spaced
    elif type(value) is int and abs(value) < 10**100:
        return str(value)
    raise wrong_type(place, "a name in quotes" if isinstance(value, float | bool) else "a name", value)


def names(value: object, place: Place) -> tuple[str, ...]:
    """A list of names, or one name alone."""
    if isinstance(value, list | tuple):
        return tuple(name(item, (*place, index)) for index, item in enumerate(value) if item not in (None, ""))
    return () if value is None or value == "" else (name(value, place),)


def flag(value: object, place: Place, *, default: bool) -> bool:
    if isinstance(value, bool):
        return value
    if value is None:
        return default
    raise wrong_type(place, "true or false", value)


def number(value: object, place: Place) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300 and not math.isnan(value):
        return value
    raise wrong_type(place, "a number", value)


def whole(value: object) -> Any:
    """2.0, as a spreadsheet writes it, is 2. Any other value stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def amount(value: object, place: Place, *, above: float | None = None) -> float | None:
    """A number that is 0 or more, or else `above` a bound; None if it is left out."""
    if value is None:
        return None
    found = number(value, place)
    if found < 0 or (above is not None and found <= above):
        raise wrong_type(place, "a number, 0 or more" if above is None else f"a number above {above:g}", found)
    return found


def time_of_day(value: object, place: Place) -> float | None:
    """In seconds after midnight; None if it is left out."""
    seconds = seconds_of_day(value) if isinstance(value, str) else None
    if seconds is None and value not in (None, ""):
        raise wrong_type(place, 'a time of day such as "08:30"', value)
    return seconds


def point(value: object, place: Place) -> tuple[float, float]:
    """The x and y of `[x, y, ...]` or `{x: ..., y: ...}`."""
    if isinstance(value, dict):
        return number(value.get("x") or 0, (*place, "x")), number(value.get("y") or 0, (*place, "y"))
    if isinstance(value, list) and len(value) >= 2:
        return number(value[0], (*place, 0)), number(value[1], (*place, 1))
    raise wrong_type(place, "a position", value)


def text(value: object, place: Place) -> str:
    if not isinstance(value, str):
        raise wrong_type(place, "text", value)
    if not value.isprintable() and _has_control("".join(value.split())):
        raise Fault(place, f"the text {described(value)} has a control character in it")
    return value


def sentences(value: object, place: Place) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else items(value, place, "a list of sentences")
    stripped = (text(item, (*place, index)).strip() for index, item in enumerate(listed) if item is not None)
    return tuple(filter(None, stripped))


def check_version(sections: dict[str, Any], latest: int) -> None:
    known = [str(number) for number in range(1, latest + 1)]
    if (version := sections.get("version")) is not None and str(version).removesuffix(".0") not in known:
        raise wrong_type(("version",), f"{latest}, the format that this release of wayword reads", version)


def _has_control(characters: str) -> bool:
    return any(unicodedata.category(one) in ("Cc", "Cs") or one in "\ufffe\uffff" for one in characters)
