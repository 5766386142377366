"""From a goal and a world to a replayed plan, or to proof that there is none."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.formulas import Always, Formula, all_of, comparisons, conjuncts
from wayword.logic.truth import Trace
from wayword.planner.analysis.conjuncts import smallest
from wayword.planner.analysis.travel import travel_of
from wayword.planner.attempts import Attempts
from wayword.planner.lazy_rules import LazyRules, is_prohibition
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.proofs import confinement, mutexes, pigeonhole, quotas
from wayword.planner.replay import traced
from wayword.planner.search.astar import GaveUp
from wayword.planner.slice.relevance import slices, whole
from wayword.planner.subgoals import Tidiness, solve_by_subgoals, solve_by_waypoints
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

_LARGE_WORLD = 500  # objects
_Failure = TypeVar("_Failure", Impossible, None)


def prepare(world: World) -> None:
    """Build the indexes and the map of a large world now, so that no instruction pays for them."""
    if len(world.objects) > _LARGE_WORLD:
        for predicate, parameters in world.domain.predicates.items():
            for position in range(len(parameters) if len(parameters) > 1 else 0):
                world.facts.loaded.index(predicate, position)
        for kind in world.domain.types:
            world.members(kind)
        travel_of(world)


def solve(
    goal: Formula, world: World, deadline: Deadline, engine: str | Engine | None = None, *, sliced: bool = True
) -> Solved | Impossible:
    """Raises OutOfTime, and EngineError if an engine fails or gives a plan that does not replay."""
    deadline.check()
    world = world.for_goal(goal)
    asked = {part: demand for demand in conjuncts(goal) for part in conjuncts(world.spelt_out(demand))}
    demands = [*asked, *(limit for limit in map(Always, world.domain.limits) if limit not in asked)]
    attempts = Attempts(deadline, engine)
    rules = LazyRules(demands, Trace(world, deadline))
    outcome = _within(rules, lambda part: _solve(part, world, attempts, deadline, sliced), world, deadline)
    if isinstance(outcome, Solved):
        return outcome
    failing = rules.origins(outcome.demands)
    if any(map(comparisons, failing)):
        from wayword.planner.numeric.shortfall import shortfall

        kept = [demand for demand in demands if is_prohibition(demand)]
        found = shortfall(failing, kept, world, lambda other: _sketch(other, world, deadline))
        outcome = replace(outcome, shortfall=found)
    return replace(outcome, demands=tuple(dict.fromkeys(asked[part] for part in failing if part in asked)))


def _within(
    rules: LazyRules, find: Callable[[Formula], Solved | _Failure], world: World, deadline: Deadline
) -> Solved | _Failure:
    while True:
        outcome = find(rules.goal())
        if not isinstance(outcome, Solved) or rules.is_whole:
            return outcome
        if not rules.tighten(traced(outcome.actions, world, deadline)):
            return outcome


def _solve(goal: Formula, world: World, attempts: Attempts, deadline: Deadline, sliced: bool) -> Solved | Impossible:
    if world.holds(goal, deadline):
        return Solved((), 0.0, world, ())
    deadline.check()
    for refute in mutexes.refute, quotas.refute, pigeonhole.refute:  # the other proofs wait until a search has failed
        if impossible := refute(goal, whole(world), deadline):
            return impossible
    if demands := confinement.unmeetable(goal, world, deadline):
        from wayword.planner.proofs.refuting import explained

        return explained(demands, world, deadline)

    def in_first_slices(parts: Formula, start: World, tidiness: Tidiness) -> Solved | None:
        """A plan, unless finding one would take the whole of a large world."""
        for part in slices(parts, start, deadline):
            if part.is_whole and len(world.objects) > _LARGE_WORLD:
                break
            if outcome := attempts.settle(parts, part, tidiness(part.objects)):
                return outcome if isinstance(outcome, Solved) else None
        return None

    if sliced and (solved := solve_by_subgoals(goal, world, in_first_slices, deadline)):
        return solved
    for part in slices(goal, world, deadline) if sliced else [whole(world)]:
        is_far = part.waypoints and not part.level
        if is_far and (solved := solve_by_waypoints(goal, world, part.waypoints, in_first_slices, deadline)):
            return solved
        if outcome := attempts.settle(goal, part, world.tidiness(goal, part.objects)):
            return outcome
    demands = conjuncts(goal)
    with suppress(OutOfTime):
        demands = smallest(demands, lambda parts: attempts.thorough(all_of(parts), whole(world)) is None)
    return Impossible(tuple(demands))


def _sketch(goal: Formula, world: World, deadline: Deadline) -> Trace | None:
    """The trace of a plan, if one is easily found."""

    def find(parts: Formula) -> Solved | None:
        with suppress(GaveUp):
            return Attempts(deadline, None).quick(parts, next(slices(parts, world, deadline)))
        return None

    solved = _within(LazyRules(conjuncts(goal), Trace(world, deadline)), find, world, deadline)
    return None if solved is None else traced(solved.actions, world, deadline)
