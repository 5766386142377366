"""Orders that cannot both be meant to last: each takes the same thing to another place."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grounding.edit.draft import Draft, draft_of
from wayword.grounding.edit.meanings import DESTINATION, PLACES, Meanings
from wayword.logic.instructions import OBJECT, Clause
from wayword.session.hearing.speaker import Speaker
from wayword.session.jobs import Job


def rivals(order: Clause, jobs: Sequence[Job], who: Speaker) -> list[Job]:
    """Those of the jobs that would take one of the order's things somewhere else."""
    if not jobs:
        return []
    wanted = _destinations(draft_of(order, Meanings(who.world(), who.deadline()), earlier=who.talk()), set())
    drafts = {job: job.order.draft(who.deadline()) for job in jobs} if wanted else {}
    planned = {job: _destinations(draft, job.used) for job, draft in drafts.items() if draft}
    return [job for job, places in planned.items() if any(places.get(x, to) != to for x, to in wanted.items())]


def _destinations(draft: Draft, chosen: set[str]) -> dict[str, set[str]]:
    """For each thing that is surely to be moved. Of "a towel", those that have been `chosen`."""
    mentions = [each for each in draft.mentions_in(draft.steps) if PLACES in draft.reader.deeds(each.clause)]
    found: dict[str, set[str]] = {}
    for thing in (each for each in mentions if each.kind == OBJECT):
        places = {name for m in mentions if m.clause is thing.clause and m.kind == DESTINATION for name in m.names}
        is_definite = thing.said.determiner == "all" or len(thing.names) <= thing.said.count
        found |= {x: places or {draft.reader.world.profile.speaker} for x in thing.names if is_definite or x in chosen}
    return found
