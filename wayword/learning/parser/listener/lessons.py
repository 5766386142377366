"""What the listener learns from: a text with its speech act and marks, or a text beside a reading of it.

Marks are written into the text: `[...]` is harmless, and `{...}` is a remark that matters.
"""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, replace

from wayword.grounding.listening.listener import HARMLESS, KEPT, REMARK
from wayword.grounding.neural.tokenizing import Word, words_of

_SPAN = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}")
_HARMLESS, _REMARK = re.compile(r"\[[^\[\]]*\]"), re.compile(r"\{[^{}]*\}")


@dataclass(frozen=True, slots=True)
class Lesson:
    text: str
    act: str | None = None
    is_marked: bool = False  # so that words outside the brackets are known to matter
    reading: str | None = None
    agrees: bool = False


def pair(text: str, reading: str, *, agrees: bool) -> Lesson:
    return Lesson(text, reading=tidied(reading), agrees=agrees)


def unmarked(text: str) -> str:
    return re.sub(r"[\[\]{}]", "", text)


def less_harmless(text: str) -> str:
    return tidied(unmarked(_HARMLESS.sub(" ", text)))


def less_remarks(text: str) -> str:
    return _REMARK.sub(" ", text)


def harmless_spans(text: str) -> list[re.Match[str]]:
    return list(_HARMLESS.finditer(text))


def tidied(text: str) -> str:
    """With no stray spaces, and no punctuation at either end."""
    return re.sub(r" (?=[,.;!?])", "", " ".join(text.lower().split())).strip(" ,.;:!?-")


def marked_words(text: str) -> tuple[list[Word], list[int]]:
    letters: list[int] = []
    position = 0
    for span in _SPAN.finditer(text):
        letters += [KEPT] * len(unmarked(text[position : span.start()]))
        letters += [HARMLESS if span[0][0] == "[" else REMARK] * len(unmarked(span[0]))
        position = span.end()
    letters += [KEPT] * len(text[position:])
    words = words_of(unmarked(text))
    return words, [letters[word.start] for word in words]


def as_typed(lesson: Lesson, chance: random.Random) -> Lesson:
    """People leave out punctuation and apostrophes, and speech recognisers write none."""
    text, style = lesson.text, chance.random()
    if style < 0.2 and lesson.act != "question":  # some questions differ from a statement only in their "?"
        text = re.sub(r"[,.;:!](?!\d)|\s-+\s", " ", text)
    if style < 0.08:
        text = text.replace("'", "")
    if style > 0.85:
        text = text[:-1] if text.endswith((".", "!")) else text + "." * text[-1:].isalnum()
    return replace(lesson, text=text)
