"""Exceptions that are made by a later prohibition."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.trees.route_clauses import likeliest
from wayword.grammar.trees.sequencing import Item
from wayword.logic.edits import readings_of
from wayword.logic.instructions import OBJECT, ONE, Clause, Description, Do, Never, Property, Role, unsettled


def with_bans_as_exceptions(items: list[Item]) -> list[Item]:
    """ "Wash the cups, but don't wash the red one" leaves the red one out, and does not contradict itself."""
    if len(items) != 2 or not isinstance(ban := items[1].clause, Never) or ban.until:
        return items
    return [items[0]._replace(clause=unsettled([_less(job, ban) for job in readings_of(items[0].clause)])), items[1]]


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
