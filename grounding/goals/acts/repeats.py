"""Steps that are taken again although their result holds, and doors that are shut "behind you"."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from wayword.grounding.goals.events import is_event, step_for
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.schedule import Part, in_turn
from wayword.grounding.reference.discourse import Discourse
from wayword.logic.formulas import Atom, Formula, Not, all_of, conjuncts
from wayword.planner.distances import reach_costs
from wayword.worlds.world import World

_FEW = 10  # of the things that a job may choose from


def again(part: Part, world: World) -> Part:
    """Each job needs a step of its own. A visit or a delivery only needs to be so."""
    for job in part.jobs:
        if step := None if job.visit else _step(job, world):
            job.effect = all_of([step, job.effect])
    return part


def _step(job: Job, world: World) -> Formula | None:
    if is_event(job.effect):
        return job.effect
    return next((step for part in conjuncts(job.effect) if (step := step_for(part, world.domain))), None)


def can_repeat(part: Part, world: World) -> bool:
    return not part.demands and all(not job.visit and _step(job, world) for job in part.jobs)


def repeated(part: Part, times: int, world: World) -> Part:
    """ "chime twice", "scan it and seal it three times"."""
    again(part, world)
    copies = []
    for _ in range(times):
        verbs: dict[int, object] = {}
        own = {job: replace(job, step=verbs.setdefault(id(job.step), object())) for job in part.jobs}
        order = [([own[job] for job in first], [own[job] for job in then]) for first, then in part.order]
        copies.append(Part(list(own.values()), list(order)))
    return in_turn(copies)


def behind(lower: Callable[[], Part], earlier: list[Job], world: World, discourse: Discourse) -> Part:
    """It is so in the end. Unless it was sent somewhere, the robot has come back out, or has left if it was inside."""
    if not world.profile.has_rooms:
        return lower()
    here = world.facts.of(world.profile.robot_in)[0][1]
    names = [name for job in earlier for term in job.terms for name in discourse.scope(term)[:_FEW]]
    passed = [*dict.fromkeys([name, *world.holders(name)][-1] for name in names), here]
    is_sent = bool(earlier) and earlier[-1].visit
    if not is_sent:  # "the door" is that of a room which the work takes it to
        discourse.visited = next((room for room in passed if world.facts.matching("door_of", 1, room)), None)
    part = lower()
    for job in part.jobs:
        job.at_end = True
    for door in (name for job in part.jobs for name in _doors(job, world)):
        rooms = [fact[2] for fact in world.facts.matching("door_of", 0, door)]
        if earlier and set(rooms).isdisjoint(passed) and not discourse.questions:
            discourse.confirm(f'I cannot tell that the work takes me through the {door}, for it to be "behind" me.')
        costs = reach_costs(world, rooms, discourse.deadline)
        near, far = sorted(rooms, key=lambda room: costs.get(room, math.inf))
        left = near if near == here and far not in passed else far
        part.demands += [] if is_sent else [Not(Atom(world.profile.robot_in, (left,)))]
    return part


def _doors(job: Job, world: World) -> list[str]:
    states = (part.body if isinstance(part, Not) else part for part in conjuncts(job.effect))
    names = (state.args[0] for state in states if isinstance(state, Atom) and state.args)
    return [name for name in names if isinstance(name, str) and world.objects.get(name) == "door"]
