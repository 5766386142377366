"""The nouns that could begin at a word: names, kinds, storeys, and names by number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from wayword.grammar.lattice import Match
from wayword.grammar.scanning.numbers import TENS, numeral_at
from wayword.grammar.scanning.sentence import ARTICLES, Sentence
from wayword.grammar.trees.phrases import Storey
from wayword.grammar.words.closed_classes import ENGLISH_WORDS, NUMBERS, ORDINALS, Head
from wayword.logic.instructions import Description, Property, Several
from wayword.worlds.lexicon.object_words import STOREYS
from wayword.worlds.lexicon.spelling import singulars

_SPOKEN = NUMBERS | TENS | {"oh": 0, "zero": 0}
_RANGES = ("through", "thru")
_LONGEST_RANGE = 100

closed_words = cache(ENGLISH_WORDS.words)


def nouns_at(sentence: Sentence, position: int, length: int) -> Iterator[Match]:
    """Of just this length."""
    lexicon, things = sentence.lexicon, sentence.lexicon.things
    said, written = sentence.said[position : position + length], sentence.written(position, position + length)
    if length > 1 and said[0] in ARTICLES and not things.spells(written):
        return
    is_noun = things.is_noun(written)
    if length > 1 and not is_noun and (respelt := _respelt(sentence, position, said, written)) != written:
        written, is_noun = respelt, things.is_noun(respelt)
    heads = [Head(written)] if is_noun else []
    heads += [Head(noun, plural=True) for noun in singulars(written) if things.is_common_noun(noun)][:1]
    if len(heads) > 1 and not things.has(written) and things.has(heads[1].noun):
        heads.reverse()
    modifies = bool(heads) and (_can_modify(sentence, written) or things.is_a(written, sentence.at(position + length)))
    if modifies and not heads[0].plural and not lexicon.is_adjective(written):
        yield Match("COMPOUND", written, length)
    for head in heads:
        yield Match("HEAD", head, length)
    if written[-1] in "sS" and not things.has(written) and things.is_person(written[:-1]):  # "toms mug"
        yield Match("OWNER", Description(written[:-1], "name"), length)


def _respelt(sentence: Sentence, position: int, said: list[str], written: str) -> str:
    """The phrase as the world has it, if it is said in another way."""
    things = sentence.lexicon.things
    if said[0] in ORDINALS or any(word.partition("-")[0] in _SPOKEN or word == "number" for word in said[1:]):
        written = _in_digits(sentence, position, said)
    if len(said) == 2 and not set(said).isdisjoint(STOREYS) and not things.is_noun(written):
        written = next(filter(things.has, _renumbered(*written.lower().split()[:2])), written)
    if len(said) == 3 and said[1] == "of" and not things.has(written):  # "bottle of water", for a water bottle
        turned = f"{said[2]} {said[0]}"
        written = turned if any(map(things.has, [turned, *singulars(turned)])) else written
    if len(said) == 2 and (short := things.abbreviated(*said)) and not _is_other_word(sentence, said[0]):
        written = written if things.is_noun(written) else short
    return written


def _is_other_word(sentence: Sentence, word: str) -> bool:
    lexicon = sentence.lexicon
    is_closed = any(ENGLISH_WORDS.phrases_at([word], 0))
    return is_closed or word in lexicon.verbs or lexicon.is_adjective(word)


def _can_modify(sentence: Sentence, noun: str) -> bool:
    """ "the kitchen table" and "the room 4 door", but not "Anna soup" or "mug1 table2"."""
    things = sentence.lexicon.things
    if things.is_person(noun):
        return False
    return " " in noun or things.is_common_noun(noun) or things.is_room(noun)


def _in_digits(sentence: Sentence, position: int, said: list[str]) -> str:
    """ "room one oh one", "room number 101" and "room a hundred and one" are "room 101"."""
    for start in range(1, len(said)):
        number = numeral_at(sentence, position + start)
        if number and start + number.length == len(said) and said[start - 1] not in _SPOKEN:
            return f"{' '.join(said[: start - (start > 1 and said[start - 1] == 'number')])} {number.value:g}"
    parts = [part for word in said for part in (word.split("-") if word.partition("-")[0] in TENS else [word])]
    written = " ".join(str(_SPOKEN.get(word, ORDINALS.get(word, word))) for word in parts)
    return re.sub(r"(?<=\d) (?=\d)", "", re.sub(r"(?<=\b[2-9])0 (?=[1-9]\b)", "", written))


def _renumbered(first: str, second: str = "") -> Iterator[str]:
    """ "floor 2", "2nd floor" and "second floor" are one place."""
    second = str(NUMBERS.get(second, second))
    for number, (word, short) in enumerate(ORDINALS.items(), 1):
        if noun := second if first in (word, short) else first if second == str(number) else "":
            yield from (f"{word} {noun}", f"{short} {noun}", f"{noun} {number}") if noun in STOREYS else ()


def storeys_at(sentence: Sentence, position: int, length: int) -> Iterator[Match]:
    """ "the second floor", "floor 2", "upstairs", where rooms have such an attribute."""
    said = sentence.said[position : position + length]
    has_article = said[0] in ("the", "my", "our")
    words = said[has_article:]
    if not 0 < len(words) < 3:
        return
    spellings = (" ".join(words), *_renumbered(*words))
    if quality := next(filter(None, map(sentence.lexicon.things.storey, spellings)), None):
        rooms = Storey("room", "a", (Property(quality),))
        is_adverb = said[0].endswith("stairs")
        if not has_article:
            yield Match("MODIFIER", quality, length)
        if is_adverb or (not has_article and sentence.pauses_at(position + length)):
            yield Match("PLACE", rooms, length)
        if is_adverb or not sentence.lexicon.things.is_common_noun(_singular(sentence.at(position + length))):
            yield Match("REFERENCE", rooms, length)


def _singular(word: str) -> str:
    return next(iter(singulars(word)), word)


def numbered_lists_at(sentence: Sentence, position: int) -> Iterator[Match]:
    """ "plugs 1 and 3", "room 4, 5 or 6", "beds 1 to 4". Longest first."""
    start = position + (sentence.at(position) == "the")
    is_range = sentence.at(start + 1) in _RANGES and sentence.at(start - 1).isalpha()
    for first in range(start + (not is_range), start + 3):
        if not (label := _label(sentence, first)):
            continue
        said = " ".join(sentence.said[start:first]) or "rooms"  # "101 through 103"
        nouns = (noun for noun in (*singulars(said), said) if sentence.lexicon.things.has(f"{noun} {label[0]}"))
        if noun := next(nouns, None):
            lists = _lists(sentence, first + label[1], [label[0]], is_plural=noun != said)
            for labels, either, end in reversed(list(lists)):
                names = tuple(Description(f"{noun} {each}", "name") for each in labels)
                yield Match("REFERENCE", Several(names, either), end - position)


def _label(sentence: Sentence, position: int) -> tuple[str, int] | None:
    word = sentence.at(position)
    if word[:1].isdecimal() or (len(word) == 1 and word.isalpha() and not sentence.at(position + 1)[1:2].isalpha()):
        return word, 1
    if len(word) == 1 and word.isalpha() and (word != "a" or sentence.at(position + 1) in ("and", "or", "to")):
        return word, 1
    number = numeral_at(sentence, position)
    return (f"{number.value:g}", number.length) if number else None


def _lists(
    sentence: Sentence, end: int, labels: list[str], *, is_plural: bool
) -> Iterator[tuple[list[str], bool, int]]:
    while True:
        comma = sentence.at(end) == ","
        joint = sentence.at(end + comma) if sentence.at(end + comma) in ("and", "or", "to", *_RANGES) else ""
        label = _label(sentence, end + comma + bool(joint))
        if not label or label[0] == "i":
            return
        # A list of numbers goes up, so the "one" of "on table 1 and one on table 2" is a thing.
        if sentence.at(end + comma + bool(joint)) == "one" and joint != "or":
            return
        end += comma + bool(joint) + label[1]
        if joint not in ("to", *_RANGES):
            labels = [*labels, label[0]]
        elif is_plural and (labels[-1] + label[0]).isdecimal() and len(labels[-1] + label[0]) < 12:
            between = range(int(labels[-1]) + 1, int(label[0]) + 1)
            if not 0 < len(between) <= _LONGEST_RANGE:
                return
            labels = [*labels, *map(str, between)]
        else:
            return
        if joint or is_plural:
            yield labels, joint == "or", end
