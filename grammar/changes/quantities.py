"""Times and amounts that stand alone in a change: "at 10", "two minutes longer", "30%", "three times"."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.numbers import amounts_at, numeral_at
from wayword.grammar.scanning.times import clock_times_at, durations_at
from wayword.grammar.tokens import Scanner
from wayword.logic.edits import TIMES, Adjust
from wayword.logic.instructions import Amount, Duration

_UNITS = {"seconds": 1, "minutes": 60, "hours": 3600}
_OFFSETS: tuple[Any, ...] = ("later", "earlier", "longer", "shorter")
_REPEATS = {"once": 1, "twice": 2, "thrice": 3}


def quantities_at(scanner: Scanner, position: int) -> list[Match]:
    """Longest first. A bare number is left to the phrases, as it may be a count."""
    found = [*_related(scanner, position), *_lengths(scanner, position), *_amounts(scanner, position)]
    number = numeral_at(scanner.sentence, position)
    clocks = clock_times_at(scanner.sentence, position)
    found += [
        (Adjust(m.value), m.length)
        for m in clocks
        if not (number and number.length == m.length and number.value % 1 == 0)
    ]
    return [Match("QUANTITY", edit, length) for edit, length in sorted(found, key=lambda each: -each[1])]


def _related(scanner: Scanner, position: int) -> Iterator[tuple[Adjust, int]]:
    """ "by noon", "for an hour". "At 9" is no time if there is a room 9."""
    for word in scanner.matches(position):
        after = position + word.length
        if word.terminal == "FOR_DURATION":
            times = durations_at(scanner.sentence, after)
        elif word.terminal == "AT_CLOCK" and scanner.sentence.at(position) != "from":
            names = (
                any(match.terminal == "HEAD" for match in scanner.matches(after))
                if scanner.sentence.at(after)
                else False
            )
            times = [] if names else clock_times_at(scanner.sentence, after)
        else:
            continue
        relation: Any = "by" if word.value == "before" else word.value
        yield from ((Adjust(time.value, relation), word.length + time.length) for time in times)


def _lengths(scanner: Scanner, position: int) -> Iterator[tuple[Adjust, int]]:
    sentence = scanner.sentence
    for time in durations_at(sentence, position):
        yield Adjust(time.value), time.length
        for way in _OFFSETS:
            if sentence.at(position + time.length) in word_class(f"{way}_by"):
                yield Adjust(time.value, way), time.length + 1
    if sentence.at(position) == "another":
        yield from ((Adjust(time.value, "longer"), time.length + 1) for time in durations_at(sentence, position + 1))
    if (number := numeral_at(sentence, position)) and sentence.at(position + number.length) == "more":
        for name, seconds in _UNITS.items():
            if sentence.at(position + number.length + 1) in word_class(name):
                yield Adjust(Duration(number.value * seconds), "longer"), number.length + 2


def _amounts(scanner: Scanner, position: int) -> Iterator[tuple[Adjust, int]]:
    sentence = scanner.sentence
    for match in amounts_at(sentence, position):
        if match.value.amount.unit in ("%", "kg"):
            yield Adjust(match.value.amount), match.length
    if sentence.at(position) in _REPEATS:
        yield Adjust(Amount(_REPEATS[sentence.at(position)], TIMES)), 1
    if (number := numeral_at(sentence, position)) and sentence.at(position + number.length) == TIMES:
        yield Adjust(Amount(number.value, TIMES)), number.length + 1
