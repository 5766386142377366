"""Proof that a goal wants literals at one time that exclude each other."""

from __future__ import annotations

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Eventually, Formula, all_of, conjuncts
from wayword.planner.analysis.conjuncts import alternatives, always_true, smallest, split
from wayword.planner.outcomes import Impossible
from wayword.planner.slice.subworld import Slice
from wayword.worlds.world import World

_MAX_TRIES = 400


def refute(goal: Formula, part: Slice, deadline: Deadline) -> Impossible | None:
    world = part.world

    def clashing(parts: list[Formula]) -> list[Formula] | None:
        demands = list(split(all_of(parts)))
        kept = list(always_true(demands))
        moments = [demands, *(list(split(demand.body)) for demand in demands if isinstance(demand, Eventually))]
        return next(filter(None, (_in_every_case(moment + kept, world, [_MAX_TRIES]) for moment in moments)), None)

    if not clashing(conjuncts(goal)):
        return None
    demands = smallest(conjuncts(goal), lambda parts: bool(clashing(parts)))
    literals = smallest(clashing(demands) or [], world.clash)
    # A literal that is impossible by itself is better explained by its chain of needs.
    return Impossible(tuple(demands), tuple(literals), "clash") if len(literals) > 1 else None


def _in_every_case(parts: list[Formula], world: World, tries: list[int]) -> list[Formula] | None:
    """If the parts clash however their choices are made, one such case."""
    tries[0] -= 1
    if world.clash(parts):
        return parts
    for at, part in enumerate(parts if tries[0] > 0 else ()):
        if options := alternatives(part, world):
            first = None
            for option in options:
                if not (case := _in_every_case([*parts[:at], *parts[at + 1 :], *split(option)], world, tries)):
                    return None
                first = first or case
            return first
    return None
