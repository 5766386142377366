"""A task and a change to it, in terms that every world has: things, jobs on them, and words that name things."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from wayword.grammar.words.closed_classes import NUMBERS, ORDINALS

MENTION = "<thing>"
MOST_MENTIONS = 7
_SPELT = {str(short): word for word, short in (NUMBERS | ORDINALS).items()}
_NEVER_FIRST = ("the", "of", "and", "in", "on", "to")  # though a name may hold them


class Thing(NamedTuple):
    kind: str
    traits: tuple[str, ...] = ()  # what the world says of it alone
    position: complex | None = None
    has_name: bool = True  # a cell or a point has none, so it can be meant without being mentioned


class Job(NamedTuple):
    verb: str
    args: tuple[str, ...]
    origin: int | None = None  # the job of the source that it comes from
    is_ban: bool = False


class Verb(NamedTuple):
    """Something that the world can be asked for."""

    fits: tuple[Collection[str], ...]  # the things that each argument may be
    phrases: tuple[tuple[str, ...], ...] = ()  # the world's words for it


class Token(NamedTuple):
    word: str
    things: tuple[str, ...] = ()  # those that a mention could mean


@dataclass(frozen=True)
class Situation:
    things: Mapping[str, Thing]
    jobs: tuple[Job, ...]
    verbs: Mapping[str, Verb]
    tokens: Sequence[Token]
    relations: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict)
    grain: float = 0.5  # the smallest distance that matters
    has_order: bool = True  # otherwise only where things end counts, and nothing can be forbidden

    @cached_property
    def mentions(self) -> list[tuple[str, ...]]:
        return [token.things for token in self.tokens if token.things][:MOST_MENTIONS]

    @cached_property
    def in_task(self) -> dict[str, None]:
        return dict.fromkeys(name for job in self.jobs for name in job.args)

    @cached_property
    def steps(self) -> list[int]:
        return [number for number, job in enumerate(self.jobs) if not job.is_ban]

    def end_of(self, name: str) -> complex | None:
        """Where the task leaves the thing."""
        places = [job.args[-1] for job in self.jobs if job.args[:-1] == (name,) and not job.is_ban]
        return self.things[places[-1] if places else name].position


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|[,?]", re.sub(r"['\u2019]s\b", "", text.casefold()))


class Names:
    """Finds the things that a text mentions. No network sees a name, so a new name is as good as an old one."""

    def __init__(self, called: Mapping[str, Iterable[str]]) -> None:
        """`called` gives the phrases that fit each thing, besides its name."""
        self._with_word: dict[str, dict[str, None]] = {}
        self._whole: dict[tuple[str, ...], list[str]] = {}
        for name, phrases in called.items():
            self._whole.setdefault(tuple(words_in(name)), []).append(name)
            for word in words_in(" ".join([name, *phrases])):
                self._with_word.setdefault(word, {})[name] = None

    def tokens(self, text: str) -> list[Token]:
        """A mention is the longest run of words that all fit one thing."""
        words, tokens, start = words_in(text), [], 0
        while start < len(words):
            word, end = words[start], start + 1
            can_begin = word.isalpha() and word not in _NEVER_FIRST and word not in NUMBERS
            meant = list(self._fitting(word)) if can_begin else []
            while end < len(words) and (fewer := [name for name in meant if name in self._fitting(words[end])]):
                meant, end = fewer, end + 1
            meant = self._whole.get(tuple(words[start:end]), meant)
            tokens.append(Token(MENTION, tuple(meant)) if meant else Token(_SPELT.get(word, word)))
            start = end
        return tokens

    def _fitting(self, word: str) -> Collection[str]:
        singular = word.removesuffix("s") if len(word) > 3 else word
        return self._with_word.get(word) or self._with_word.get(singular, ())
