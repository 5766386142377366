"""A task projected onto a few of its facts: a search space that has every plan of the task, and more."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Quantity
from wayword.planner.instantiate.ground_numbers import Numbers, passes
from wayword.planner.instantiate.ground_task import Conditional, Operator, Task
from wayword.planner.numeric.meters import Meters, Values
from wayword.planner.proofs.cargo import Cargo
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.relaxation import needs_any_of
from wayword.planner.temporal.ltlf import Bits, Monitor, may_hold, with_leaves


class _Known(NamedTuple):
    """The facts that may be true, and those that may be false. One that is not tracked is in both."""

    true: int
    false: int


class Step(NamedTuple):
    """What an operator looks like in a projection."""

    true: int = 0
    false: int = 0
    add: int = 0
    delete: int = 0
    events: int = 0
    conditional: tuple[Conditional, ...] = ()
    handles: bool = False  # it may lift or set down cargo
    numbers: Hashable = None


_State: TypeAlias = tuple[_Known, int, Values]  # with the monitor's state and the variables


class Projection:
    """Any step may take longer than it does, which stands for every way of waiting before it."""

    def __init__(
        self,
        task: Task,
        tracked: int,
        places: int,
        deadline: Deadline,
        cargo: Sequence[Cargo] = (),
        meters: Meters | None = None,
        allowed: float = math.inf,
    ) -> None:
        """It raises GaveUp once more steps are taken than are `allowed`."""
        self._deadline, self._allowed = deadline, allowed
        self._task, self._places, self._cargo, self._meters = task, places, cargo, meters
        self._width = task.width
        self._facts = (1 << len(task.bits)) - 1
        self._tracked = tracked & self._facts
        self._monitor = Monitor(with_leaves(task.goal, lambda bits: Bits(bits.true | bits.false << self._width, 0)))
        self._strata = [[axiom for axiom in axioms if axiom.add & tracked] for axioms in task.strata]
        self._weighed: dict[tuple[int, int], _Known] = {}
        self._too_late: dict[tuple[int, Bits], bool] = {}
        self.operators: dict[Step, list[Operator]] = {}
        for operator in deadline.watching(task.operators):
            self.operators.setdefault(self._projected(operator), []).append(operator)
        if task.numbers and task.numbers.wait_events is not None:
            self.operators.setdefault(Step(events=task.numbers.wait_events), [])
        self._steps = [(step.true, step.false, step) for step in self.operators]
        self.work = 0
        values = meters.start if meters else ()
        known = self._settled(task.initial, ~task.initial, values, values)
        self.start = known, self._read(known, 0, self._monitor.before_start), values

    def successors(self, state: _State) -> Iterator[tuple[Step, _State, float]]:
        known, watcher, values = state
        impossible, certain = ~known.true, ~known.false
        for step in [step for true, false, step in self._steps if not (true & impossible or false & certain)]:
            self._deadline.check()
            self.work += len(step.conditional) // 20
            if self.work > self._allowed:
                raise GaveUp
            after = self._after(step, known)
            for true, false in self._with_cargo_moved(*after) if step.handles else [after]:
                for changed in self._values_after(step, values) if values else [values]:
                    self.work += 1
                    settled = self._settled(true, false, changed, values)
                    if following := self._read(settled, step.events, watcher):
                        # Taking first the states that have used least spares expanding those that they outdo.
                        yield step, (settled, following, changed), 1 + _distance(values, changed)

    def potential(self, state: _State) -> float:
        if not (self._meters and self._meters.phases.bits) or self.is_goal(state):
            return 0
        return math.inf if self._is_too_late(state[1], self._meters.phases.lost(state[2][0])) else 0

    def _is_too_late(self, watcher: int, lost: Bits) -> bool:
        if (watcher, lost) not in self._too_late:
            gone = Bits(lost.true | lost.false << self._width, 0)
            self._too_late[watcher, lost] = needs_any_of(self._monitor.pending[watcher], gone)
        return self._too_late[watcher, lost]

    def is_goal(self, state: _State) -> bool:
        return self._monitor.accepts[state[1]]

    def standing(self, state: _State) -> tuple[Hashable, tuple[float, ...]]:
        exact, measures = self._meters.standing(state[2]) if self._meters else ((), ())
        return (state[:2], exact), measures

    def flaw(self, plan: Sequence[Sequence[Operator]], tracked: int) -> int:
        """Untracked facts that stop a plan, each of whose steps is a choice of operators.

        They are those of its last failing step: a conflict lies near the goal, and the way there is beside the point.
        """
        known, flaw, conditions = self.start[0], 0, 0
        for operators in filter(None, plan):
            unmet = {op: op.true & ~known.true | op.false & ~known.false for op in operators}
            operator = min(unmet, key=lambda op: unmet[op].bit_count())
            flaw = unmet[operator] & ~tracked or flaw
            for effect in operator.conditional:
                conditions |= (effect.true | effect.false) * bool((effect.add | effect.delete) & tracked)
            known = self._settled(*self._after(self._projected(operator), known), (), ())
        return flaw or conditions & self._tracked

    def _projected(self, operator: Operator) -> Step:
        tracked, summary_facts = self._tracked, self._task.summary_facts
        # A summary fact stands for many, so deleting one leaves the rest. The agent, though, is in one place only.
        left = operator.true & self._places if operator.add & self._places else 0
        add, delete = operator.add & tracked, operator.delete & tracked & (~summary_facts | left)
        conditional = tuple(
            Conditional(true, false, more & tracked, fewer & tracked & ~summary_facts)
            for true, false, more, fewer in operator.conditional
            if (more | fewer) & tracked
        )
        handles = any(operator in cargo.handlers for cargo in self._cargo)
        numbers = self._task.numbers if self._meters else None
        if not (add or delete or conditional or operator.events or (numbers and operator in numbers.updates)):
            return Step(handles=handles)
        signature = self._meters.signature(operator) if self._meters else None
        read = tracked | self._task.tests
        return Step(
            operator.true & read, operator.false & read, add, delete, operator.events, conditional, handles, signature
        )

    def _after(self, step: Step, known: _Known) -> tuple[int, int]:
        may_add = will_add = step.add
        may_delete = will_delete = step.delete
        for true, false, add, delete in step.conditional:
            if not (true & ~known.true or false & ~known.false):
                may_add, may_delete = may_add | add, may_delete | delete
                if not (true & known.false or false & known.true):
                    will_add, will_delete = will_add | add, will_delete | delete
        return known.true & ~will_delete | may_add, (known.false | may_delete) & ~will_add

    def _with_cargo_moved(self, true: int, false: int) -> list[tuple[int, int]]:
        options = [(true, false)]
        for carried, lies, _, implied, _ in self._cargo:
            flips = [carried | here for robot, here in lies.items() if robot & true == robot]
            options += [(t ^ flip, f ^ flip) for t, f in options for flip in flips if t & flip]
            certain = sum({where for fact, where in implied if not fact & false})
            options = [(t, f) for t, f in options if t & certain == certain]
        for cargo in self._cargo:
            for both in (cargo.carried | other for fact, other in cargo.holders if not fact & false):
                options = [(t, f) for t, f in options if t & both in (0, both)]
        return options

    def _values_after(self, step: Step, values: Values) -> list[Values]:
        assert self._meters
        changed = values if step.numbers is None else self._meters.after(self.operators[step][0], values, 0)
        if changed is None:
            return []
        phases = self._meters.phases
        later = [begins for begins, is_gain in phases.ahead(changed[0]) if is_gain] if phases.rewards_waiting else []
        return [changed, *((begins, *changed[1:]) for begins in later)]

    def _settled(self, true: int, false: int, values: Values, before: Values) -> _Known:
        """With what is not tracked forgotten, and the tests and the derived facts worked out."""
        task = self._task
        unknown, derived = self._facts & ~self._tracked, task.derived & self._tracked
        true = true & self._facts & ~derived | unknown
        false = false & self._facts | derived | unknown | task.summary_facts
        if task.numbers:
            answered = self._meters.answered if self._meters and values else 0
            passed = self._meters.passed(values, before[0], 0) if self._meters and values else 0
            sums = self._sum_tests(task.numbers, _Known(true, false))
            true |= sums.true | task.numbers.variable_tests & ~answered | passed
            false |= sums.false | task.numbers.variable_tests & ~passed
        for axioms in self._strata:
            earlier = None
            while earlier != (earlier := (true, false)):
                for needs_true, needs_false, head, _ in axioms:
                    if not (needs_true & ~true or needs_false & ~false):
                        true |= head
                        false &= ~0 if needs_true & false or needs_false & true else ~head
        return _Known(true, false)

    def _sum_tests(self, numbers: Numbers, known: _Known) -> _Known:
        """Only a sum compared with a fixed number is answered, from the least and the most that it can be."""
        key = known.true & numbers.sum_inputs, known.false & numbers.sum_inputs
        if key not in self._weighed:
            true = false = numbers.sum_tests
            for test, bit in numbers.tests.items():
                is_plain = isinstance(test.right, int | float) and test.relation != "=="
                if is_plain and isinstance(test.left, Quantity) and test.left.name in numbers.sums:
                    addends = numbers.sums[test.left.name]
                    least = sum(addend.amount for addend in addends if not may_hold(addend.left_out, *known))
                    most = sum(addend.amount for addend in addends if may_hold(addend.counted, *known))
                    ends = least, math.inf if numbers.is_summary else most
                    answers = {passes(test, {test.left.name: total}) for total in ends}
                    true &= ~0 if True in answers else ~bit
                    false &= ~0 if False in answers else ~bit
            self._weighed[key] = _Known(true, false)
        return self._weighed[key]

    def _read(self, known: _Known, events: int, watcher: int) -> int:
        absent = self._task.events & ~events
        return self._monitor.step(watcher, known.true | events | (known.false | absent) << self._width)


def _distance(before: Values, after: Values) -> float:
    return sum([abs(new - old) for old, new in zip(before, after, strict=True) if abs(new - old) < math.inf])
