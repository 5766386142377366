"""Clauses that differ in one thing only, said once with a list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.logic.instructions import Be, Clause, Do, Either, Never, Role, Several, Together


def any_one(options: list[Clause]) -> Clause:
    choices = grouped(options, either=True)
    return choices[0] if len(choices) == 1 else Either(tuple(choices))


def grouped(clauses: Sequence[Clause], *, either: bool = False) -> list[Clause]:
    """Clauses that differ in their first role alone become one, with a list in that role."""
    groups: dict[object, list[Clause]] = {}
    for index, clause in enumerate(clauses):
        job = clause.body if isinstance(clause, Never) else clause
        meanwhile = job.parts[1:] if isinstance(job, Together) and job is not clause else ()
        job = job.parts[0] if isinstance(job, Together) and meanwhile else job
        if isinstance(clause, Be) and not getattr(clause.subject, "noun", "?").startswith("?") and not either:
            groups.setdefault(clause.properties, []).append(clause)
            continue
        lists = isinstance(job, Do) and job.roles and not getattr(job.roles[0].filler, "noun", "?").startswith("?")
        key = (type(clause), getattr(clause, "until", None), job.verb, job.roles[1:], meanwhile) if lists else index  # type: ignore[union-attr]
        groups.setdefault(key, []).append(clause)
    return [group[0] if len(group) == 1 else _listed(group, either) for group in groups.values()]


def _listed(group: Sequence[Clause], either: bool) -> Clause:
    first = group[0]
    if isinstance(first, Never):
        job = _listed([each.body for each in group if isinstance(each, Never)], either=False)
        return replace(first, body=job)
    if isinstance(first, Together):
        deeds = _listed([each.parts[0] for each in group if isinstance(each, Together)], either=False)
        return replace(first, parts=(deeds, *first.parts[1:]))
    if isinstance(first, Be):
        return replace(first, subject=Several(tuple(each.subject for each in group if isinstance(each, Be))))
    jobs = [each for each in group if isinstance(each, Do)]
    fillers = tuple(dict.fromkeys(job.roles[0].filler for job in jobs))
    role = Role(jobs[0].roles[0].word, Several(fillers, either) if len(fillers) > 1 else fillers[0])
    return Do(jobs[0].verb, (role, *jobs[0].roles[1:]))
