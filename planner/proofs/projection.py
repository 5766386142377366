"""Proof that a goal is out of reach because its parts undo each other, such as locking a key in from outside.

The task is projected onto a few of its facts, and that small space is searched to its end. A plan found there is tried
on the whole task, and the facts that stop it join the projection (Rovner, Sievers and Helmert 2019).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Formula, all_of, conjuncts, named_objects
from wayword.planner.analysis.conjuncts import smallest
from wayword.planner.analysis.travel import travel_of
from wayword.planner.instantiate.ground_task import Conditional, Operator, Task
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.outcomes import Impossible
from wayword.planner.search.astar import GaveUp, cheapest
from wayword.planner.slice.subworld import Slice
from wayword.planner.temporal.ltlf import Bits, Monitor, mentioned, with_leaves
from wayword.worlds.world import World

_WORK = 400_000  # steps tried, over all the projections of one goal


class _Known(NamedTuple):
    """The facts that may be true, and those that may be false. One that is not tracked is in both."""

    true: int
    false: int

    def allows(self, true: int, false: int) -> bool:
        return not (true & ~self.true or false & ~self.false)


class _Step(NamedTuple):
    """What an operator looks like in a projection."""

    true: int
    false: int
    add: int
    delete: int
    events: int
    conditional: tuple[Conditional, ...]


_State: TypeAlias = tuple[_Known, int]  # and the monitor's state


def refute(goal: Formula, part: Slice, deadline: Deadline) -> Impossible | None:
    def fails(parts: list[Formula]) -> bool:
        with suppress(GaveUp):
            return has_conflict(whole := all_of(parts), Grounder(whole, part, deadline).task(), part.world, deadline)
        return False

    return Impossible(tuple(smallest(conjuncts(goal), fails))) if fails(conjuncts(goal)) else None


def has_conflict(goal: Formula, task: Task, world: World, deadline: Deadline) -> bool:
    """As `is_refuted`. A quantifier can bring in many facts, so those about the objects named are tried alone first."""
    named, facts = set(named_objects(goal)), reduce(or_, mentioned(task.goal))
    others = facts & sum(bit for fact, bit in task.bits.items() if not named.issuperset(fact[1:]))
    with suppress(GaveUp):
        if others and is_refuted(task, world, deadline, facts & ~others):
            return True
    return is_refuted(task, world, deadline, facts)


def is_refuted(task: Task, world: World, deadline: Deadline, tracked: int, work: int = _WORK) -> bool:
    """True only if the task has no plan. Raises GaveUp. `tracked` are the facts to begin with."""
    places = _places(task, travel_of(world).place_predicate)
    whole = _Projection(task, ~task.summary_facts | places, places)
    tracked = _with_inputs(task, tracked)
    while True:
        projection = _Projection(task, tracked, places)
        work -= len(task.operators)
        path = cheapest(projection, deadline, expansions=work / max(len(projection.operators), 1))
        if path is None:
            return True
        work -= projection.tried
        flaw = _with_inputs(task, whole.flaw([projection.operators[step] for step in path.labels()], tracked))
        if not flaw & ~tracked:
            return False
        tracked |= flaw | places * bool(flaw & places)


class _Projection:
    """A search space that has every plan of the task, and more."""

    def __init__(self, task: Task, tracked: int, places: int) -> None:
        self._task, self._places = task, places
        self._width = len(task.bits) + task.events.bit_count()
        self._facts = (1 << len(task.bits)) - 1
        self._tracked = tracked = tracked & self._facts
        self._monitor = Monitor(with_leaves(task.goal, lambda bits: Bits(bits.true | bits.false << self._width, 0)))
        self._strata = [[axiom for axiom in axioms if axiom.add & tracked] for axioms in task.strata]
        self.operators: dict[_Step, list[Operator]] = {}
        self._step_of = {operator: self._projected(operator) for operator in task.operators}
        for operator, step in self._step_of.items():
            self.operators.setdefault(step, []).append(operator)
        self.tried = 0
        self.start = self._read(self._settled(task.initial, ~task.initial), 0, self._monitor.before_start)

    def successors(self, state: _State) -> Iterator[tuple[_Step, _State, float]]:
        self.tried += len(self.operators)
        known = state[0]
        for step in self.operators:
            if known.allows(step.true, step.false) and (following := self._after(step, state))[1] != Monitor.DEAD:
                yield step, following, 1

    def potential(self, state: _State) -> float:
        return 0

    def is_goal(self, state: _State) -> bool:
        return self._monitor.accepts[state[1]]

    def flaw(self, plan: Sequence[Sequence[Operator]], tracked: int) -> int:
        """Untracked facts that stop a plan, each of whose steps is a choice of operators.

        They are those of its last failing step: a conflict lies near the goal, and the way there is beside the point.
        """
        state, flaw, conditions = self.start, 0, 0
        for operators in plan:
            unmet = {op: op.true & ~state[0].true | op.false & ~state[0].false for op in operators}
            operator = min(unmet, key=lambda op: unmet[op].bit_count())
            flaw = unmet[operator] & ~tracked or flaw
            for effect in operator.conditional:
                conditions |= (effect.true | effect.false) * bool((effect.add | effect.delete) & tracked)
            state = self._after(self._step_of[operator], state)
        return flaw or conditions & self._tracked

    def _projected(self, operator: Operator) -> _Step:
        tracked, summary_facts = self._tracked, self._task.summary_facts
        # A summary fact stands for many, so deleting one leaves the rest. The agent, though, is in one place only.
        left = operator.true & self._places if operator.add & self._places else 0
        delete = operator.delete & tracked & (~summary_facts | left)
        conditional = tuple(
            effect._replace(add=effect.add & tracked, delete=effect.delete & tracked & ~summary_facts)
            for effect in operator.conditional
            if (effect.add | effect.delete) & tracked
        )
        true, false, add = operator.true & tracked, operator.false & tracked, operator.add & tracked
        return _Step(true, false, add, delete, operator.events, conditional)

    def _after(self, step: _Step, state: _State) -> _State:
        known = state[0]
        may_add = will_add = step.add
        may_delete = will_delete = step.delete
        for true, false, add, delete in step.conditional:
            if known.allows(true, false):
                may_add, may_delete = may_add | add, may_delete | delete
                if not (true & known.false or false & known.true):
                    will_add, will_delete = will_add | add, will_delete | delete
        after = self._settled(known.true & ~will_delete | may_add, (known.false | may_delete) & ~will_add)
        return self._read(after, step.events, state[1])

    def _settled(self, true: int, false: int) -> _Known:
        """With what is not tracked forgotten, and the derived facts worked out."""
        unknown, derived = self._facts & ~self._tracked, self._task.derived & self._tracked
        true = true & self._facts & ~derived | unknown
        false = false & self._facts | derived | unknown | self._task.summary_facts
        for axioms in self._strata:
            before = None
            while before != (before := (true, false)):
                for needs_true, needs_false, head, _ in axioms:
                    if not (needs_true & ~true or needs_false & ~false):
                        true |= head
                        false &= ~0 if needs_true & false or needs_false & true else ~head
        return _Known(true, false)

    def _read(self, known: _Known, events: int, watcher: int) -> _State:
        absent = self._task.events & ~events
        return known, self._monitor.step(watcher, known.true | events | (known.false | absent) << self._width)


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
