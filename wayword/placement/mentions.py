"""Links the words of a sentence to the things on a table, so that what is learned of one thing holds of all."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from wayword.grammar.words.closed_classes import NUMBERS
from wayword.grounding.listening.respelling import is_english
from wayword.logic.errors import InputError
from wayword.placement.symmetry import DIRECTION_WORDS
from wayword.worlds.lexicon.spelling import key_of, name_parts

THING = "<thing>"
MOST_CHARACTERS = 1000
LONGEST_NAME = 5  # in words
_WORD = re.compile(r"\d*\.\d+|\d+/\d+|\d+|n['\u2019]t\b|[^\W\d_]+?(?=n['\u2019]t\b)|[^\W\d_]+|[.,;:?%]")
_MEASURE = re.compile(
    r"(?:(?:block|box|cube|tile|s|full|whole|more|empty|open|blank|intervening) )*"
    r"(?:(?:space|spot|row|column|length|width|height|unit|square|slot|cell|position)s?"
    r"|places|cm|mm|inch|inches|%)(?: |$)"
    r"|and (?:(?:a|one) (?:half|quarter|third)|\d+/\d+)|\d+/\d+"
)
_LABELS = frozenset({"block", "box", "cube", "number", "tile", "piece"})
_LINKING_WORDS = frozenset({"the", "a", "an", "of", "and", "to", "in", "on", "with", "for", "s", "it", "my"})


@dataclass(frozen=True, slots=True)
class Sentence:
    """Each name has become the word THING. `things` has, for each word, the thing that it names, or None."""

    words: tuple[str, ...]
    things: tuple[str | None, ...]
    respelt: tuple[tuple[str, str], ...] = ()  # what was written, and the thing that it was taken for
    strays: tuple[str, ...] = ()  # words that seem to name a thing, but fit none or several

    @property
    def named(self) -> list[str]:
        return list(dict.fromkeys(thing for thing in self.things if thing is not None))


class Names:
    """A thing is known by each of its phrases, and by any word of one, as long as that fits no other thing."""

    def __init__(self, phrases: Mapping[str, Iterable[str]]) -> None:
        parts = {thing: [name_parts(phrase) for phrase in (thing, *others)] for thing, others in phrases.items()}
        keys = {
            thing: {key_of(" ".join(words)) for words in listed}
            | {key_of(word) for words in listed for word in words if word not in _LINKING_WORDS | DIRECTION_WORDS}
            for thing, listed in parts.items()
        }
        bearers = Counter(key for own in keys.values() for key in own)
        self._things = {key: thing for thing, own in keys.items() for key in sorted(own) if bearers[key] == 1}
        # A thing's own name outranks a mere word of another's: "plate" beside "small plate".
        whole = Counter(key for listed in parts.values() for key in {key_of(" ".join(words)) for words in listed})
        self._things |= {key_of(thing): thing for thing in phrases if whole[key_of(thing)] == 1}
        self._shared = {key for key, count in bearers.items() if count > 1}
        self._spellable = [key for key in self._things if key.isalpha() and len(key) > 3]

    def link(self, text: str) -> Sentence:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"the text has {len(text):,} characters, and the most is {MOST_CHARACTERS:,}")
        said = _WORD.findall(text.lower())
        plain = [str(NUMBERS.get(word, word)).replace("\u2019", "'") for word in said]
        words: list[str] = []
        things: list[str | None] = []
        respelt, strays = [], {}
        start = 0
        while start < len(said):
            thing, length = self._longest_name(said, plain, start)
            if thing is None and (thing := self._misspelt(said[start])):
                respelt.append((said[start], thing))
            if thing is None and self._is_stray(said, plain, start):
                strays[len(words)] = said[start]
            if thing is None or things[-1:] != [thing]:
                words.append(THING if thing else plain[start])
                things.append(thing)
            start += length
        # A shared noun beside a name is part of that name: "the bmw block".
        alone = [
            word for at, word in strays.items() if words[at].isdigit() or THING not in words[max(at - 1, 0) : at + 2]
        ]
        return Sentence(tuple(words), tuple(things), tuple(respelt), tuple(alone))

    def _longest_name(self, said: Sequence[str], plain: Sequence[str], start: int) -> tuple[str | None, int]:
        for end in range(min(start + LONGEST_NAME, len(said)), start, -1):
            if not (plain[start].isalnum() and plain[end - 1].isalnum()) or _is_count(said, plain, end - 1):
                continue
            for words in said, plain:
                if thing := self._things.get(key_of(" ".join(words[start:end]))):
                    return thing, end - start
        return None, 1

    def _misspelt(self, word: str) -> str | None:
        things = {self._things[key] for key in mendings(word, self._spellable)}
        return things.pop() if len(things) == 1 else None

    def _is_stray(self, said: Sequence[str], plain: Sequence[str], place: int) -> bool:
        if plain[place].isdigit():
            return not _is_count(said, plain, place)
        return plain[place] in self._shared and not _MEASURE.match(" ".join(said[place : place + 5]))


def mendings(word: str, known: Sequence[str]) -> list[str]:
    """What the word may be a slip for, the closest first. A real English word is no slip."""
    if len(word) < 4 or not word.isalpha():
        return []
    close = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 if len(word) < 7 else 2)
    return [meant for meant, _, _ in close] if close and not is_english(word) else []


def _is_count(said: Sequence[str], plain: Sequence[str], place: int) -> bool:
    """Whether a number tells how far, and not which: "2 spaces", or the "one" of "move block 5 one to the left"."""
    if not plain[place].isdigit():
        return False
    if _MEASURE.match(" ".join(said[place + 1 : place + 6])):
        return True
    if said[place] not in NUMBERS:
        return False
    before = said[max(place - 2, 0) : place]
    is_labelled = _LABELS.intersection(before[-1:]) and not before[0].isdigit()
    return not is_labelled and (said[place] == "one" or any(word.isdigit() for word in said))
