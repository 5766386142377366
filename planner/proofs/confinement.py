"""Proof, with no search, that a goal needs what the world's own laws rule out under the goal's prohibitions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Always, Compare, Exists, Fact, ForAll, Formula, all_of, conjuncts, is_temporal
from wayword.logic.truth import Binding
from wayword.planner.analysis.conjuncts import always_true, smallest, split
from wayword.planner.instantiate.encoding import Event, encode
from wayword.planner.lazy_rules import is_prohibition
from wayword.planner.temporal.ltlf import NO, YES, Node
from wayword.worlds.world import World

_MAX_OBJECTS = 500
_FEW_DEMANDS = 6  # with no more, and no prohibition, a search soon finds what is to blame


def unmeetable(goal: Formula, world: World, deadline: Deadline) -> list[Formula]:
    """Of its conjuncts and the domain's limits, some that cannot be met together and none of which can be spared."""
    demands = conjuncts(all_of([goal, *map(Always, world.domain.limits)]))
    if len(world.objects) > _MAX_OBJECTS or (len(demands) <= _FEW_DEMANDS and not any(map(is_temporal, demands))):
        return []

    def fail(some: list[Formula]) -> bool:
        parts = list(split(all_of(some)))
        allows = world.confined(always_true(parts))
        jobs = all_of(part for part in parts if not is_prohibition(part))
        return allows is not None and encode(jobs, _Possible(allows, world, deadline)) == NO

    return smallest(demands, fail) if fail(demands) else []


@dataclass(frozen=True)
class _Possible:
    """A vocabulary in which whatever may come about is so."""

    allows: Callable[[Fact, bool], bool]
    world: World
    deadline: Deadline

    def fact(self, fact: Fact, value: bool) -> Node:
        return YES if self.allows(fact, value) else NO

    def event(self, event: Event, value: bool) -> Node:
        return YES

    def equal(self, left: str, right: str, value: bool) -> Node:
        return YES if (left == right) == value else NO

    def compare(self, compare: Compare, binding: Binding, value: bool) -> Node:
        return YES

    def objects(self, quantifier: Exists | ForAll, binding: Binding, some: bool) -> Iterable[str]:
        self.deadline.check()
        scope = quantifier.scope
        return self.world.members(scope) if isinstance(scope, str) else dict.fromkeys(scope)
