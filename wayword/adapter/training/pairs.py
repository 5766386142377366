"""Reads a user's pairs: an instruction, a change, and the instruction that it should then be."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import msgspec

from wayword.adapter.situation import words_in
from wayword.adapter.training.generating import Pair
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.draft import Draft, draft_of
from wayword.grounding.edit.meanings import Meanings
from wayword.learning.records import decoded, records
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.planning import parse
from wayword.routes.route_words import checked_length
from wayword.worlds.world import World


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    source: str = msgspec.field(name="from")
    change: str
    to: str


def read_pairs(source: str | os.PathLike[str] | Iterable[Mapping[str, Any]], world: World) -> list[Pair]:
    """From a JSON Lines file, or the same objects in memory. Repeats are left out."""
    reader, pairs = Meanings(world, Deadline()), {}

    @cache
    def draft(text: str) -> Draft:
        try:
            return draft_of(parse(text, world), reader)
        except NotUnderstood as failure:
            raise InputError(f"{text[:80]!r}: {failure}") from None

    for place, given in records(source):
        try:
            record = decoded(given, _Record)
            if not words_in(checked_length(record.change)):
                raise InputError("the change has no words")
            pairs[record.source, record.change, record.to] = Pair(draft(record.source), record.change, draft(record.to))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return list(pairs.values())
