"""Exceptions that are made by a later prohibition, or by second thoughts."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.trees.route_clauses import likeliest
from wayword.grammar.trees.sequencing import Item
from wayword.logic.edits import readings_of
from wayword.logic.instructions import OBJECT, ONE, Clause, Description, Do, Never, Property, Role, Several, unsettled


def with_bans_as_exceptions(items: list[Item]) -> list[Item]:
    """ "Wash the cups, but don't wash the red one" leaves the red one out, and does not contradict itself."""
    if len(items) != 2 or not isinstance(ban := items[1].clause, Never) or ban.until:
        return items
    return [items[0]._replace(clause=unsettled([_less(job, ban) for job in readings_of(items[0].clause)])), items[1]]


def without_member(job: Clause, dropped: Clause) -> Clause | None:
    """ "Bring the bread and the soup. Forget the soup." None if that is not one of a list."""
    job, dropped = likeliest(job), likeliest(dropped)
    if not isinstance(job, Do) or not isinstance(dropped, Do) or dropped.verb:
        return None
    things, member = job.filler(OBJECT), dropped.filler(OBJECT)
    if not isinstance(things, Several) or things.either or member not in things.parts:
        return None
    rest = tuple(part for part in things.parts if part != member)
    return with_object(job, rest[0] if len(rest) == 1 else Several(rest)) if rest else None


def _less(job: Clause, ban: Never) -> Clause:
    banned = likeliest(ban.body)
    if not isinstance(job, Do) or not isinstance(banned, Do) or banned.verb not in (job.verb, "touch"):
        return job
    group, spared = job.filler(OBJECT), banned.filler(OBJECT)
    if not isinstance(group, Description) or not isinstance(spared, Description) or banned.roles[1:]:
        return job
    if group.determiner != "all" or spared.noun not in (ONE, group.noun) or not spared.properties:
        return job
    exception = Property("is", spared, negated=True)
    rest = group if exception in group.properties else with_properties(group, [exception])
    return replace(job, roles=tuple(Role(OBJECT, rest) if role.word == OBJECT else role for role in job.roles))
