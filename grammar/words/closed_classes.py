"""What the meanings that the word files name stand for, where that is more than a word."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from wayword.grammar.compiled import Vocabulary, word_class
from wayword.logic.instructions import ANYWHERE, HERE, ONE, SPEAKER, YOU, Description, Pronoun, Property


class Head(NamedTuple):
    noun: str
    plural: bool = False
    properties: tuple[Property, ...] = ()


@dataclass(frozen=True, slots=True)
class Quantifier:
    determiner: str
    count: int = 1
    properties: tuple[Property, ...] = ()


class Repeats(NamedTuple):
    """ "twice", "at most three times"."""

    least: int
    most: int | None
    is_excluded: bool = False  # "more or less than twice"


class Anything(Description):
    """ "anything": some one thing, but in "put away anything that is dirty", all that fit."""


OTHER = Property("other")
BUT_ONE = Property("is", Description(ONE, "a"), negated=True)
THING = "thing"
NEAREST_TO = "nearest to"
START = Description("room", "the", (Property("current"),))
WHERE_IT_WAS = Description("place", "the", (Property("placed on", Pronoun("it"), inverse=True),))
NUMBERS = {word: number for number, word in enumerate(word_class("number"), 1)}
ORDINALS = dict(zip(word_class("ordinal"), ("1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 11))), strict=True))

_REFERENCES = {
    **{word: Pronoun(word) for word in ("it", "them", "him", "there")},
    "you": YOU,
    "me": SPEAKER,
    "here": HERE,
    "the start": START,
    "where it was": WHERE_IT_WAS,
    "mine": Description(ONE, "the", (Property("belongs to", SPEAKER),)),
    "his": Description(ONE, "the", (Property("belongs to", Pronoun("him")),)),
    "the one": Description(ONE, "the"),
    "another": Description(ONE, "a", (OTHER,)),
    "everything": Description(THING, "all"),
    "everything else": Description(THING, "all", (OTHER,)),
    "everywhere": Description("room", "all"),
    "something": Description(THING, "a"),
    "anything": Anything(THING, "a"),
    "anything else": Description(THING, "a", (OTHER,)),
    "nothing": Description(THING, "no"),
    "everyone": Description("person", "all"),
    "someone": Description("person", "a"),
    "the person": Description("person", "the"),
    "nobody": Description("person", "no"),
}
_MEANINGS: dict[str, Mapping[str, Any]] = dict.fromkeys(
    ("REFERENCE", "PLACE", "OWNER", "WHICHEVER", "WHAT"), _REFERENCES
)
_MEANINGS |= {
    "QUANTIFIER": {
        **{word: Quantifier(word) for word in ("a", "all", "each", "no", "any", "any of", "some", "either")},
        **{f"the {word} of": Quantifier("the", 1, (Property(word),)) for word in ("nearest", "farthest")},
        "both": Quantifier("both", 2),
        "pair": Quantifier("pair", 2),
        "two": Quantifier("a", 2),
        "three": Quantifier("a", 3),
        "another": Quantifier("a", 1, (OTHER,)),
        "all but one": Quantifier("all", 1, (BUT_ONE,)),
        "the rest of": Quantifier("all", 1, (OTHER,)),
    },
    "HEAD": {
        "one": Head(ONE),
        "ones": Head(ONE, plural=True),
        "other": Head(ONE, False, (OTHER,)),
        "others": Head(ONE, True, (OTHER,)),
    },
}


def meaning_of(terminal: str, name: str, phrase: str) -> Any:
    """ "plain" is no meaning at all, and "itself" is the phrase."""
    if terminal in _MEANINGS:
        return _MEANINGS[terminal][name]
    if terminal == "PROPERTY":
        return Property("in", ANYWHERE) if name == "everywhere" else Property(name)
    return {"plain": "", "itself": phrase}.get(name, name)


ENGLISH_WORDS = Vocabulary("english")
_phrases_of = cache(ENGLISH_WORDS.phrases_of)


class _Closed(Mapping[str, Mapping[str, str]]):
    """For each terminal, its phrases with the names of their meanings. They are spelt out on first use."""

    def __getitem__(self, terminal: str) -> Mapping[str, str]:
        return _phrases_of(terminal)

    def __iter__(self) -> Iterator[str]:
        return iter(ENGLISH_WORDS.terminals)

    def __len__(self) -> int:
        return len(ENGLISH_WORDS.terminals)


CLOSED = _Closed()

# Verbs that need no destination, and where each one takes its object.
IMPLIED_DESTINATIONS = dict.fromkeys(("put back", "return", "take back"), WHERE_IT_WAS)
EMPTYING, SEARCHING, LEAVING, SWAPPING, GIVING, POINTING, THROWING = (
    frozenset(word_class(name))
    for name in ("emptying", "searching", "leaving", "swapping", "giving", "pointing", "throwing")
)
