"""A thing that the plan may choose, where a later job names one that it might be: "a mug ..., then the red mug"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.order.timeline import in_turns
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import Equal, Formula, Not, Var, all_of, any_of, conjuncts, implies, substitute

_MOST_CASES = 4


def scheduled(part: Part, scene: Scene, discourse: Discourse) -> Formula:
    """With the discourse's variables still free."""
    for var in _choices(part, discourse):
        if named := _named(part, var, discourse):
            return _by_choice(part, var, named, scene, discourse)
    return in_turns(part, scene, discourse)


def _by_choice(part: Part, var: Var, named: list[str], scene: Scene, discourse: Discourse) -> Formula:
    """Another thing is meant, if there is one. If not, each choice has an order of its own."""
    scope = discourse.scope(var)
    others = [name for name in scope if name not in named]
    if others and not discourse.is_loose:
        discourse.narrow(var, others)
        return _case(part, {var: others[0]} if len(others) == 1 else {}, scene, discourse, when=[])
    if len(named) > _MOST_CASES:
        discourse.confirm("A later job names a thing that I might choose earlier, so the order may not hold.")
        return in_turns(part, scene, discourse)
    jobs = replace(part, demands=[])
    cases = [_case(jobs, {var: name}, scene, discourse, when=[Equal(var, name)]) for name in named]
    if others:
        discourse.narrow(var, others)
        cases.append(_case(jobs, {}, scene, discourse, when=[Not(Equal(var, name)) for name in named]))
        discourse.narrow(var, scope)
    return all_of([any_of(cases), *part.demands])


def _choices(part: Part, discourse: Discourse) -> list[Var]:
    subjects = dict.fromkeys(job.subject for job in part.jobs if part.order and not discourse.questions)
    return [each for each in subjects if isinstance(each, Var) and discourse.count(each) == 1]


def _named(part: Part, var: Var, discourse: Discourse) -> list[str]:
    """Those of its things that a later job may undo or repeat something of."""
    own = [job for job in part.jobs if job.subject == var]
    scope, first = set(discourse.scope(var)), part.jobs.index(own[0])
    ordered = {job for earlier, later in part.order for job in later}
    rivals = (job for job in part.jobs[first:] if job in ordered and job.subject in scope)
    return list(dict.fromkeys(str(job.subject) for job in rivals if any(_may_meet(job, each) for each in own)))


def _may_meet(later: Job, earlier: Job) -> bool:
    if not (later.handles and earlier.handles):
        return not predicates_in(later.effect).isdisjoint(predicates_in(earlier.effect))
    return later.holds or _moves(later) == _moves(earlier)


def _moves(job: Job) -> bool:
    return job.holds or len(job.terms) > 1


def _case(part: Part, values: Mapping[Var, str], scene: Scene, discourse: Discourse, when: list[Formula]) -> Formula:
    """Scheduling changes jobs, so each case has copies."""
    own = {job: _with(job, values) for job in part.jobs}

    def pairs(said: list[tuple[Sequence[Job], Sequence[Job]]]) -> list[tuple[Sequence[Job], Sequence[Job]]]:
        return [([own[job] for job in first], [own[job] for job in then]) for first, then in said]

    case = replace(part, jobs=list(own.values()), order=pairs(part.order), at_once=pairs(part.at_once), wishes=[])
    formula = scheduled(case, scene, discourse)
    part.wishes += [implies(all_of(when), wish) for wish in case.wishes] if when else case.wishes
    return all_of([*when, *conjuncts(formula)])


def _with(job: Job, values: Mapping[Var, str]) -> Job:
    terms = tuple(values.get(term, term) if isinstance(term, Var) else term for term in job.terms)
    return replace(
        job,
        terms=terms,
        subject=values.get(job.subject, job.subject) if isinstance(job.subject, Var) else job.subject,
        effect=substitute(job.effect, values),
        wanted=substitute(job.wanted, values),
        midway=job.midway and substitute(job.midway, values),
        meanwhile=substitute(job.meanwhile, values),
    )
