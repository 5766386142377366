"""What a clause lowers to, and the order that "then" and "and" give its jobs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.events import is_event
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.limits.bans import Ban
from wayword.logic.formulas import Formula, Term


@dataclass
class Part:
    """What a clause lowers to."""

    jobs: list[Job] = field(default_factory=list)  # earliest first
    order: list[tuple[Sequence[Job], Sequence[Job]]] = field(default_factory=list)  # each of these before each of those
    at_once: list[tuple[Sequence[Job], Sequence[Job]]] = field(default_factory=list)  # and with no step between
    demands: list[Formula] = field(default_factory=list)
    undisturbed: list[Job] = field(default_factory=list)
    wishes: list[Formula] = field(default_factory=list)  # to be met as well, if that can be done
    bans: list[Ban] = field(default_factory=list)  # those behind the demands that have no end and no condition
    orderable: bool = True

    def include(self, other: Part) -> None:
        self.orderable &= other.orderable
        self.jobs += other.jobs
        self.order += other.order
        self.at_once += other.at_once
        self.demands += other.demands
        self.wishes += other.wishes
        self.bans += other.bans
        self.undisturbed += other.undisturbed


def in_turn(parts: Sequence[Part], *, immediately: bool = False) -> Part:
    whole, previous = Part(), Part()
    for part in parts:
        whole.include(part)
        if len(parts) > 1 and not part.orderable:
            raise NotUnderstood('I cannot put a choice between sequences ("or") in order with other jobs.')
        if previous.jobs and part.jobs:
            whole.order.append((previous.jobs, part.jobs))
            if immediately:
                whole.at_once.append((previous.jobs, part.jobs))
        previous = part if part.jobs else previous
    return whole


def side_by_side(
    parts: Sequence[Part], *, ends_anywhere: bool = False, has_holders: bool = False, is_loose: bool = False
) -> Part:
    """ "and" leaves the order free, but "go there and do it" means doing it there, and one thing's jobs go in turn."""
    if all(part.jobs and part.jobs[0].window and part.jobs[0].window.earliest is not None for part in parts):
        parts = sorted(parts, key=_start_time)
    whole = Part()
    for part in parts:
        whole.include(part)
    for job in whole.jobs if ends_anywhere else ():
        job.may_end = False
    steps = [jobs for part in parts if (jobs := [job for job in part.jobs if not job.stated and not job.at_end])]
    if ends_anywhere or len(steps) < 2:
        return whole
    earlier_with: dict[Term | Formula, list[Job]] = defaultdict(list)
    visit: list[Job] = []
    since_visit: list[Job] = []
    for index, jobs in enumerate(steps):
        if any(job.pause for job in jobs) or (index and any(job.pause for job in steps[index - 1])):
            whole.order.append(([job for each in steps[:index] for job in each], jobs))  # "do it and wait a minute"
        if all(job.visit for job in jobs):
            work_follows = index + 1 < len(steps) and not all(job.visit for job in steps[index + 1])
            if since_visit and (work_follows or visit):
                whole.order.append((since_visit, jobs))
            visit, since_visit = jobs, []
            continue
        if visit:
            whole.order.append((visit, jobs))
        since_visit = [*since_visit, *jobs]
        for job in jobs:
            related = [each for each in earlier_with[job.subject or job.effect] if not is_loose or len(each.terms) > 1]
            if first := [earlier for earlier in related if _comes_first(earlier, job, has_holders)]:
                whole.order.append((first, [job]))
        for job in jobs:
            if job.subject:
                earlier_with[job.subject] = [each for each in earlier_with[job.subject] if each.subject != job.subject]
            for term in job.terms or (job.effect,):
                earlier_with[term].append(job)
    return whole


def _start_time(part: Part) -> float:
    window = part.jobs[0].window
    return window.earliest or 0 if window else 0


def _comes_first(earlier: Job, later: Job, has_holders: bool) -> bool:
    """These go in turn: "wash it and put it away", "put it in and turn the oven on", "load the tray and bring it".

    Not so "bring it and wash it".
    """
    if earlier.subject != later.subject:
        return len(later.terms) == 1 or (has_holders and earlier.handles and later.handles)
    sets_down = earlier.handles and (len(earlier.terms) > 1 or earlier.midway) and not is_event(earlier.effect)
    return not sets_down
