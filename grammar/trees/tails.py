"""What closing words do to a clause: "afterwards", "at once", "in that order"."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import Visit, is_plural, misfit
from wayword.grammar.trees.repeats import NeverAgain
from wayword.grammar.trees.route_clauses import destination
from wayword.grammar.words.closed_classes import THING
from wayword.logic.instructions import (
    ONE,
    Again,
    AtEnd,
    Be,
    Behind,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Keep,
    Level,
    Never,
    Node,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Together,
    Unsettled,
    nodes,
    rewrite,
    together,
)

_THEM = Pronoun("them")


def with_tail(clause: Clause, word: str) -> Clause:
    """The clause, as changed by a closing "afterwards", "in that order" or "in any order"."""
    if isinstance(clause, Unsettled) and word == "respectively":
        return _paired(clause.readings[0])
    if isinstance(clause, Unsettled):
        return Unsettled(tuple(with_tail(reading, word) for reading in clause.readings))
    if word == "forever" and not isinstance(clause, Never):
        raise misfit()
    if word == "throughout" and isinstance(clause, AtEnd) and clause.undisturbed:  # "leave it shut the whole time"
        return Keep(clause.body)
    if word == "throughout" and isinstance(clause, Be):
        return Keep(clause)
    if word == "last" and isinstance(clause, Be | Keep | AtEnd):
        return AtEnd(clause if isinstance(clause, Be) else clause.body)
    if word == "last" and isinstance(clause, Never):
        raise NotUnderstood("I cannot tell when the prohibition begins.")
    if word == "at once" and isinstance(clause, Never):
        return replace(clause, body=_all_at_once(clause.body))
    if word == "at once" and isinstance(clause, Together) and clause.parts and isinstance(clause.parts[-1], Never):
        return replace(clause, parts=(*clause.parts[:-1], with_tail(clause.parts[-1], word)))
    if word == "at once" and isinstance(clause, Either) and all(isinstance(part, Never) for part in clause.parts):
        return Never(Together(tuple(part.body for part in clause.parts if isinstance(part, Never)), at_once=True))
    if word == "at once" and not _is_single(clause) and not _is_a_bound(clause):
        raise NotUnderstood('I cannot tell what is to happen "at once".')
    if word == "again" and isinstance(clause, Never) and isinstance(clause.body, Do) and not clause.until:
        is_definite = all(n.determiner in ("the", "name") for n in nodes(clause) if isinstance(n, Description))
        return NeverAgain(clause.body, 0, 1) if is_definite else clause
    if word == "again" and isinstance(clause, Together) and clause.parts and isinstance(clause.parts[-1], Never):
        return replace(clause, parts=(*clause.parts[:-1], with_tail(clause.parts[-1], word)))
    if word == "behind" and isinstance(clause, Do) and is_plural(clause.filler("object")):
        raise NotUnderstood('I cannot tell which are "behind you": name them.')
    if word == "behind" and isinstance(clause, Be | AtEnd | Keep):
        return AtEnd(clause if isinstance(clause, Be) else clause.body)
    if word == "behind" and isinstance(clause, Together | InOrder):
        return replace(clause, parts=tuple(with_tail(part, word) for part in clause.parts))
    if word == "behind":
        if not isinstance(clause, Do | Again) or isinstance(clause, Visit):
            raise NotUnderstood('I cannot tell what is to be done "behind you".')
        return Behind(clause.body if isinstance(clause, Again) else clause)
    if word == "again" and isinstance(clause, Do) and not isinstance(clause, Visit):
        return Again(clause)
    if word == "respectively":
        return _paired(clause)
    if (
        word == "singly"
        and isinstance(clause, Do)
        and (clause.verb == "carry" or clause.roles[1:])
        and not isinstance(clause, Visit)
    ):
        things = clause.filler("object")
        two = Description(things.noun if isinstance(things, Description) else "thing", "a", (), 2)
        limit = Never(Do("hold", (Role("object", two),)))
        return Together((clause, limit)) if clause.roles[1:] else limit
    if word == "too" and isinstance(clause, Do):
        return _with_more_objects(clause)
    if word == "once":
        if not isinstance(clause, Do) or any(
            isinstance(n, Description) and n.determiner not in ("the", "name") for n in nodes(clause)
        ):
            raise NotUnderstood('I can only use "once" with a job about definite things.')
        return Together((clause, *(Never(InOrder((part, part))) for part in one_by_one(clause))))
    if word not in ("in order", "in strict order", "any order"):
        return clause
    parts = clause.parts if isinstance(clause, Together) else one_by_one(clause)
    if word == "any order":
        return Together(parts, ends_anywhere=True)
    is_strict = word == "in strict order" and all(map(destination, parts)) and len(set(parts)) == len(parts)
    bans = [Never(later, until=earlier) for earlier, later in pairwise(parts) if is_strict]
    return together([InOrder(parts), *bans])


def _paired(clause: Clause) -> Clause:
    """ "Take a and b to c and d respectively"."""
    roles = clause.roles if isinstance(clause, Do) else ()
    lists = [role.filler.parts for role in roles if isinstance(role.filler, Several) and not role.filler.either]
    if not isinstance(clause, Do) or len(roles) != 2 or len(lists) != 2 or len(lists[0]) != len(lists[1]):
        raise NotUnderstood('I cannot tell what "respectively" pairs.')
    pairs = ((Role(roles[0].word, a), Role(roles[1].word, b)) for a, b in zip(*lists, strict=True))
    return Together(tuple(Do(clause.verb, pair) for pair in pairs))


def _all_at_once(body: Clause) -> Clause:
    """ "Never hold the knife and the bread at the same time" allows either alone."""
    if isinstance(body, Level):
        return body
    if isinstance(body, Unsettled):
        return Unsettled(tuple(map(_all_at_once, body.readings)))
    if isinstance(body, Be) and isinstance(body.subject, Several) and not body.subject.either:
        return Together(tuple(Be(part, body.properties) for part in body.subject.parts))
    if isinstance(body, Do) and len(body.roles) == 1 and len(parts := one_by_one(body)) > 1:
        return Together(tuple(rewrite(part, _any_one) for part in parts), at_once=True)
    things = body.subject if isinstance(body, Be) else body.filler("object") if isinstance(body, Do) else None
    if things == _THEM or (isinstance(things, Description) and things.determiner == "the" and things.count > 1):
        named: Reference = _THEM
        if isinstance(things, Description) and (things.noun != ONE or things.properties):
            named = Description(things.noun, "all", things.properties)
        some = Description(THING, "a", (Property("is", named),), getattr(things, "count", 2))
        return rewrite(body, lambda node: some if node == things else node)
    if not any(isinstance(n, Description) and n.determiner == "a" and n.count > 1 for n in nodes(body)):
        raise NotUnderstood('I cannot tell what must not happen "at the same time".')
    return Be(things, (Property("open"),)) if things and body == Do("open", (Role("object", things),)) else body


def _any_one(node: Node) -> Node:
    """ "Never carry acids and solvents together" is broken by one of each."""
    if isinstance(node, Description) and node.determiner == "all":
        return Description(node.noun, "a", node.properties)
    return node


def _is_single(clause: Clause) -> bool:
    return isinstance(clause, Do) and not any(is_plural(role.filler) for role in clause.roles)


def _is_a_bound(clause: Clause) -> bool:
    """ "carry no more than two"."""
    return isinstance(clause, Do) and getattr(clause.filler("object"), "determiner", "") == "no"


def _with_more_objects(job: Do) -> Do:
    """In "put the mug in the sink and the plate too", the plate is no second place for the mug."""
    match job.roles:
        case (
            Role("object", Description(determiner="the" | "name" | "all") as first),
            Role(word, Several(places, False)),
        ):
            return Do(job.verb, (Role("object", Several((first, *places[1:]))), Role(word, places[0])))
    return job


def one_by_one(clause: Clause) -> tuple[Clause, ...]:
    for role in clause.roles if isinstance(clause, Do) else ():
        if isinstance(clause, Do) and isinstance(role.filler, Several) and not role.filler.either:
            return tuple(
                replace(clause, roles=tuple(Role(role.word, part) if each is role else each for each in clause.roles))
                for part in role.filler.parts
            )
    return (clause,)
