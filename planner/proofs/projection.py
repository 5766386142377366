"""Proof that a goal is out of reach because its parts undo each other, such as locking a key in from outside.

The task is projected onto a few of its facts, and that small space is searched to its end. A plan found there is tried
on the whole task, and the facts that stop it join the projection (Rovner, Sievers and Helmert 2019). Variables, such as
a battery and the clock, are kept as they are.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Formula, comparisons, named_objects
from wayword.planner.analysis.travel import travel_of
from wayword.planner.instantiate.ground_numbers import bits_of
from wayword.planner.instantiate.ground_task import Task
from wayword.planner.numeric.meters import Meters
from wayword.planner.numeric.pareto import undominated
from wayword.planner.proofs.abstraction import Projection
from wayword.planner.proofs.cargo import Cargo, with_cargo
from wayword.planner.search.astar import GaveUp
from wayword.planner.slice.subworld import Slice, Summary, is_summary
from wayword.worlds.world import World

_WORK = 40_000  # steps taken, over all the projections of one goal
_FEW_FACTS = 12
_SMALL_MAP = 40
_LARGEST_MAP = 400  # of which every place is kept apart, where lengths matter


def with_map(goal: Formula, part: Slice) -> Summary | None:
    """A summary that keeps the whole map, since one place that stands for many is a short cut between them."""
    world, edges = part.world, travel_of(part.world).edges
    is_numeric = comparisons(goal) or world.domain.tests
    if part.is_whole or not 0 < len(edges) <= (_LARGEST_MAP if is_numeric else _SMALL_MAP):
        return None
    names = [*edges, *(name for leaving in edges.values() for edge in leaving for name in edge.objects)]
    return Summary(Slice(world, {**part.objects, **{name: world.objects[name] for name in names}}))


def has_conflict(goal: Formula, part: Slice, deadline: Deadline, patience: int = 1) -> bool:
    """A quantifier can bring in many facts, so those about the objects named are tried alone first."""
    with suppress(GaveUp):
        task, cargo = with_cargo(goal, part, deadline)
        named, facts = set(named_objects(goal)), bits_of([task.goal])
        others = facts & sum(bit for fact, bit in task.bits.items() if not named.issuperset(fact[1:]))
        with suppress(GaveUp):
            if others.bit_count() > _FEW_FACTS and is_refuted(
                task, part.world, deadline, facts & ~others, _WORK * patience, cargo
            ):
                return True
        return is_refuted(task, part.world, deadline, facts, _WORK * patience, cargo)
    return False


def is_refuted(
    task: Task, world: World, deadline: Deadline, tracked: int, work: int = _WORK, cargo: Sequence[Cargo] = ()
) -> bool:
    """True only if the task has no plan. Raises GaveUp. `tracked` are the facts to begin with."""
    places = _places(task, travel_of(world).place_predicate)
    meters = Meters(task, for_proof=True) if task.numbers and task.numbers.variable_tests else None
    # That an object may be on a summary object is worth knowing, but not what the summary objects themselves do.
    vague = sum(bit for fact, bit in task.bits.items() if bit & task.summary_facts and is_summary((*fact, "\0")[1]))
    size = sum(2 + len(operator.conditional) for operator in task.operators) // 8  # the work of projecting it
    if size > work // 2:
        raise GaveUp
    whole = Projection(task, ~vague | places, places, deadline)
    for thing in cargo:
        tracked |= thing.carried | sum(thing.lies.values()) | places
    tracked = _with_inputs(task, tracked)
    while True:
        if (work := work - size) < 0:
            raise GaveUp
        projection = Projection(task, tracked, places, deadline, cargo, meters, work)
        path = undominated(projection, deadline, work, cheapest=False)
        if path is None:
            return True
        work -= projection.work
        flaw = whole.flaw([projection.operators[step] for step in path.labels()], tracked) & ~tracked
        flaw = _with_inputs(task, flaw or (task.numbers.sum_inputs if task.numbers else 0))
        if not flaw & ~tracked:
            return False
        tracked |= flaw | (places if flaw & places else 0)


def _places(task: Task, predicate: str | None) -> int:
    """The predicate's facts, if each step that adds one gives up one."""
    places = sum(bit for fact, bit in task.bits.items() if fact[0] == predicate)
    for operator in task.operators:
        moves = operator.true & (operator.delete | operator.add) & places
        if (operator.add & places).bit_count() > bool(moves) or any(e.add & places for e in operator.conditional):
            return 0
    return places


def _with_inputs(task: Task, facts: int) -> int:
    """The facts, and all that those of them that are derived rest on."""
    before = None
    while before != (before := facts):
        for axiom in (axiom for axioms in task.strata for axiom in axioms if axiom.add & facts):
            facts |= axiom.true | axiom.false
    return facts
