"""From a search that failed in a slice to a proof about the whole world.

Searches in a slice are far cheaper than proofs, so they first find the few demands that fail together. Only those are
refuted, each of their alternatives by itself, in a summary of the world round just the objects that they need.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Formula, all_of, comparisons, conjuncts
from wayword.planner.analysis.conjuncts import alternatives, smallest, split, without_comparisons
from wayword.planner.analysis.places import Locator
from wayword.planner.outcomes import Impossible
from wayword.planner.proofs import projection, reachability
from wayword.planner.slice.relevance import narrowed, slices
from wayword.planner.slice.subworld import Slice, Summary
from wayword.worlds.world import World

_FEW_CASES = 6
_PATIENCE = 8


def refute(goal: Formula, part: Slice, fails: Callable[[Formula], bool], deadline: Deadline) -> Impossible | None:
    """`fails` tells whether a search in so wide a slice finds no plan for a goal, as it found none for this one."""

    def core_of(demands: list[Formula]) -> list[Formula]:
        return smallest(demands, lambda some: fails(all_of(some)))

    demands = core_of(conjuncts(goal))
    core = all_of(demands)
    own = part if len(demands) == len(conjuncts(goal)) else narrowed(part, core, deadline)
    if (not comparisons(core) or fails(without_comparisons(core))) and (found := _unreachable(core, own, deadline)):
        return found
    pieces = list(split(core))
    cases = [pieces]
    for at, piece in enumerate(pieces):
        if 1 < len(options := alternatives(piece, part.world)) <= _FEW_CASES:
            cases = [[*pieces[:at], *split(option), *pieces[at + 1 :]] for option in options]
            break
    for case in cases:
        is_core = len(cases) == 1 and len(case) == len(demands)
        least = all_of(case if is_core else core_of(case))
        if not _has_conflict(least, own if is_core else narrowed(part, least, deadline), deadline):
            # The search may have blamed what only needs a wider slice, and another demand be out of reach.
            return None if own is part else _unreachable(goal, part, deadline)
    return Impossible(tuple(demands))


def explained(demands: list[Formula], world: World, deadline: Deadline) -> Impossible:
    """For demands that are known to fail together: with the chain of needs that shows it, if there is one."""
    core = all_of(demands)
    found = None if comparisons(core) else _unreachable(core, next(slices(core, world, deadline)), deadline)
    return found or Impossible(tuple(demands))


def _unreachable(goal: Formula, part: Slice, deadline: Deadline) -> Impossible | None:
    if part.is_whole:
        return reachability.refute(goal, part, deadline)
    regions = part.cut_off()
    if (found := reachability.refute(goal, Summary(part, regions), deadline)) or not regions:
        return found
    # Some obstacles show only when the things in regions that are cut off are told from the rest.
    locator = Locator(part.world, deadline)
    inside = {name: region for place, region in regions.items() for name in locator.contents(place)}
    return reachability.refute(goal, Summary(part, inside), deadline)


def _has_conflict(goal: Formula, part: Slice, deadline: Deadline) -> bool:
    def in_summary(exact: Slice, patience: int) -> bool:
        summary = projection.with_map(goal, exact) or Summary(exact, exact.cut_off())
        return projection.has_conflict(goal, summary, deadline, patience)

    if part.is_whole:
        return projection.has_conflict(goal, part, deadline)
    # Once a wider slice has no plan either, a longer proof about few objects is likelier than one about more.
    if part.level == 1 and in_summary(narrowed(replace(part, level=0), goal, deadline), _PATIENCE):
        return True
    return in_summary(part, 1)
