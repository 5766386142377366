"""What it costs the agent to reach things."""

from __future__ import annotations

import math
from collections.abc import Collection

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import TRUE, Atom, Formula, any_of
from wayword.planner.analysis.places import Locator
from wayword.planner.outcomes import Solved
from wayword.planner.solve import solve
from wayword.worlds.world import World

_CONTENDERS = 6


def reach_costs(world: World, names: Collection[str], deadline: Deadline | None = None) -> dict[str, float]:
    """The cost of a plan that takes the agent to each. Infinite if there is none, or if enough others lie nearer."""
    locator, costs = Locator(world), dict.fromkeys(names, math.inf)
    tried: set[str] = set()
    while len(tried) < len(costs) and min(costs.values()) == math.inf:
        for name in locator.nearest([name for name in costs if name not in tried], _CONTENDERS):
            tried.add(name)
            outcome = solve(arrival(name, locator), world, deadline or Deadline())
            costs[name] = outcome.cost if isinstance(outcome, Solved) else math.inf
    return costs


def arrival(name: str, locator: Locator) -> Formula:
    """That the agent is at the object: in it if it is a place, else where the domain's `near` or its facts say."""
    world = locator.world
    near = world.domain.predicates.get("near", ())
    if "near" in world.domain.derived and len(near) == 1 and name in world.members(near[0][1]):
        return Atom("near", (name,))
    level = [name]
    for _ in range(_CONTENDERS):
        found = [
            Atom(predicate, (*fact[1:-1], spot))
            for spot in level
            for predicate in sorted(locator.travel.position)
            for fact in world.facts.of(predicate)
            if world.objects[spot] == world.objects[fact[-1]]
        ]
        if found:
            return any_of(found)
        level = [other for spot in level for other in locator.onward(spot)]
    return TRUE
