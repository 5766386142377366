"""A change as words and mentions of things. Networks never see a name, so a new name is as good as an old one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wayword.grammar.words.closed_classes import NUMBERS, ORDINALS
from wayword.routes.route_words import words_of

MENTION = "<thing>"
UNKNOWN = 1
_SPELT = {str(short): word for word, short in (NUMBERS | ORDINALS).items()}


class Token(NamedTuple):
    word: str
    things: tuple[int, ...] = ()  # those that a mention could mean


def tokens_of(text: str, names: Sequence[str]) -> list[Token]:
    """A mention is a name, its last words ("box"), or its first words before "one" ("red one")."""
    whole: dict[tuple[str, ...], tuple[int, ...]] = {}
    partial: dict[tuple[str, ...], tuple[int, ...]] = {}
    for thing, name in enumerate(names):
        parts = tuple(words_of(name))
        whole[parts] = (*whole.get(parts, ()), thing)
        for cut in range(1, len(parts)):
            for phrase in parts[cut:], (*parts[:cut], "one"):
                if phrase[0] not in _SPELT:
                    partial[phrase] = (*partial.get(phrase, ()), thing)
    phrases, words, tokens, position = partial | whole, words_of(text), [], 0
    longest = max(map(len, phrases))
    while position < len(words):
        spans = (tuple(words[position : position + length]) for length in range(longest, 0, -1))
        span = next((span for span in spans if span in phrases), None)
        tokens.append(Token(MENTION, phrases[span]) if span else Token(_SPELT.get(words[position], words[position])))
        position += len(span) if span else 1
    return tokens
