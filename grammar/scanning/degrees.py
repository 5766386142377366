"""Comparatives, superlatives and uses, over the measures and purposes that the lexicon knows."""

from __future__ import annotations

from collections.abc import Iterator

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.numbers import numeral_at
from wayword.grammar.scanning.sentence import Sentence
from wayword.grammar.words.closed_classes import ORDINALS, Quantifier
from wayword.logic.instructions import Amount, Property
from wayword.worlds.lexicon.object_words import STOREYS
from wayword.worlds.lexicon.spelling import singulars, without_ing
from wayword.worlds.lexicon.vocabulary import Lexicon

_MORE = {"more": "more than", "less": "less than", "fewer": "less than"}
_MOST = {"most": "most", "least": "least", "fewest": "least", "highest": "most", "greatest": "most", "lowest": "least"}
_INDEFINITES = frozenset({"something", "anything", "thing", "things", "stuff"})
_STRANDED = ("with", "on", "from", "in")
_USE_PARTICLES = ("up", "down", "off", "out")
_REACH = 6  # in words, from "something" to what it is for


def is_superlative(word: str, lexicon: Lexicon) -> bool:
    is_formed = word.endswith("est") and any(map(lexicon.is_measure, _plain_forms(word, 3)))
    return is_formed or word in ("most", "least", "nearest", "farthest", "leftmost", "rightmost", "middle")


def is_comparative(word: str, lexicon: Lexicon) -> bool:
    return word.endswith("er") and any(map(lexicon.is_measure, _plain_forms(word, 2)))


def _plain_forms(word: str, ending: int) -> list[str]:
    """ "heavi-er", "larg-est", "thinn-er"."""
    stem = word[:-ending]
    return [stem, stem + "e", stem[:-1] + "y" if stem.endswith("i") else stem[:-1]] if len(stem) > 2 else []


def ranks_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "least heavy", "the largest of"."""
    first, second, third = (sentence.at(position + n) for n in range(3))
    lexicon = sentence.lexicon
    nth = next((n for n, words in enumerate(ORDINALS.items(), 1) if first in words), 0)
    if nth and sentence.at(position - 1) == "the" and second not in STOREYS and (second != "one" or third == "from"):
        yield Match("MODIFIER", Property("nth", amount=Amount(nth)), 1)
    elif first.startswith("non-") and lexicon.is_adjective(first[4:]) and not lexicon.is_adjective(first):
        yield Match("MODIFIER", Property(first[4:], negated=True), 1)
    elif first in ("most", "least") and lexicon.is_measure(second) and not lexicon.things.is_noun(second):
        yield Match("MODIFIER", Property(first, scale=second), 2)
    elif first == "most" and second.endswith("est") and lexicon.is_adjective(second):
        yield Match("MODIFIER", second, 2)
    elif (first, third) == ("the", "of") and (is_superlative(second, lexicon) or is_comparative(second, lexicon)):
        yield from [Match("QUANTIFIER", Quantifier("the", 1, (Property(second),)), 3)] * lexicon.is_adjective(second)


def comparisons_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "lighter than", "more pages than", "as heavy as"."""
    first, second, third = (sentence.at(position + n) for n in range(3))
    is_measure = sentence.lexicon.is_measure
    if second == "than" and first.endswith("er"):
        scale = next(filter(is_measure, _plain_forms(first, 2)), None)
        yield from [Match("COMPARED", Property("more than", scale=scale), 2)] if scale else []
    elif third == "than" and first in _MORE and is_measure(second):
        yield Match("COMPARED", Property(_MORE[first], scale=second), 3)
    elif (first, third) == ("as", "as") and is_measure(second):
        yield Match("COMPARED", Property("at least", scale=second), 3)


def extremes_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "the most pages", "the lightest weight"."""
    article = sentence.at(position) == "the"
    degree, scale = sentence.at(position + article), sentence.at(position + article + 1)
    counted = next(filter(sentence.lexicon.things.has, singulars(scale)), None)  # "the most lights"
    if counted and degree in ("most", "least", "fewest") and not sentence.lexicon.is_measure(scale):
        yield Match("EXTREME", Property(_MOST[degree], scale=counted), article + 2)
    elif sentence.lexicon.is_measure(scale):
        if degree in _MOST:
            yield Match("EXTREME", Property(_MOST[degree], scale=scale), article + 2)
        elif degree.endswith("est") and sentence.lexicon.is_adjective(degree):
            yield Match("EXTREME", Property(degree), article + 2)


def ages_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "everyone over 60"."""
    bound = {"over": "more than", "under": "less than"}.get(sentence.at(position))
    number = numeral_at(sentence, position + 1) if bound else None
    if bound and number and _closes_phrase(sentence, position + 1 + number.length):
        yield Match("PROPERTY", Property(bound, scale="age", amount=Amount(number.value)), 1 + number.length)


def uses_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "to drink", "for cutting", "I can write". Of a named thing, only as in "a pen to write with"."""
    words = sentence.said[position : position + 5]
    openings = (
        ["to", "keep", "me"],
        ["to", "keep", "him"],
        ["to", "keep", "her"],
        ["to", "keep"],
        ["to", "help", "me"],
        ["to", "help"],
        ["to"],
        ["that", "i", "can"],
        ["i", "can"],
        ["for"],
    )
    opening = next((each for each in openings if words[: len(each)] == each), None)
    if not opening:
        return
    length = len(opening) + 1
    said = sentence.at(position + length - 1)
    verb = next(filter(sentence.lexicon.is_use, without_ing(said) if opening == ["for"] else [said]), None)
    is_indefinite = not _INDEFINITES.isdisjoint(sentence.said[max(0, position - _REACH) : position])
    later = range(position + length, position + length + _REACH)
    is_stranded = any(sentence.at(i) in _STRANDED and _closes_phrase(sentence, i + 1) for i in later)
    if verb and (is_indefinite or is_stranded):
        if sentence.at(position + length) in _USE_PARTICLES:
            verb, length = f"{verb} {sentence.at(position + length)}", length + 1
        is_tool = opening == ["for"] or "help" in opening
        reflexive = sentence.at(position + length) in word_class("reflexive")
        end = position + length
        if sentence.at(end) in word_class("determiner") and _is_no_thing(sentence, end + 1):  # "to dry my hands"
            yield Match("USE", (verb, True), length + 2)
        yield Match("USE", (verb, is_tool or reflexive), length + reflexive)


def _is_no_thing(sentence: Sentence, position: int) -> bool:
    word, lexicon = sentence.at(position), sentence.lexicon
    is_here = any(map(lexicon.things.has, (word, *singulars(word), f"{word} {sentence.at(position + 1)}")))
    return word.isalpha() and not is_here and not lexicon.is_adjective(word)


def use_ends_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """The "up with" of "to clean it up with"."""
    particle = sentence.at(position) in _USE_PARTICLES
    if sentence.at(position + particle) in _STRANDED and _closes_phrase(sentence, position + particle + 1):
        yield Match("USE_END", " ".join(sentence.said[position : position + particle + 1]), particle + 1)
    if particle:
        yield Match("USE_END", sentence.at(position), 1)


def _closes_phrase(sentence: Sentence, position: int) -> bool:
    word = sentence.at(position)
    begins_noun = word in word_class("determiner") or word in word_class("object_pronoun")
    return not begins_noun and not sentence.lexicon.things.has(word)
