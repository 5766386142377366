"""How many times: "twice", "three or more times", "on at most two separate occasions", "four visits to"."""

from __future__ import annotations

from collections.abc import Iterator

from wayword.grammar.lattice import Match
from wayword.grammar.scanning.numbers import Numeral, numeral_at
from wayword.grammar.scanning.sentence import Sentence
from wayword.grammar.words.closed_classes import ENGLISH_WORDS, Repeats

_ADVERBS = {"once": 1, "twice": 2, "thrice": 3}
_MOST_TIMES = 20


def repetitions_at(sentence: Sentence, position: int) -> Iterator[Match]:
    start = position + (sentence.at(position) in ("on", "for", "but"))
    before, at = _phrase(sentence, start, "TIMES_BOUND")
    count = Numeral(_ADVERBS[word], 1) if (word := sentence.at(at)) in _ADVERBS else numeral_at(sentence, at)
    if not count or count.value not in range(1, _MOST_TIMES + 1):
        return
    at += count.length
    between, at = _phrase(sentence, at, "TIMES_BOUND_AFTER")
    if between and sentence.at(at) == "than" and numeral_at(sentence, at + 1) == count:  # "two or more than two"
        at += 1 + count.length
    unit, at = _phrase(sentence, at, "TIMES")
    after, at = _phrase(sentence, at, "TIMES_BOUND_AFTER")
    bounds = {before, between, after} - {""}
    if bounds > {"only"}:  # "only twice at most"
        bounds.remove("only")
    if len(bounds) > 1 or not (unit or word in _ADVERBS):
        return
    repeats = _bounded(int(count.value), next(iter(bounds), ""))
    if unit == "visits":
        yield Match("VISITS", repeats, at - position)
    else:
        is_once = repeats == Repeats(1, 1) or (count.value == 1 and not bounds)
        yield Match("TAIL", "once" if is_once else repeats, at - position)


def _phrase(sentence: Sentence, position: int, terminal: str) -> tuple[str, int]:
    """The meaning of the longest such phrase there, and where it ends."""
    found = [each for each in ENGLISH_WORDS.phrases_at(sentence.said, position) if each[0] == terminal]
    return (found[-1][1], position + found[-1][2]) if found else ("", position)


def _bounded(count: int, bound: str) -> Repeats:
    return {
        "": Repeats(count, None),
        "at least": Repeats(count, None),
        "more than": Repeats(count + 1, None),
        "at most": Repeats(0, count),
        "less than": Repeats(0, count - 1),
        "exactly": Repeats(count, count),
        "only": Repeats(count, count),
        "other than": Repeats(count, count, is_excluded=True),
    }[bound]
