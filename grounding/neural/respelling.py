"""Mends slips of typing and missing apostrophes, towards the world's own words first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wayword.grounding.neural.onnx_model import Model
from wayword.grounding.neural.tokenizing import Word
from wayword.worlds.house.catalogue import ENTRIES
from wayword.worlds.lexicon.spelling import key_of, name_parts, plural, singulars, without_ed, without_ing
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_ANY_SLIP, _TWO_SLIPS = 6, 8  # letters that a word must have for these to be mended; shorter ones are too alike

_ROBOTS = ("drone", "rover", "quadcopter", "agent")


class Respeller:
    def __init__(self, world: World, model: Model) -> None:
        self._lexicon, self._vocabulary = lexicon_of(world), model.pieces.numbers
        self._usual = model.details.usual_words
        if "words" not in world.shared:
            world.shared["words"] = _words_of(world), _owners(world)
        self._own, self._owners = world.shared["words"]

    def respelt(self, words: Sequence[Word]) -> Iterator[Word]:
        for word in words:
            text = word.text
            if text.endswith("s") and text[:-1] in self._owners and text not in self._owners:
                yield word._replace(text=text[:-1], end=word.end - 1)
                yield Word("'s", word.end - 1, word.end)
            elif text in _ROBOTS and not self._lexicon.things.has(text):
                yield word._replace(text="robot")
            elif len(text) > 2 and text.isalpha() and not self._is_word(text):
                yield word._replace(text=_nearest(text, self._own) or _nearest(text, self._usual) or text)
            else:
                yield word

    def _is_word(self, text: str) -> bool:
        lexicon = self._lexicon
        stems = [text, *singulars(text), *without_ing(text), *without_ed(text)]
        return (
            text in self._own
            or text in self._usual
            or any(stem in self._vocabulary and len(stem) > 3 for stem in stems[1:])
            or text in self._vocabulary
            or any(lexicon.things.is_noun(s) or lexicon.is_adjective(s) or key_of(s) in lexicon.verbs for s in stems)
        )


def _nearest(text: str, known: Sequence[str]) -> str | None:
    limit = 2 if len(text) >= _TWO_SLIPS else 1
    near = process.extract(text, known, scorer=OSA.distance, score_cutoff=limit, limit=None)
    likely = [word for word, _, _ in near if len(text) >= _ANY_SLIP or _is_slip(text, word)]
    # Letters out of order are the commonest slip, and the least likely to be another word.
    return min(likely, key=lambda word: (sorted(word) != sorted(text), OSA.distance(word, text)), default=None)


def _is_slip(text: str, word: str) -> bool:
    """Letters swapped, left out or doubled."""
    return text[0] == word[0] and (len(word) > len(text) or set(word) == set(text))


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
