"""Directions as sentences of words, and the words that a model knows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from wayword.logic.errors import InputError
from wayword.routes.maps.route_map import Path, RouteMap

LONGEST_TEXT = 2000  # characters
PAD, UNKNOWN, OPENING, FURTHER, END = SPECIAL = ("<pad>", "<unknown>", "<opening>", "<further>", "<end>")
Sentence: TypeAlias = tuple[str, ...]  # between its two markers, which can take steps that no word asks for
Text: TypeAlias = tuple[Sentence, ...]
Phrase: TypeAlias = tuple[int, int, int]  # of words' numbers


@dataclass(frozen=True, slots=True)
class Pair:
    """A text and the path that it describes. `opening` is false for a text that carries on from an earlier one."""

    map: RouteMap
    text: str
    path: Path
    opening: bool = True

    @property
    def sentences(self) -> Text:
        return split(self.text, opening=self.opening)


def checked_length(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
    return text


def written(text: Text) -> str:
    return " ".join(" ".join(sentence[1:-1]).replace(" ,", ",").capitalize() + "." for sentence in text)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|,", text.casefold())


def split(text: str, *, opening: bool = True) -> Text:
    """A text without a word still has one, empty, sentence."""
    found = [words for part in re.split(r"[.!?]+(?!\w)", text) if (words := words_of(part))] or [[]]
    return tuple((OPENING if opening and not number else FURTHER, *words, END) for number, words in enumerate(found))


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def numbers(self, words: Iterable[str]) -> list[int]:
        return [self._numbers.get(word, SPECIAL.index(UNKNOWN)) for word in words]


def phrases_of(pairs: Iterable[Pair], words: Sequence[str]) -> list[Phrase]:
    """Every three words in a row, of the sentences that have only these words. Two pads stand for the start."""
    vocabulary, found = Vocabulary(words), set[Phrase]()
    for sentence in (sentence for pair in pairs for sentence in pair.sentences):
        if all(word in vocabulary for word in sentence) and len(sentence) > 2:
            numbers = vocabulary.numbers([PAD, PAD, *sentence[1:]])
            found.update(zip(numbers, numbers[1:], numbers[2:], strict=False))
    return sorted(found)


def common_words(pairs: Iterable[Pair], least: int = 2) -> list[str]:
    """Words seen once are left out, so that training meets unknown words too."""
    counts = Counter(word for pair in pairs for word in words_of(pair.text))
    return [*SPECIAL, *sorted(word for word, count in counts.items() if count >= least)]
