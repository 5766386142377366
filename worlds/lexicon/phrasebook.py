"""A lexicon's `taught` section: the words and sentences learned from a teacher's descriptions."""

from __future__ import annotations

import re
from typing import Any, Literal

import msgspec

from wayword.worlds.formats.faults import Fault

SLOT = re.compile(r"\?[a-z]\b")


class Phrasebook(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    """A word lists every meaning that it may still have. It is only followed where they all agree."""

    words: dict[str, list[str]] = {}
    sentences: dict[str, str] = {}  # "blick ?x po ?y": "put ?x in ?y"
    adjectives: list[Literal["before", "after"]] = []  # the sides of its noun on which one was heard
    unsure: list[str] = []  # heard, but not yet understood


def read_phrasebook(data: Any, section: str) -> Phrasebook:
    try:
        book = msgspec.convert(data, Phrasebook)
    except msgspec.ValidationError as error:
        raise Fault((section,), str(error)) from None
    for word, meanings in book.words.items():
        if not meanings or not all(meaning.strip() for meaning in meanings):
            raise Fault((section, "words", word), "expected one meaning or more")
    for said, meant in book.sentences.items():
        if sorted(slots := SLOT.findall(said)) != sorted(set(SLOT.findall(meant))) or len(slots) >= len(said.split()):
            raise Fault((section, "sentences", said), "expected a word or more, and the same slots on both sides")
    return book
