"""Numbers as people say them: counts, and amounts with their units."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.sentence import Sentence
from wayword.grammar.words.closed_classes import ENGLISH_WORDS, NUMBERS, OTHER, Quantifier
from wayword.logic.instructions import Amount

TENS = {word: 10 * tens for tens, word in enumerate(word_class("tens"), 2)}
GLUED = re.compile(r"(\d{1,6}(?:\.\d{1,6})?)([a-z]+)")  # "3kg"

_DIGITS = re.compile(r"\d{1,6}(\.\d{1,6})?")
# Words that go before a number: "exactly two", "any two".
# Each gives a determiner, and what to add to the number: "at most two mugs" is "no three mugs".
_COUNTING = (
    dict.fromkeys(("exactly", "only", "just"), ("exactly", 0))
    | dict.fromkeys(("at least", "any", "another", "no fewer than", "no less than"), ("a", 0))
    | dict.fromkeys(("at most", "no more than", "not more than"), ("no", 1))
    | dict.fromkeys(("fewer than", "less than"), ("no", 0))
    | {"more than": ("a", 1)}
)
_HALF_A_DOZEN = (["half", "a", "dozen"], ["a", "half", "dozen"], ["a", "half-dozen"], ["half-a-dozen"])
_UNITS = {"kg": (1, "kg"), "g": (0.001, "kg"), "lb": (0.4536, "kg"), "m": (1, "m"), "cm": (0.01, "m")}
_UNITS |= {"percent": (1, "%"), "years": (1, "")}


class Numeral(NamedTuple):
    value: float
    length: int  # in words


class Measured(NamedTuple):
    amount: Amount
    scale: str = ""


def numeral_at(sentence: Sentence, position: int) -> Numeral | None:
    """ "21", "2.5", "twenty-one", "two hundred and one"."""
    word = sentence.at(position)
    if word.isascii() and _DIGITS.fullmatch(word):
        return Numeral(float(word), 1)
    if sentence.at(position + 1) == "hundred" and (word == "a" or word in NUMBERS):
        skipped = 2 + (sentence.at(position + 2) == "and")
        rest = _below_hundred(sentence, position + skipped) or Numeral(0, 2 - skipped)
        return Numeral(100 * NUMBERS.get(word, 1) + rest.value, skipped + rest.length)
    return _below_hundred(sentence, position)


def _below_hundred(sentence: Sentence, position: int) -> Numeral | None:
    tens, hyphen, ones = sentence.at(position).partition("-")
    if tens in TENS and NUMBERS.get(ones or sentence.at(position + 1), 10) < 10:
        return Numeral(TENS[tens] + NUMBERS[ones or sentence.at(position + 1)], 1 if hyphen else 2)
    value = None if hyphen else TENS.get(tens) or NUMBERS.get(tens)
    return Numeral(value, 1) if value else None


def counts_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "two", "exactly two", "two more", "two of"."""
    words = sentence.said[position : position + 9]
    skipped = next((n for n in (3, 2, 1) if " ".join(words[:n]) in _COUNTING), 0)
    determiner, extra = _COUNTING.get(" ".join(words[:skipped]), ("a", 0))
    number = _count(sentence, position + skipped)
    if not number or not number.value or number.value % 1:
        return
    length = skipped + number.length
    more = words[length : length + 1] == ["more"]
    quantifier = Quantifier(determiner, int(number.value) + extra, (OTHER,) if more or words[0] == "another" else ())
    length += more
    if words[length : length + 1] == ["of"]:
        yield Match("QUANTIFIER", quantifier, length + 1)
    yield Match("NUMBER", quantifier, length)


def _count(sentence: Sentence, position: int) -> Numeral | None:
    for phrase in _HALF_A_DOZEN:
        if sentence.said[position : position + len(phrase)] == phrase:
            return Numeral(6, len(phrase))
    number = numeral_at(sentence, position)
    if sentence.at(position + 1) == "dozen" and (number or sentence.at(position) == "a"):
        return Numeral(12 * (number.value if number else 1), 2)
    return number


def amounts_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "3 kg", "half a kilo", "50 pages", "70"."""
    if glued := GLUED.fullmatch(sentence.at(position)):
        yield from _with_unit(float(glued[1]), [glued[2]], 0)
        return
    number = numeral_at(sentence, position)
    if sentence.said[position : position + 2] == ["half", "a"]:
        yield from _with_unit(0.5, sentence.said[position + 2 : position + 3], 2)
    elif sentence.at(position) == "a":
        yield from _with_unit(1, sentence.said[position + 1 : position + 2], 1)
    elif number:
        after = position + number.length
        yield from _with_unit(number.value, sentence.said[after : after + 3], number.length)
        if sentence.lexicon.is_measure(sentence.at(after)):
            yield Match("AMOUNT", Measured(Amount(number.value), sentence.at(after)), number.length + 1)
        yield Match("NUMERAL", Measured(Amount(number.value)), number.length)


def _with_unit(value: float, words: list[str], length: int) -> Iterator[Match]:
    for terminal, name, more in reversed(list(ENGLISH_WORDS.phrases_at(words, 0))):
        if terminal == "UNIT":
            factor, unit = _UNITS[name]
            measured = Measured(Amount(round(value * factor, 6), unit), "age" if name == "years" else "")
            yield Match("AMOUNT", measured, length + more)
