"""Which number makes a goal impossible, and by how much."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from wayword.logic.arithmetic import CONVERSE, NEGATION, is_related
from wayword.logic.deadline import OutOfTime
from wayword.logic.formulas import (
    TIMES,
    TRUE,
    Compare,
    Formula,
    Not,
    Quantity,
    all_of,
    children,
    free_variables,
    map_children,
    negate,
)
from wayword.logic.truth import Trace
from wayword.planner.outcomes import Shortfall
from wayword.worlds.world import World

_TIGHTENINGS = 3


def shortfall(
    demands: Sequence[Formula], rules: Sequence[Formula], world: World, attempt: Callable[[Formula], Trace | None]
) -> Shortfall | None:
    """Of demands that cannot be met together. `attempt` looks for a plan, keeping the `rules` if it can."""
    start = Trace(world)
    limits = [limit for limit in dict.fromkeys(_limits(all_of(demands), True)) if start.value(limit.right) is not None]
    limits.sort(
        key=lambda limit: (not (limit.left in TIMES and limit.relation[0] == "<"), limit in world.domain.limits)
    )

    def found(limit: Compare, needed: float | None) -> Shortfall:
        return Shortfall(limit, start.value(limit.right) or 0.0, needed, limit in world.domain.limits)

    with suppress(OutOfTime):
        for goal in dict.fromkeys([all_of([*demands, *rules]), all_of(demands)]):
            for limit in limits:
                if trace := attempt(_with_limit(goal, limit, TRUE)):
                    return found(limit, _least_needed(goal, limit, trace, attempt))
    return found(limits[0], None) if limits else None


def _least_needed(
    goal: Formula, limit: Compare, trace: Trace, attempt: Callable[[Formula], Trace | None]
) -> float | None:
    is_upper = limit.relation[0] == "<"
    best = None
    with suppress(OutOfTime):
        for _ in range(_TIGHTENINGS):
            values = {trace.value(limit.left, state=state) for state in range(trace.length + 1)}
            for value in sorted((value for value in values if value is not None), reverse=not is_upper):
                if trace.holds(_with_limit(goal, limit, Compare(limit.left, "<=" if is_upper else ">=", value))):
                    best = value
                    break
            if best is None:
                break
            better = attempt(_with_limit(goal, limit, Compare(limit.left, "<" if is_upper else ">", best)))
            if better is None:
                break
            trace = better
    return None if best is None or is_related(best, limit.relation, trace.value(limit.right)) else round(best, 6)


def _as_limit(test: Compare, value: bool) -> Compare | None:
    """The test as it has to hold, with a quantity on the left."""
    if not isinstance(test.left, Quantity):
        test = Compare(test.right, CONVERSE[test.relation], test.left)
    if test.relation == "==" or not isinstance(test.left, Quantity) or free_variables(test):
        return None
    return test if value else replace(test, relation=NEGATION[test.relation])


def _limits(formula: Formula, value: bool) -> Iterator[Compare]:
    if isinstance(formula, Compare) and (limit := _as_limit(formula, value)):
        yield limit
    for part in children(formula):
        yield from _limits(part, value != isinstance(formula, Not))


def _with_limit(formula: Formula, limit: Compare, other: Formula, value: bool = True) -> Formula:
    if isinstance(formula, Compare) and _as_limit(formula, value) == limit:
        return other if value else negate(other)
    return map_children(formula, lambda part: _with_limit(part, limit, other, value != isinstance(formula, Not)))
