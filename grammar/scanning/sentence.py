"""Splits a text into words, less its hesitations and with its hasty spellings mended."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from wayword.grammar.compiled import word_class
from wayword.grammar.words.closed_classes import CLOSED
from wayword.logic.utterances import Span
from wayword.worlds.lexicon.vocabulary import Lexicon

ARTICLES = ("the", "a", "an")
STOPS = (".", "!", "?", ";")
PAUSES = (",", "-", ":")

_WORD = re.compile(
    r"""(?P<face>(?<!\S)[:;]-?[)(DP](?!\S))
    | \w+n't\b | o'clock | (?<![^\s\d])[ap]\.m\b(?:\.(?=\ [a-z]))? | \d{1,2}:\d\d(?:[ap]m)?\b | \bw/(?!\S) | \.{3,}
    | (?<=\w)'(?:s|ve|re|d|m|ll)\b | \w+(?:[-|/.]\d\w*|[-|/]\w+)* | [^\s"\u201c\u201d`]""",
    re.IGNORECASE | re.VERBOSE,
)
_BRACKETS = ("(", ")")
_AS_COMMAS = (*_BRACKETS, "\u2013", "\u2014")
_TRAILING_OFF = ("...", "\u2026")


class Word(NamedTuple):
    text: str  # in lower case
    start: int
    end: int


class Sentence:
    """`text` has blanks for the words that are `passed_over`; `typed` is as it was given."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.typed = self.text = text.replace("\u2019", "'")
        self.lexicon = lexicon
        self.passed_over: list[Span] = []
        self.is_polite = False
        self._loose: set[int] = set()  # where the commas begin that may only mark a hesitation
        self.words = list(self._with_its_mended(self._tidied(self._unrepeated(list(self._split())))))
        self.said = [word.text for word in self.words]

    def at(self, position: int) -> str:
        return self.said[position] if 0 <= position < len(self.said) else ""

    def written(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def span(self, start: int, end: int) -> Span:
        return Span(self.words[start].start, self.words[end - 1].end)

    def ends_at(self, position: int) -> bool:
        return self.at(position) in ("", *STOPS)

    def pauses_at(self, position: int) -> bool:
        return self.ends_at(position) or self.at(position) in PAUSES

    def is_loose_comma(self, position: int) -> bool:
        return self.at(position) == "," and self.words[position].start in self._loose

    def class_at(self, name: str, position: int) -> int:
        """The length of the longest phrase of a word class that begins here; 0 if there is none."""
        phrases = _by_first_word(name).get(self.at(position), ())
        return max((len(each) for each in phrases if self.said[position : position + len(each)] == each), default=0)

    def _split(self) -> Iterator[Word]:
        before, last = "", None
        dropped = False
        for found in _WORD.finditer(self.typed):
            text, (start, end) = found[0].lower(), found.span()
            if found["face"] or self._is_dropped(text, before):
                self._pass_over(start, end)
                self.is_polite = self.is_polite or text.startswith("p")
                self._loose.update([last.start] if last else [])
                dropped = True
                continue
            if text == "." and before in word_class("title") and self.typed[end:].strip():
                continue
            is_hesitation = text in _TRAILING_OFF or set(text) == {"."} != {text}
            if dropped or is_hesitation:
                self._loose.add(start)
            plain = "," if text in _AS_COMMAS or is_hesitation else self._spelling(text, before, start)
            for each in plain.split():
                yield (last := Word(each, start, end))
            before, dropped = text, False

    def _is_dropped(self, word: str, before: str) -> bool:
        is_emoji = len(word) == 1 and unicodedata.category(word) in ("So", "Mn", "Sk") and word > "\u2000"
        is_filler = word in word_class("hesitation") or word in word_class("please")
        return is_emoji or (is_filler and not self._is_name(word, before))

    def _spelling(self, word: str, before: str, start: int) -> str:
        if word[1:3] == ".m":
            return word[0] + "m"
        is_glued = not word.isalpha() and not self.typed[start - 1 : start].isspace()
        if word not in CLOSED["SPELLING"] or is_glued or self._is_name(word, before):
            return word
        return CLOSED["SPELLING"][word]

    def _is_name(self, word: str, before: str) -> bool:
        things = self.lexicon.things
        return word.isalpha() and (things.has(word) or things.has(f"{before} {word}") or word in self.lexicon.verbs)

    def _pass_over(self, start: int, end: int) -> None:
        self.passed_over.append(Span(start, end))
        self.text = self.text[:start] + " " * (end - start) + self.text[end:]

    def _unrepeated(self, words: list[Word]) -> list[Word]:
        """ "the the mug", "in the in the sink"."""
        kept: list[Word] = []
        for word in words:
            kept.append(word)
            for size in (1, 2) if word.text in ("the", "my") else ():
                if [each.text for each in kept[-size:]] == [each.text for each in kept[-2 * size : -size]]:
                    self._pass_over(kept[-2 * size].start, kept[-size - 1].end)
                    del kept[-2 * size : -size]
                    break
        return kept

    def _tidied(self, words: list[Word]) -> list[Word]:
        """One mark for each run of punctuation, and none at the start. Brackets stay, as a name may have them."""

        def is_mark(word: Word) -> bool:
            return word.text in (*STOPS, *PAUSES) and self.typed[word.start] not in _BRACKETS

        kept: list[Word] = []
        for are_marks, group in groupby(words, is_mark):
            run = list(group)
            if not are_marks:
                kept += run
            elif kept:
                kept.append(min(run, key=lambda word: (word.text != "?", word.text not in STOPS)))
        if kept and kept[-1].text in PAUSES:
            kept[-1] = kept[-1]._replace(text=".")
        return kept

    def _with_its_mended(self, words: list[Word]) -> Iterator[Word]:
        """ "its" is "it's" where no noun could follow."""
        for index, word in enumerate(words):
            after = [each.text for each in words[index + 1 : index + 3]] if word.text == "its" else []
            is_predicate = bool(after) and self.lexicon.is_adjective(after[0]) and "".join(after[1:]) in ",.!?;"
            if is_predicate or (after and after[0] in (*ARTICLES, *CLOSED["PREPOSITION"], "not", "time", "still")):
                yield from (word._replace(text="it"), word._replace(text="'s"))
            else:
                yield word


@cache
def _by_first_word(name: str) -> dict[str, list[list[str]]]:
    phrases = defaultdict(list)
    for phrase in word_class(name):
        phrases[phrase.split()[0]].append(phrase.split())
    return dict(phrases)
