"""Every task that is one edit away from the source, made from the world's own things and predicates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from wayword.adapter.situation import Job, Situation

REORDERINGS = ("swap", "first", "last", "reverse")
_MOST_SALIENT = 6  # things of one mention


class Edit(NamedTuple):
    kind: str
    step: int | None = None  # the job that it changes
    slot: int = 0  # and the argument
    old: str | None = None
    new: str | None = None
    other: int | None = None  # a second job
    job: Job | None = None  # a new one


KEEP = Edit("keep")  # the words ask for no change, or for none of the others


class Example(NamedTuple):
    situation: Situation
    edits: Sequence[Edit]  # the candidates
    right: Sequence[Edit]  # empty if none is


def candidates(situation: Situation) -> list[Edit]:
    return [KEEP, *_replacements(situation), *_rearrangements(situation), *_new_jobs(situation)]


def _replacements(situation: Situation) -> Iterator[Edit]:
    things, seen = situation.things, set()
    for step, job in enumerate(situation.jobs):
        for slot, old in enumerate(job.args):
            kinds = ["replace"]
            if old not in seen and sum(old in other.args for other in situation.jobs) > 1:
                kinds.append("replace everywhere")
            if step == 0 and slot and len(situation.steps) > 1 and not things[old].has_name:
                kinds.append("shift all")
            seen.add(old)
            has_name = things[old].has_name
            news = [name for name, thing in things.items() if thing.has_name == has_name and name not in job.args]
            yield from (Edit(kind, step, slot, old, new) for kind in kinds for new in news)


def _rearrangements(situation: Situation) -> Iterator[Edit]:
    jobs, steps = situation.jobs, situation.steps
    yield from (Edit("drop", step) for step, job in enumerate(jobs) if job.is_ban or len(steps) > 1)
    if len(steps) > 2:
        yield from (Edit("only", step) for step in steps)
    for step, other in combinations(steps, 2):
        if len(jobs[step].args) == len(jobs[other].args):
            for slot, (old, new) in enumerate(zip(jobs[step].args, jobs[other].args, strict=True)):
                if old != new:
                    yield Edit("exchange", step, slot, other=other)
    if situation.has_order and len(steps) > 1:
        yield from (Edit("swap", step, other=other) for step, other in combinations(steps, 2))
        yield from (Edit("first", step) for step in steps[1:])
        yield from (Edit("last", step) for step in steps[:-1])
        yield Edit("reverse")


def _new_jobs(situation: Situation) -> Iterator[Edit]:
    """Their things are those of the task or of the change, or places that have no name."""
    salient = dict.fromkeys(name for meant in situation.mentions for name in meant[:_MOST_SALIENT])
    salient |= situation.in_task
    asked = {(job.verb, job.args[:1]) for job in situation.jobs if not job.is_ban}
    for verb, (fits, _) in situation.verbs.items():
        choices = [[name for name in each if name in salient or not situation.things[name].has_name] for each in fits]
        for args in product(*choices):
            if len(set(args)) < len(args) or (verb, args[:1]) in asked:
                continue
            job = Job(verb, args)
            yield Edit("add", new=args[-1], job=job)
            if not situation.has_order:
                continue
            yield Edit("add first", new=args[-1], job=job)
            yield Edit("add last", new=args[-1], job=job)
            if len(args) == 1:
                yield Edit("forbid", new=args[-1], job=job._replace(is_ban=True))
            for step in situation.steps:
                if situation.jobs[step].args[:1] == args[:1]:
                    yield Edit("redo", step, new=args[-1], job=job)


def applied(edit: Edit, situation: Situation) -> list[Job] | None:
    """The jobs after the edit. None if one would be at no place."""
    jobs, (kind, step, slot, old, new, other, job) = list(situation.jobs), edit
    if job and step is None:
        return [job, *jobs] if kind == "add first" else [*jobs, job]
    if step is None:
        return jobs[::-1] if kind == "reverse" else jobs
    own = jobs[step]
    if job:
        jobs[step] = job._replace(origin=step)
    elif kind == "shift all":
        return _shifted(edit, situation)
    elif kind == "replace everywhere" and new:
        jobs = [each._replace(args=tuple(new if arg == old else arg for arg in each.args)) for each in jobs]
    elif new:
        jobs[step] = _with_arg(own, slot, new)
    elif kind == "exchange" and other is not None:
        jobs[step], jobs[other] = (
            _with_arg(own, slot, jobs[other].args[slot]),
            _with_arg(jobs[other], slot, own.args[slot]),
        )
    elif other is not None:
        jobs[step], jobs[other] = jobs[other], own
    else:
        rest, bans = jobs[:step] + jobs[step + 1 :], [each for each in jobs if each.is_ban]
        jobs = {"drop": rest, "only": [own, *bans], "first": [own, *rest], "last": [*rest, own]}[kind]
    return jobs


def _with_arg(job: Job, slot: int, name: str) -> Job:
    return job._replace(args=(*job.args[:slot], name, *job.args[slot + 1 :]))


def _shifted(edit: Edit, situation: Situation) -> list[Job] | None:
    """Every job's place moves as the first one's does."""
    points = {name: thing.position or 0j for name, thing in situation.things.items() if not thing.has_name}
    at, offset = {point: name for name, point in points.items()}, points[edit.new or ""] - points[edit.old or ""]
    places = [at.get(points[job.args[edit.slot]] + offset) for job in situation.jobs]
    moved = [_with_arg(job, edit.slot, place) for job, place in zip(situation.jobs, places, strict=True) if place]
    return moved if all(places) else None
