"""The whole text as one household chore, with its loose words linked to the kinds of thing that the world has.

This is a guess: it keeps the kinds and drops the descriptions ("the white table left of the sink" is any table).
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from wayword.grammar.trees.route_clauses import likeliest
from wayword.grounding.neural.labels import CHORE_ROLES, CHORES, DENIALS
from wayword.grounding.neural.onnx_model import Model, Scores, normalised
from wayword.grounding.neural.tokenizing import Word
from wayword.grounding.pragmatics import Scored, rescore
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    InOrder,
    Keep,
    Property,
    Role,
    Together,
    Unsettled,
    nodes,
)
from wayword.worlds.lexicon.spelling import key_of, name_parts
from wayword.worlds.lexicon.vocabulary import Lexicon

PRIOR_WEIGHT = 0.25
_BEAM = 4  # kinds for each role
_DENIALS = DENIALS - {"bar"}  # in a chore, it is of soap
_STATES = {"clean": "clean", "heat": "hot", "cool": "cold"}


class Chore(NamedTuple):
    task: int
    sliced: int
    thing: int
    place: int
    carrier: int


class _Prior:
    """How much likelier than by chance the parts of a chore were to go together, in training."""

    def __init__(self, model: Model) -> None:
        self._counts: Counter[tuple[int, tuple[int, ...]]] = Counter()
        for *chore, count in model.details.chore_counts:
            self._counts.update(dict.fromkeys(enumerate(self._views(Chore(*chore))), count))

    @staticmethod
    def _views(chore: Chore) -> list[tuple[int, ...]]:
        task, sliced, thing, place, carrier = chore
        return [(task, thing), (task, place), (task, carrier), (sliced, thing), (thing, place, carrier), chore]

    def score(self, chore: Chore) -> float:
        """Mostly a matter of whether a combination was seen at all: the network has learnt the rest."""
        counts = [self._counts[view] for view in enumerate(self._views(chore))]
        return sum(math.log((count + 0.1) / (count + 3)) for count in counts)


_prior = cache(_Prior)


def absent_kinds(model: Model, lexicon: Lexicon) -> list[bool]:
    return [bool(kind) and not lexicon.things.strictly(" ".join(name_parts(kind))) for kind in model.details.kinds]


def chore_readings(
    words: Sequence[Word], scores: Scores, model: Model, absent: Sequence[bool]
) -> Iterator[tuple[Clause, list[str]]]:
    """Trees, likeliest first, each with what it assumes. None unless the text is a chore."""
    if scores.chores.argmax() == CHORES.index("none") or any(word.text in _DENIALS for word in words):
        return
    nouns = [" ".join(name_parts(kind)) for kind in model.details.kinds]
    present = np.logical_not(absent)
    kinds = normalised(np.where(present, scores.kinds, -np.inf))
    likely = [[int(kind) for kind in np.argsort(-row)[:_BEAM] if present[kind]] for row in kinds]
    proposals = [
        Scored(chore, float(scores.chores[chore.task] + scores.sliced[chore.sliced] + kinds[range(3), chore[2:]].sum()))
        for chore in map(Chore._make, product(range(1, len(CHORES)), (0, 1), *likely))
        if nouns[chore.thing]
        and nouns[chore.place]
        and bool(nouns[chore.carrier]) == (CHORES[chore.task] == "carry in")
    ]
    for ranked in rescore(None, proposals, lambda _, chores: map(_prior(model).score, chores), weight=PRIOR_WEIGHT):
        named = [nouns[kind] for kind in ranked.item[2:]]
        yield chore_tree(ranked.item.task, ranked.item.sliced, *named), list(_assumptions(words, scores, named))


def chore_tree(number: int, sliced: int, thing: str, place: str, carrier: str) -> Clause:
    task = CHORES[number]
    states = [*["sliced"] * sliced, *([_STATES[task]] if task in _STATES else [])]
    what = Role(OBJECT, Description(thing, "a", tuple(map(Property, states)), 2 if task == "place two" else 1))
    if task == "examine":
        return Do("examine", (what, Role("under", Description(place, "a"))))
    where = Role("in", Description(place, "a"))
    if not carrier:
        return Do("put", (what, where))
    filling = Do("put", (what, Role("in", Description(carrier, "a"))))
    return InOrder((filling, Do("put", (Role(OBJECT, Description(carrier)), where))))


def _assumptions(words: Sequence[Word], scores: Scores, nouns: list[str]) -> Iterator[str]:
    yield "I read that as one chore, going by kinds of thing alone."
    for role, noun in zip(CHORE_ROLES, nouns, strict=True):
        position = int(scores.pointers[role][0].argmax())
        if noun and position and (said := words[position - 1].text) not in key_of(noun):
            yield f'I took "{said}" to mean {noun}.'


def is_one_chore(tree: Clause) -> bool:
    """False if the grammar found more than a chore can hold: a condition, a name, a count, two things to deliver."""
    parts = list(nodes(likeliest(tree)))
    others = (part for part in parts if not isinstance(part, Do | Together | InOrder | Unsettled))
    if any(isinstance(part, Clause) and not _is_holding(part) for part in others):
        return False
    if any(isinstance(part, Description) and (part.count > 2 or any(map(str.isdigit, part.noun))) for part in parts):
        return False
    deliveries = [part for part in parts if isinstance(part, Do) and part.verb in ("put", "place") and part.roles[1:]]
    things = {role.filler.noun for job in deliveries for role in job.roles[:1] if isinstance(role.filler, Description)}
    places = {role.filler.noun for job in deliveries for role in job.roles[1:] if isinstance(role.filler, Description)}
    jobs = [part for part in parts if isinstance(part, Do)]
    is_bare = len(jobs) == 1 and not any(isinstance(part, Be) for part in parts)
    is_bare &= not any(isinstance(part, Description) and part.properties for part in parts)
    return len(things - places) < 2 and not (is_bare and len(jobs[0].roles) < 2)


def _is_holding(clause: Clause) -> bool:
    """ "while holding the book" is how people ask for it to be examined."""
    state = clause.body if isinstance(clause, Keep) else clause
    return (
        isinstance(state, Be)
        and state.subject == YOU
        and all(p.word == "has" and not p.negated for p in state.properties)
    )
