"""What a sentence spares: the members of a group that it rules out, and what need not be moved or left open."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import listing
from wayword.grounding.goals.events import step_for
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.limits.bans import Ban
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    TRUE,
    Always,
    Atom,
    Does,
    ForAll,
    Formula,
    Not,
    Or,
    Step,
    Term,
    Until,
    Var,
    all_of,
    conjuncts,
    free_variables,
    is_temporal,
    map_children,
    negate,
    substitute,
    walk,
)
from wayword.worlds.world import World

_ALTERING = {"heat": ("hot", "cold"), "cool": ("cold", "hot"), "slice": ("sliced",)}
_FEW = 8
_CLOSED = {"container": True, "openable": True, "open": False, "locked": False}


def without_exceptions(part: Part, scene: Scene, discourse: Discourse) -> Part:
    """ "Wash the mugs, but don't touch the red one" is about the other mugs.

    A general prohibition may not have been meant as an exception, so that is confirmed.
    """
    world, bans = scene.world, part.bans
    kept = [each.body for each in part.demands if isinstance(each, Always) and not is_temporal(each.body)]
    kept += [job.effect for job in part.undisturbed]
    members = [job for job in part.jobs if job.is_member and (bans or kept)]
    upsetting = {job for job in members if any(_upsets(job.effect, state, world) for state in kept)}
    spared = upsetting | {job for job in members if any(_rules_out(ban, job, world) for ban in bans)}
    for step in {id(job.step) for job in spared}:
        if all(job in spared for job in part.jobs if id(job.step) == step):  # that is a contradiction
            spared -= {job for job in spared if id(job.step) == step}
    if not spared:
        return part
    names = listing([Namer(scene).short(str(job.terms[0])) for job in part.jobs if job in spared][:_FEW])
    note = f"I left out {names}, as you ruled that out."
    reasons = ([ban for ban in bans if _rules_out(ban, job, world)] for job in spared)
    if all(not found or any(not ban.scopes for ban in found) for found in reasons):
        discourse.assumed += (note,)
    else:
        discourse.confirm(note)

    def rest(jobs: Sequence[Job]) -> list[Job]:
        return [job for job in jobs if job not in spared]

    order, at_once = ([(rest(first), rest(then)) for first, then in pairs] for pairs in (part.order, part.at_once))
    return replace(
        part, jobs=rest(part.jobs), order=list(order), at_once=list(at_once), undisturbed=rest(part.undisturbed)
    )


def _upsets(effect: Formula, state: Formula, world: World) -> bool:
    """ "Turn everything off, but leave the fan on"."""
    if free_variables(effect) or free_variables(state):
        return False
    return any(new == negate(state) or (new != state and world.undoes(new, state)) for new in conjuncts(effect))


def _rules_out(ban: Ban, job: Job, world: World) -> bool:
    profile = world.profile
    names = [term for term in job.terms if isinstance(term, str)]
    values: dict[Var, str] = {var: name for var, scope in ban.scopes.items() for name in names if name in scope}
    state = substitute(ban.state, values)
    needed: set[Formula | None] = {*conjuncts(job.effect), *(step_for(p, world.domain) for p in conjuncts(job.effect))}
    needed |= {Does(p.action, p.args[:1]) for p in conjuncts(job.effect) if isinstance(p, Does)}
    needed |= {Atom(profile.inside, p.args) for p in needed if isinstance(p, Atom) and p.predicate == profile.placed}
    if job.handles and job.subject:
        needed |= {Atom(profile.holding, (job.subject,)), Atom("carried", (job.subject,))}
    return not needed.isdisjoint(state.parts if isinstance(state, Or) else [state])


def left_in_place(part: Part, world: World) -> Iterator[Formula]:
    """What is only to be scanned or switched is not carried along, though that might save a walk back to it."""
    profile = world.profile
    if not part.order or not profile.has_hands:
        return
    handled = {term for job in part.jobs if job.handles or job.stated or len(job.terms) > 1 for term in job.terms}
    for job in part.jobs:
        thing = job.terms[0] if len(job.terms) == 1 else None
        is_loose = isinstance(thing, str) and (profile.portable, thing) in world.facts and world.holder(thing)
        if thing and is_loose and thing not in handled and not _needs_holding(job.effect, world):
            yield Always(Not(Does("pick", (thing,))))


def _needs_holding(effect: Formula, world: World) -> bool:
    steps = (part if isinstance(part, Does) else step_for(part, world.domain) for part in conjuncts(effect))
    actions = (world.domain.actions.get(step.action) for step in steps if isinstance(step, Does))
    return any(
        Atom(world.profile.holding, (action.parameters[0][0],)) in conjuncts(action.precondition)
        for action in actions
        if action and action.parameters
    )


def looking_inside(jobs: list[Job], holders: Collection[Term], world: World) -> Part:
    """A closed container is opened to be looked into, and is closed again."""
    part = Part(list(jobs))
    for job in jobs:
        seen = job.terms[0]
        for name in [seen, *world.holders(seen)] if isinstance(seen, str) else ():
            is_closed = all(((state, name) in world.facts) == wanted for state, wanted in _CLOSED.items())
            if name in holders and is_closed:
                job.meanwhile = all_of([job.meanwhile, Atom("open", (name,))])
                part.wishes.append(Not(Atom("open", (name,))))
    return part


def unasked_changes(goal: Formula, steps: Sequence[Step], world: World) -> list[Step]:
    """Steps that heat, cool or slice a thing only to get round a rule. The speaker may rather have it as it is."""
    if not world.profile.has_house_words:
        return []
    asked = {getattr(part, "predicate", None) or getattr(part, "action", None) for part in walk(_wanted(goal))}
    return [
        step for step in steps if step.action in _ALTERING and asked.isdisjoint((step.action, *_ALTERING[step.action]))
    ]


def _wanted(goal: Formula) -> Formula:
    """Less its prohibitions."""
    if isinstance(goal, Always | ForAll) or (isinstance(goal, Until) and goal.weak):
        return TRUE if is_temporal(goal) else goal
    return map_children(goal, _wanted)
