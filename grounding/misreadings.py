"""When a reading that parses is still not what was meant."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.trees.route_clauses import likeliest
from wayword.grounding.outcomes import Grounded, Grounder, Reading, attempt
from wayword.logic.formulas import Always, Eventually, Not, conjuncts, walk
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    If,
    InOrder,
    Keep,
    Never,
    Together,
    Unsettled,
    nodes,
)
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_ARRIVING = frozenset({"go", "visit", "reach", "enter", "get", "move", "arrive", "see"})


def is_senseless_route(reading: Reading, world: World) -> bool:
    """Whether it speaks only of rooms that are there, and yet cannot be a route.

    It carries a room about, tests at the start a visit that is yet to come, or rules out a room of its own sequence.
    """
    parts = list(nodes(reading.tree)) if reading.tree else []
    things = lexicon_of(world).things
    found = {part: things.find(part.noun).own for part in parts if isinstance(part, Description)}
    if len(found) < 2 or not all(names and world.objects.get(next(iter(names))) == "room" for names in found.values()):
        return False
    if not isinstance(reading.outcome, Grounded):
        return not any(description.properties for description in found)
    if any(isinstance(part, If) and isinstance(part.condition, Do) for part in parts):
        return True
    demands = conjuncts(reading.outcome.goal)
    banned = {part.body.body for part in demands if isinstance(part, Always) and isinstance(part.body, Not)}
    on_the_way = {inner for part in demands if isinstance(part, Eventually) for inner in walk(part)}
    return bool(banned & on_the_way) and any(isinstance(part, InOrder) for part in parts)


def with_somewhere_to_go(reading: Reading, ground: Grounder) -> Reading:
    """Said alone, "avoid the hall until you reach the study" sends the robot to the study."""
    tree = likeliest(reading.tree) if reading.tree else None
    limits = tree.parts if isinstance(tree, Together) else (tree,)
    releases = [limit.until for limit in limits if isinstance(limit, Never | Keep) and limit.until]
    if tree is None or len(releases) < len(limits) or not all(map(_is_arrival, releases)):
        return reading
    whole = Together((tree, Together(tuple(dict.fromkeys(releases)), ends_anywhere=True)))
    outcome = attempt(ground, whole)
    return Reading(whole, outcome, reading.belief, reading.notes) if isinstance(outcome, Grounded) else reading


def with_jobs_implied(reading: Reading, ground: Grounder) -> list[Reading]:
    """Said alone, "don't serve the bread until you have sliced it" may ask for both jobs, or for neither."""
    ban = likeliest(reading.tree) if reading.tree and isinstance(reading.outcome, Grounded) else None
    if not isinstance(ban, Never) or not ban.until or not isinstance(likeliest(ban.until), Do):
        return [reading]
    both = InOrder((ban.until, ban.body), said_backwards=True)
    outcome = attempt(ground, both)
    return [replace(reading, tree=both, outcome=outcome), reading] if isinstance(outcome, Grounded) else [reading]


def _is_arrival(clause: Clause) -> bool:
    if isinstance(clause, Unsettled):
        return _is_arrival(clause.readings[0])
    if isinstance(clause, Be):
        return clause.subject == YOU and all(
            each.word in ("in", "at") and not each.negated for each in clause.properties
        )
    return isinstance(clause, Do) and clause.verb in _ARRIVING


def has_chores(world: World) -> bool:
    """Whether this is a world like those in which the network learnt chores."""
    lexicon = lexicon_of(world)
    return lexicon.accepts("examine", {OBJECT, "under"}) and lexicon.accepts("put", {OBJECT, "in"})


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
