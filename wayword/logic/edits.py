"""Edits: what a change to an instruction says, before it is matched to any instruction.

A phrase with no verb ("the red one", "to Tom") is a `Do` whose verb is empty.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Literal, TypeAlias

from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Amount,
    Clause,
    ClockTime,
    Description,
    Do,
    Duration,
    Either,
    InOrder,
    Reference,
    Role,
    Together,
    Unsettled,
)


@dataclass(frozen=True, slots=True)
class Numbered:
    """Steps by their place in the instruction: 1 is the first, -1 the last. With no positions, every step."""

    positions: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Aspect:
    """A part of the instruction named by what it is: "the destination", "that restriction"."""

    word: (
        Literal["that", "object", "destination", "order", "route", "restriction", "restrictions", "condition", "count"]
        | Literal["time", "wait", "message", "check", "battery limit"]
    )


Target: TypeAlias = Numbered | Aspect | Clause
Quantity: TypeAlias = ClockTime | Duration | Amount
# Whether there is an instruction that a text may change. With "only", the text can be no new order.
Changing: TypeAlias = bool | Literal["only"]
TIMES = "times"  # the unit of "twice"


@dataclass(frozen=True, slots=True)
class Place:
    """Where a step goes. With no target: before or after everything. "at" is for "as the second step"."""

    side: Literal["before", "after", "between", "at"]
    target: Target | None = None


@dataclass(frozen=True, slots=True)
class Replace:
    """`hint` is what the words suggest a bare phrase is: "do that with x" the object, "use x" perhaps a tool.

    With the hint "job", a verb such as "take" is a step of its own, and borrows no destination. With "goes", the
    step must be one that places a single thing: "the first one goes to Tom". "instead" is that word alone, "wish"
    an "I want" that could also be a new order, and "contrast" a "no" or a "but".
    """

    new: Clause
    old: Target | None = None
    hint: Literal["", "object", "use", "job", "goes", "instead", "wish", "contrast"] = ""
    is_likewise: bool = False  # "the same in the hall", which in a conversation may be a further job


@dataclass(frozen=True, slots=True)
class Add:
    clause: Clause
    place: Place | None = None
    joined: bool = False  # it goes with the step that the edit before it made
    is_further: bool = False  # "then", "too": it is a new step if the like of it is worth repeating


@dataclass(frozen=True, slots=True)
class Adjust:
    """A time or an amount: "at 10", "ten minutes", "an hour later", "30%". With no `relation`, the old one stays."""

    value: Quantity
    relation: Literal["", "at", "by", "after", "for", "until", "later", "earlier", "longer", "shorter"] = ""
    old: Quantity | None = None
    replaces: bool = False  # "instead"
    adds: bool = False  # "and", "too"


@dataclass(frozen=True, slots=True)
class Restate:
    """A clause with neither "instead" nor "too". `opening` is the kind of word before it."""

    clause: Clause
    opening: Literal["", "but", "no"] = ""


@dataclass(frozen=True, slots=True)
class Move:
    target: Target
    place: Place


@dataclass(frozen=True, slots=True)
class Drop:
    target: Target


@dataclass(frozen=True, slots=True)
class KeepOnly:
    target: Target
    and_earlier: bool = False  # "stop after the second step"


@dataclass(frozen=True, slots=True)
class Reject:
    """ "not the red one": leave it out or, if nothing would be left, take another."""

    target: Target


@dataclass(frozen=True, slots=True)
class Swap:
    """With no targets: "the other way round"."""

    targets: tuple[Target, ...] = ()
    of_two: bool = False  # "I mixed them up" does not say what the order of three should be


@dataclass(frozen=True, slots=True)
class Lift:
    """Ends a prohibition."""

    target: Target


@dataclass(frozen=True, slots=True)
class Provided:
    """ "but only if it is clean"."""

    condition: Clause
    unless: bool = False


@dataclass(frozen=True, slots=True)
class Shift:
    """Moves where the subject, or else the one thing being placed, is to end up."""

    way: Literal["left", "right", "up", "down", "closer", "farther", "opposite"]
    units: float | None = None
    subject: Reference | None = None
    landmark: Reference | None = None


@dataclass(frozen=True, slots=True)
class Detour:
    """ "not that way"."""


@dataclass(frozen=True, slots=True)
class Within:
    """ "in the second step, ..."."""

    scope: Target
    edit: Edit


@dataclass(frozen=True, slots=True)
class PutBack:
    """Said to a robot at work. It changes no instruction."""

    things: Reference


Edit: TypeAlias = (
    (Replace | Add | Restate | Adjust)
    | (Move | Drop | KeepOnly | Reject | Swap | Lift | Provided | Shift | Detour)
    | Within
)


def clause_of(edit: Replace | Add | Restate) -> Clause:
    return edit.new if isinstance(edit, Replace) else edit.clause


def fragment(reference: Reference) -> Do:
    """A noun phrase on its own."""
    return Do("", (Role(OBJECT, reference),))


def noun_phrase(target: Target | None) -> Reference | None:
    """The reference, if the target is nothing more."""
    is_bare = isinstance(target, Do) and not target.verb and len(target.roles) == 1
    return target.filler(OBJECT) if is_bare and isinstance(target, Do) else None


def readings_of(clause: Clause) -> tuple[Clause, ...]:
    return clause.readings if isinstance(clause, Unsettled) else (clause,)


def is_verbless(clause: Clause) -> bool:
    first = readings_of(clause)[0]
    if isinstance(first, Together | InOrder | Either) and first.parts:
        return is_verbless(first.parts[0])
    return isinstance(first, Do) and not first.verb


def clauses_in(edit: Edit | PutBack | Place) -> Iterator[Clause]:
    for value in (getattr(edit, field.name) for field in fields(edit)):
        for part in value if isinstance(value, tuple) else (value,):
            if isinstance(part, Clause):
                yield part
            elif isinstance(part, Edit | Place):
                yield from clauses_in(part)


def bare_number(said: Reference | None) -> Amount | None:
    is_number = isinstance(said, Description) and said == Description(ONE, "a", (), said.count)
    return Amount(said.count) if isinstance(said, Description) and is_number else None
