"""Prohibitions that the words tie to one leg of the work, where they would otherwise hold throughout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.trees.phrases import Visit
from wayword.grammar.trees.route_clauses import likeliest, places_passed
from wayword.logic.instructions import (
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Keep,
    Never,
    Pronoun,
    Together,
    Unsettled,
    nodes,
    unsettled,
)


def points_back(clause: Clause) -> bool:
    return any(isinstance(node, Pronoun) and node != YOU for node in nodes(clause))


def rules_out_any(limit: Clause, jobs: Sequence[Clause]) -> bool:
    """Whether it bans a place that the jobs go to or by."""
    if not isinstance(limit, Never) or limit.until or not isinstance(likeliest(limit.body), Do | Either):
        return False
    said = set(nodes(limit))
    return any(isinstance(node, Visit) for node in said) and any(places_passed(job) & said for job in jobs)


def until_done(limit: Clause, job: Clause) -> Clause:
    outcome = _outcome(job)
    if not outcome or not isinstance(limit, Never | Keep) or limit.until:
        return limit
    return replace(limit, until=outcome)


def for_its_leg(stage: Clause) -> Clause:
    """ "Go there without crossing the hall", with the limit ending on arrival."""
    match stage:
        case Together((Do() | Unsettled() as job, Never() as limit)):
            return Together((job, until_done(limit, job)))
    return stage


def once_done(limit: Clause, job: Clause) -> Clause:
    """The limit from the end of the job on. It is left whole if the job, said again, could be about something else."""
    outcome = _outcome(job)
    if not outcome or points_back(outcome) or not isinstance(limit, Never | Keep) or limit.until:
        return limit
    if any(isinstance(node, Description) and node.determiner in ("a", "exactly") for node in nodes(outcome)):
        return limit
    if isinstance(limit, Never):
        is_plain = isinstance(likeliest(limit.body), Do | Either)
        return Never(InOrder((outcome, limit.body))) if is_plain else limit
    match limit.body:
        case Be(subject, (state,)) if not points_back(limit):
            undone = Be(subject, (replace(state, negated=not state.negated),))
            return Together((Never(InOrder((outcome, undone))), AtEnd(limit.body)))
    return limit


def _outcome(job: Clause) -> Clause | None:
    """The job less its limits and its route, which are no part of the state that it ends in."""
    if isinstance(job, Unsettled):
        jobs = [reading for reading in job.readings if isinstance(reading, Do)]
        sent = [each for each in jobs if each.filler("to")] if all(each.filler("via") for each in jobs) else []
        outcomes = [outcome for each in sent or jobs if (outcome := _outcome(each))]
        return unsettled(outcomes) if len(jobs) == len(job.readings) else None
    if isinstance(job, Together):
        parts = [part for part in job.parts if not isinstance(part, Never | Keep)]
        return _outcome(parts[0]) if parts else None
    if isinstance(job, Do):
        return replace(job, roles=tuple(role for role in job.roles if role.word != "via") or job.roles)
    return _outcome(job.parts[-1]) if isinstance(job, InOrder) else None
