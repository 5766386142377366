"""Proof that literals need more objects than there are, such as one bottle for two shelves.

The world is projected onto the facts about the objects that could serve, and that small space is searched to its end.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from functools import reduce
from operator import or_

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Atom, Fact, Formula, all_of, conjuncts
from wayword.planner.analysis.conjuncts import split
from wayword.planner.analysis.normal_form import rules_of
from wayword.planner.analysis.places import Locator
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.outcomes import Impossible
from wayword.planner.search.astar import GaveUp
from wayword.planner.slice.achievers import Achievers
from wayword.planner.slice.subworld import Slice, Summary
from wayword.planner.temporal.ltlf import mentioned
from wayword.worlds import invariants
from wayword.worlds.world import World

_MAX_OBJECTS = 2000
_MAX_SERVING = 4
_WORK = 1_000_000  # steps taken; a proof is likely here, and nothing else would find one


def refute(goal: Formula, part: Slice, deadline: Deadline) -> Impossible | None:
    world = part.world
    locator, wanted = Locator(world, deadline), invariants.split(deadline.watching(split(goal)))[0]
    subjects = Counter(fact[:2] for fact in wanted)
    wanted = [fact for fact in wanted if subjects[fact[:2]] > 1]
    if not wanted or len(world.objects) > _MAX_OBJECTS or not locator.travel.position:
        return None
    agent = {name for predicate in locator.travel.position for fact in world.facts.of(predicate) for name in fact[1:]}
    achievers = Achievers(locator, _MAX_SERVING + 1, ())
    pigeons: dict[frozenset[str], list[Fact]] = {}
    for fact in wanted:
        needs = [n for way in achievers.of_fact(fact, True) for n, value in way.needs if value and len(n) > 2]
        serving = {name for need in needs if need[0] not in locator.travel.position for name in need[1:]} - agent
        pigeons.setdefault(frozenset(serving - set(fact[1:])), []).append(fact)
    for objects, facts in pigeons.items():
        if 0 < len(objects) < len(facts) and len(objects) <= _MAX_SERVING:
            atoms = tuple(Atom(fact[0], fact[1:]) for fact in facts[: len(objects) + 1])
            with suppress(GaveUp):
                if _are_out_of_reach(atoms, objects, world, deadline):
                    demands = [demand for demand in conjuncts(goal) if not set(split(demand)).isdisjoint(atoms)]
                    return Impossible(tuple(demands), atoms, "clash")
    return None


def _are_out_of_reach(atoms: tuple[Atom, ...], serving: frozenset[str], world: World, deadline: Deadline) -> bool:
    from wayword.planner.proofs.projection import is_refuted

    goal, kinds = all_of(atoms), {world.objects[name] for name in serving}
    named = {term for atom in atoms for term in atom.args} | serving | set(rules_of(world.domain).constants)
    exact = {name: kind for name, kind in world.objects.items() if kind not in kinds or name in named}
    task = Grounder(goal, Summary(Slice(world, exact)), deadline).task()
    wanted = set(invariants.split(atoms)[0])
    mask = sum(bit for fact, bit in task.bits.items() if fact in wanted or not serving.isdisjoint(fact[1:]))
    mask &= ~(task.summary_facts | task.derived)
    return is_refuted(task, world, deadline, mask | reduce(or_, mentioned(task.goal)), _WORK)
