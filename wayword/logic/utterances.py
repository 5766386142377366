"""Utterances: what a speaker does with a stretch of words. A text is a sequence of them.

Wherever a clause is held, it may be `Unsettled`: readings for the world to choose among.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from wayword.logic.edits import Edit, PutBack, Target
from wayword.logic.instructions import Clause, Reference


class Span(NamedTuple):
    """Characters of the text: `text[start:end]`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Order:
    """Sentences that share one job are one order. Whom it addresses is an `Assigned` in its clause."""

    clause: Clause
    urgent: bool = False


@dataclass(frozen=True, slots=True)
class Rule:
    """ "from now on, ...", or a "never ..." or "always ..." with no job beside it."""

    clause: Clause


@dataclass(frozen=True, slots=True)
class Change:
    edits: tuple[Edit | PutBack, ...]


@dataclass(frozen=True, slots=True)
class WorldQuestion:
    """The clause is an `Inquiry`, or `Unsettled` ones."""

    clause: Clause


@dataclass(frozen=True, slots=True)
class WorkQuestion:
    """ "did" is "did you deliver it?", "done" is "what have you done?" and "asked" is "what did Ann ask for?"."""

    kind: (
        Literal["doing", "next", "jobs", "going", "did", "done", "which done", "finished", "asked", "why", "how long"]
        | Literal["rules", "battery", "time", "help"]
    )
    job: Clause | None = None  # what it is about; a bare phrase is a `Do` with no verb


@dataclass(frozen=True, slots=True)
class Answer:
    agrees: bool


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun phrase alone: "the red one", "now the bread". If it `asks`: "and the apple?", "what about the fan?"."""

    readings: tuple[Reference, ...]
    asks: bool = False
    adds: bool = False  # "now the bread", "the bread too", "do the same with the bread"


@dataclass(frozen=True, slots=True)
class Report:
    """How things are: a `Be`, or several `Together`. What cannot be used has the property OUT_OF_ORDER."""

    fact: Clause


@dataclass(frozen=True, slots=True)
class Introduction:
    """ "this is Maria"."""

    speaker: Reference


@dataclass(frozen=True, slots=True)
class Signal:
    """With no `job`, it is about the job in hand. "repeat" is "another one", and "hurry" makes a job urgent."""

    word: Literal["stop", "resume", "cancel", "cancel both", "cancel all", "undo", "retry", "repeat", "hurry"]
    job: Target | None = None


@dataclass(frozen=True, slots=True)
class SmallTalk:
    """Nothing to do. "no request" is a deed that is only spoken of: "should I ...?", "remind me to ..."."""

    kind: Literal["greeting", "thanks", "patience", "farewell", "no request"]


Utterance: TypeAlias = (
    Order | Rule | Change | WorldQuestion | WorkQuestion | Answer | Phrase | Report | Introduction | Signal | SmallTalk
)
OUT_OF_ORDER = "out of order"


class Parse(NamedTuple):
    """One reading of a whole text."""

    utterances: tuple[Utterance, ...]
    passed_over: tuple[Span, ...] = ()  # fillers, courtesies and words that the speaker took back
