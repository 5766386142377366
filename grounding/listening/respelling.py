"""Mends slips of typing and missing apostrophes, towards the world's own words first."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wayword.grounding.neural.tokenizing import split
from wayword.worlds.house.catalogue import ENTRIES
from wayword.worlds.lexicon.spelling import key_of, name_parts, plural, singulars
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_ANY_SLIP, _TWO_SLIPS = 6, 8  # letters that a word must have for these to be mended; shorter ones are too alike
_ROBOTS = ("drone", "rover", "quadcopter", "agent")


@cache
def _dictionary() -> str:
    """Searching the text takes less time than making a set of it would."""
    return Path(__file__).with_name("english.txt").read_text("utf-8")


def is_english(word: str) -> bool:
    return f"\n{word}\n" in _dictionary()


class Respeller:
    def __init__(self, world: World, usual_words: Sequence[str]) -> None:
        self._lexicon, self._usual = lexicon_of(world), usual_words
        if "words" not in world.shared:
            world.shared["words"] = _words_of(world), _owners(world)
        self._own, self._owners = world.shared["words"]

    def mendings(self, text: str) -> list[str]:
        """What the word may be a slip for: nothing, one word, or several that are equally likely."""
        if text.endswith("s") and text[:-1] in self._owners and text not in self._owners:
            return [f"{text[:-1]}'s"]
        if text in _ROBOTS and not self._lexicon.things.has(text):
            return ["robot"]
        return [] if len(text) < 3 or self.is_word(text) else self.spelt_like(text)

    def spelt_like(self, text: str) -> list[str]:
        """The other words that it is nearest to, whether or not it is a word itself."""
        known = dict.fromkeys([*self._own, *self._lexicon.verbs.phrases.values(), *self._usual])
        limit = 2 if len(text) >= _TWO_SLIPS else 1
        near = process.extract(text, list(known), scorer=OSA.distance, score_cutoff=limit, limit=None)
        ranks = {word: self._rank(text, word) for word, _, _ in near if word != text and _is_slip(text, word)}
        best = [word for word, rank in ranks.items() if rank == min(ranks.values())]
        return best if best and self._is_known(best[0]) else best[:1]

    def _rank(self, text: str, word: str) -> tuple[int, ...]:
        # Letters out of order are the commonest slip, and the least likely to be another word.
        return sorted(word) != sorted(text), OSA.distance(word, text), word not in self._own, not self._is_known(word)

    def _is_known(self, word: str) -> bool:
        lexicon = self._lexicon
        return word in self._own or lexicon.is_adjective(word) or key_of(word) in lexicon.verbs

    def is_word(self, text: str) -> bool:
        return (
            not text.isalpha()
            or text in self._usual
            or len(split(text)) > 1  # "dont"
            or is_english(text)
            or any(self._is_known(stem) or self._lexicon.things.is_noun(stem) for stem in (text, *singulars(text)))
        )


def _is_slip(text: str, word: str) -> bool:
    """In a short word, letters swapped, left out or doubled. In none, a prefix: "unfreeze" is no slip for "freeze"."""
    if len(text) < _ANY_SLIP:
        return text[0] == word[0] and (len(word) > len(text) or set(word) == set(text))
    return text[0] == word[0] or (len(text) == len(word) and OSA.distance(text, word) == 1)


def _words_of(world: World) -> list[str]:
    things, entities = lexicon_of(world).things, world.entities.values()
    phrases = {name.rstrip("0123456789") for name in world.entities} | set(
        map(things.label, world.entities or world.objects)
    )
    phrases |= {phrase for entity in entities for phrase in entity.aka}
    phrases |= {value for entity in entities for value in entity.attributes.values() if isinstance(value, str)}
    words = sorted({word for phrase in phrases for word in name_parts(phrase) if word.isalpha()})
    return [*words, *map(plural, words)]


def _owners(world: World) -> frozenset[str]:
    people = list(filter(world.is_person, world.entities))
    people += [other for name in people for other in world.entities[name].aka]
    people += [str(entity.attributes["owner"]) for entity in world.entities.values() if "owner" in entity.attributes]
    return frozenset(word for name in set(people) for word in name_parts(name)[-1:] if not _is_a_thing(word))


def _is_a_thing(word: str) -> bool:
    return word in ENTRIES and "person" not in ENTRIES[word].traits
