"""Jobs that are counted: "visit the hall twice", "never enter it more than once"."""

from __future__ import annotations

from collections.abc import Iterator

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import is_plural
from wayword.grammar.trees.route_clauses import is_passage, is_visit, visit
from wayword.grammar.words.closed_classes import LEAVING, Repeats
from wayword.logic.instructions import (
    YOU,
    Again,
    Be,
    Clause,
    Description,
    Do,
    InOrder,
    Never,
    Node,
    Pronoun,
    Property,
    Reference,
    Several,
    Times,
    Together,
    Unsettled,
    branches,
    nodes,
    rewrite,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

IT_OR_THEM = (Pronoun("it"), Pronoun("them"))
RETURNING = frozenset({"return", "revisit", "re-enter"})


class NeverAgain(Times):
    """ "Never do it again", until it is known how often it was asked for."""


def with_returns_counted(tree: Clause) -> Clause:
    """After "go to the hall twice", "never return to the hall" allows those two visits."""
    limits = [node for node in nodes(tree) if isinstance(node, (Never, Times))]
    if not limits:
        return tree
    places: list[Reference | None] = list(_asked(tree))
    awaited = [place for node in limits if isinstance(node, Never) and node.until for place in _asked(node.until)]

    def counted(node: Node) -> Node:
        if not isinstance(node, Never | Times) or node.until or not isinstance(job := node.body, Do):
            return node
        if not isinstance(node, NeverAgain) and not (isinstance(node, Never) and job.verb in RETURNING):
            return node
        place = job.roles[0].filler if len(job.roles) == 1 else None
        visits = places.count(places[-1] if isinstance(place, Pronoun) and places else place)
        if isinstance(node, NeverAgain) and not visits and place not in awaited and is_visit(job):
            return never_back(job)
        return Times(job, 0, visits or 1) if visits or place in awaited or isinstance(node, NeverAgain) else node

    return rewrite(tree, counted)


def never_back(going: Clause) -> Never:
    """The robot may be there once, be that at the start or later."""
    return Never(InOrder((going, going)))


def _asked(clause: Clause) -> Iterator[Reference]:
    """What each job with one role is about, in order."""
    if isinstance(clause, Do) and len(clause.roles) == 1:
        yield clause.roles[0].filler
    elif not isinstance(clause, Never | Times):
        for part in clause.readings[:1] if isinstance(clause, Unsettled) else branches(clause):
            yield from _asked(part) if isinstance(part, Clause) else ()


def _all_but(ruled_out: Repeats) -> Repeats | None:
    """What "never ... more than twice", "less than twice" and "more or less than twice" leave."""
    if ruled_out.is_excluded:
        return ruled_out._replace(is_excluded=False)
    if ruled_out.most is None:
        return Repeats(0, ruled_out.least - 1)
    return None if ruled_out.least else Repeats(ruled_out.most + 1, None)


def _is_to_and_fro(jobs: Together | InOrder) -> bool:
    """ "switch it on and off"."""
    said = [job for job in jobs.parts if isinstance(job, Do) and len(job.roles) == 1]
    return len(said) == len(jobs.parts) == 2 and said[1].roles[0].filler in (said[0].roles[0].filler, *IT_OR_THEM)


def repeated(clause: Clause, repeats: Repeats, lexicon: Lexicon) -> Clause:
    """Two visits are separate if the robot leaves in between."""
    if isinstance(clause, Unsettled):
        return Unsettled(tuple(repeated(reading, repeats, lexicon) for reading in clause.readings))
    if isinstance(clause, Never) and clause.until is None and (allowed := _all_but(repeats)):
        return repeated(clause.body, allowed, lexicon)
    if repeats == Repeats(1, None) and isinstance(clause, Do):
        return clause
    if repeats.is_excluded:
        raise NotUnderstood("I cannot tell how many times that is.")
    if isinstance(clause, Together | InOrder) and repeats.most in (None, repeats.least) and _is_to_and_fro(clause):
        return InOrder(clause.parts * repeats.least)
    things = [node for node in nodes(clause) if isinstance(node, Description | Several)]
    is_definite = all(isinstance(each, Description) and each.determiner in ("the", "name", "all") for each in things)
    if not isinstance(clause, Do) or not is_definite or clause.verb in LEAVING:
        raise NotUnderstood("I can only count a job that is about one definite thing or place.")
    later: tuple[Clause, ...] = (Again(clause),)
    if lexicon.is_visit(clause.verb, [role.word for role in clause.roles]):
        if len(clause.roles) > 1 or not things or is_plural(things[0]):
            raise NotUnderstood("I can only count visits to one definite place.")
        clause = visit(things[0]) if is_passage(clause) else clause
        later = (Be(YOU, (Property("in", clause.roles[0].filler, negated=True),)), clause)
    if repeats.most is not None and any(map(is_plural, things)):
        raise NotUnderstood("I can only limit how often a job is done to one thing.")
    limit = [] if repeats.most is None else [Times(clause, 0, repeats.most)]
    if not repeats.least:
        return limit[0]
    jobs = InOrder((clause, *later * (repeats.least - 1))) if repeats.least > 1 else clause
    return Together((jobs, *limit)) if limit else jobs
