"""Nothing is handed to a person who was not meant to have it, whatever else fails."""

from __future__ import annotations

from collections.abc import Mapping

from wayword.logic.formulas import ANY, Always, Does, Exists, Fact, Formula, Not, named_objects, walk
from wayword.planner.outcomes import Solved
from wayword.planner.replay import Replay
from wayword.worlds.world import World


def is_handover(changes: Mapping[Fact, bool], world: World) -> bool:
    """Whether the changes leave a thing with a person, in their hands or in something that they have."""
    inside = world.profile.inside
    made = (fact for fact, value in changes.items() if value and fact[0] == inside)
    return world.profile.has_holders and any(world.is_person(fact[2]) for fact in made)


def ban_on_stray_handover(plan: Solved, wanted: Formula, world: World) -> Formula | None:
    """Rules out the plan's first handover whose thing or receiver is not spoken of in what is `wanted`."""
    named, run = set(named_objects(wanted)), Replay(world)
    for part in walk(wanted):
        if isinstance(part, Exists) and isinstance(part.scope, str):
            named.update(world.members(part.scope))
    for action, step in zip(plan.actions, plan.steps, strict=True):
        if is_handover(run.take(action), world) and not named.issuperset(step.args):
            of_anything = not named.issuperset(step.args[1:])
            return Always(Not(Does(step.action, (ANY, *step.args[1:]) if of_anything else step.args)))
    return None
