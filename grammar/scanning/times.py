"""Clock times and lengths of time."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.numbers import GLUED, Numeral, numeral_at
from wayword.grammar.scanning.sentence import Sentence
from wayword.logic.instructions import ClockTime, Duration

_HOUR = 3600
_CLOCK_DIGITS = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?([ap]m)?")
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_UNITS = {"seconds": 1, "minutes": 60, "hours": _HOUR}
_FRACTIONS = {"half a": 0.5, "half an": 0.5, "a half": 0.5, "a quarter of an": 0.25, "quarter of an": 0.25}
_FRACTIONS |= {"three quarters of an": 0.75, "a couple of": 2, "a couple": 2, "a": 1, "an": 1}
_PARTS_OF_AN_HOUR = {"half": 30, "quarter": 15, "a quarter": 15}
_SIDES = {"past": 1, "after": 1, "to": -1}


def clock_times_at(sentence: Sentence, position: int) -> list[Match]:
    """ "13:55", "9 pm", "two thirty", "half past 2", "ten to six", "noon". Longest first."""
    found = [Match("CLOCK", time, length) for time, length in _plain_times(sentence, position)]
    if minutes := _minutes(sentence, position):
        side = position + minutes.length
        if sentence.at(position) == "half" and sentence.at(side) not in _SIDES:  # "half two"
            side -= 1
        sign = 1 if sentence.at(side) == "half" else _SIDES.get(sentence.at(side))
        for time, length in _plain_times(sentence, side + 1) if sign else ():
            seconds = (time.seconds + 60 * int(minutes.value) * (sign or 0)) % (
                _HOUR * (12 if time.either_half else 24)
            )
            if time.seconds % _HOUR == 0:
                found.append(Match("CLOCK", ClockTime(seconds, time.either_half), side + 1 + length - position))
    return sorted(found, key=lambda match: -match.length)


def _minutes(sentence: Sentence, position: int) -> Numeral | None:
    for length in (2, 1):
        if part := _PARTS_OF_AN_HOUR.get(" ".join(sentence.said[position : position + length])):
            return Numeral(part, length)
    number = numeral_at(sentence, position)
    if not number or number.value not in range(1, 31):
        return None
    return Numeral(number.value, number.length + sentence.class_at("minutes", position + number.length))


def _plain_times(sentence: Sentence, position: int) -> Iterator[tuple[ClockTime, int]]:
    word = sentence.at(position)
    if word in _NAMED_HOURS:
        yield ClockTime(_NAMED_HOURS[word] * _HOUR), 1
        return
    digits, number = _CLOCK_DIGITS.fullmatch(word), numeral_at(sentence, position)
    if digits:
        hour, minute, half, end = int(digits[1]), int(digits[2] or 0), digits[3] or "", position + 1
    elif number:
        hour, minute, half, end = int(number.value), 0, "", position + number.length
    else:
        return
    if not (digits and (digits[2] or half)):
        oh = sentence.at(end) == "oh"
        spoken = numeral_at(sentence, end + oh)
        if spoken and spoken.value in (range(1, 10) if oh else range(10, 60)):
            minute, end = int(spoken.value), end + oh + spoken.length
    end += sentence.at(end) in ("o'clock", "oclock")
    for name, meridiem in (("morning", "am"), ("evening", "pm")):
        if not half and (length := sentence.class_at(name, end)):
            half, end = meridiem, end + length
    end += sentence.at(end) in ("sharp", "today")
    if hour > 23 or (hour > 12 and half == "am"):
        return
    either_half = not half and 0 < hour <= 12 and not word.startswith("0")
    if half or either_half:
        hour = hour % 12 + 12 * (half == "pm")
    yield ClockTime(hour * _HOUR + minute * 60, either_half), end - position


def durations_at(sentence: Sentence, position: int) -> list[Match]:
    """ "90 secs", "half an hour", "an hour and a half", "1 hour 20 minutes". Longest first."""
    first = _duration(sentence, position)
    if not first:
        return []
    joint = sentence.at(position + first.length) == "and"
    found = [first]
    if (rest := _duration(sentence, position + first.length + joint)) and rest.value < first.value:
        found.insert(0, Numeral(first.value + rest.value, first.length + joint + rest.length))
    return [Match("DURATION", Duration(each.value), each.length) for each in found]


def _duration(sentence: Sentence, position: int) -> Numeral | None:
    """In seconds."""
    if glued := GLUED.fullmatch(sentence.at(position)):
        return Numeral(float(glued[1]) * _unit(glued[2]), 1) if _unit(glued[2]) else None
    phrases = ((" ".join(sentence.said[position : position + n]), n) for n in (4, 3, 2, 1))
    number = next((Numeral(_FRACTIONS[phrase], n) for phrase, n in phrases if phrase in _FRACTIONS), None)
    number = number or numeral_at(sentence, position)
    if not number:
        return None
    value, end = _with_half(sentence, number.value, position + number.length)
    unit = _unit(sentence.at(end))
    value, end = _with_half(sentence, value, end + 1)
    return Numeral(value * unit, end - position) if unit else None


def _with_half(sentence: Sentence, value: float, end: int) -> tuple[float, int]:
    return (value + 0.5, end + 3) if sentence.said[end : end + 3] == ["and", "a", "half"] else (value, end)


def _unit(word: str) -> int:
    return next((seconds for name, seconds in _UNITS.items() if word in word_class(name)), 0)
