"""The variables of a ground task: how steps change them, which tests they pass, and when one value is the better."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable
from typing import TypeAlias

from wayword.logic.arithmetic import OPERATIONS, is_related
from wayword.logic.errors import InputError
from wayword.logic.formulas import TIMES, Arithmetic, Compare, Expression, Quantity, quantities
from wayword.planner.instantiate.ground_numbers import UNKNOWN, bits_of
from wayword.planner.instantiate.ground_task import Operator, Task
from wayword.planner.numeric.phases import Phases, is_about_time
from wayword.planner.temporal.ltlf import YES, Bits, Node, mentioned, true_at_end

Values: TypeAlias = tuple[float, ...]  # the clock, then each variable
_Formula: TypeAlias = Callable[[Values, int], float]  # of the values and the facts
_Change: TypeAlias = tuple[Node | None, int, int, _Formula]  # when, to which, 1 to add, -1 to take or 0 to set, what


class Meters:
    def __init__(self, task: Task, for_proof: bool = False) -> None:
        """A proof knows only some facts, so variables that depend on facts are left out, and their tests unanswered."""
        assert task.numbers
        self._numbers = numbers = task.numbers
        self._wanted = _wanted(task)
        self.phases = Phases(numbers.tests, self._wanted, numbers.initial[TIMES[0]])
        changes = [(condition, update) for updates in numbers.updates.values() for condition, update in updates]
        if any(time in quantities(update.value) for _, update in changes for time in TIMES):
            raise InputError("an action's effect cannot read the time")
        self._vague = self._vague_quantities() if for_proof else set()
        self._places = {q: place for place, q in enumerate(q for q in numbers.initial if q not in self._vague)}
        self.start: Values = tuple(numbers.initial[quantity] for quantity in self._places)
        tests = {
            test: bit
            for test, bit in numbers.tests.items()
            if bit & numbers.variable_tests and not is_about_time(test) and self._vague.isdisjoint(quantities(test))
        }
        self.answered = sum(tests.values()) | self.phases.bits
        self._tests = [(self._compile(t.left), t.relation, self._compile(t.right), bit) for t, bit in tests.items()]
        self._steps: dict[Operator, tuple[_Formula | None, list[_Change]]] = {}
        directions = [(place, self._direction(quantity, tests)) for quantity, place in self._places.items() if place]
        self._exact = [place for place, direction in directions if direction is None]
        self._ranked = [(place, direction) for place, direction in directions if direction]

    def signature(self, step: Operator) -> Hashable:
        """Equal for steps that do the same to the numbers."""
        return self._numbers.durations.get(step), tuple(self._numbers.updates.get(step, ()))

    def after(self, step: Operator, values: Values, bits: int) -> Values | None:
        """None if the step cannot be taken, for want of a value."""
        duration, changes = self._steps.get(step) or self._compile_step(step)
        if not (duration or changes):
            return values
        changed = list(values)
        if duration:
            if not (seconds := duration(values, bits)) >= 0:
                return None
            changed[0] += seconds
        for condition, place, sign, amount in changes:
            if condition is None or true_at_end(condition, bits):
                changed[place] = changed[place] + sign * amount(values, bits) if sign else amount(values, bits)
                if not math.isfinite(changed[place]):
                    return None
        return tuple(changed)

    def passed(self, values: Values, started: float, bits: int) -> int:
        """The tests that are passed after a step that began at that time."""
        passed = self.phases.passed(started, values[0]) if self.phases.bits else 0
        for left, relation, right, bit in self._tests:
            if is_related(left(values, bits), relation, right(values, bits)):
                passed |= bit
        return passed

    def standing(self, values: Values) -> tuple[Hashable, Values]:
        """What must be equal for two states to be compared, and measures of which less is never worse."""
        exact = tuple([round(values[place], 9) if values[place] == values[place] else None for place in self._exact])
        measures = tuple([-direction * values[place] for place, direction in self._ranked])
        if not self.phases.bits:
            return exact, measures
        return (self.phases.of(values[0]), exact), (self.phases.folded(values[0]), *measures)

    def gap(self, tests: Bits, values: Values, bits: int) -> float:
        """How far the values are from giving these answers."""
        total = 0.0
        for left, _, right, bit in self._tests:
            if bit & (tests.true & ~bits | tests.false & bits):
                distance = abs(left(values, bits) - right(values, bits))
                total += 1 + (distance if math.isfinite(distance) else 0)
        return total

    def _vague_quantities(self) -> set[Quantity]:
        numbers = self._numbers
        vague = {UNKNOWN, *map(Quantity, numbers.sums)}
        changes = [(condition, update) for updates in numbers.updates.values() for condition, update in updates]
        while more := {u.target for c, u in changes if c != YES or not vague.isdisjoint(quantities(u.value))} - vague:
            vague |= more
        return vague

    def _compile_step(self, step: Operator) -> tuple[_Formula | None, list[_Change]]:
        duration = self._numbers.durations.get(step)
        signs = {"assign": 0, "increase": 1, "decrease": -1}
        self._steps[step] = (
            None if duration is None or not self._vague.isdisjoint(quantities(duration)) else self._compile(duration),
            [
                (None if condition == YES else condition, place, signs[update.kind], self._compile(update.value))
                for condition, update in self._numbers.updates.get(step, ())
                if (place := self._places.get(update.target)) is not None
            ],
        )
        return self._steps[step]

    def _compile(self, expression: Expression) -> _Formula:
        if isinstance(expression, Arithmetic):
            left, right = self._compile(expression.left), self._compile(expression.right)
            combine = _divide if expression.operator == "/" else OPERATIONS[expression.operator]
            return lambda values, bits: combine(left(values, bits), right(values, bits))
        if not isinstance(expression, Quantity):
            return lambda values, bits: expression
        if expression.name in self._numbers.sums:
            return lambda values, bits: self._numbers.total(expression.name, bits)
        place = self._places[expression]
        return lambda values, bits: values[place]

    def _direction(self, variable: Quantity, tests: dict[Compare, int]) -> int | None:
        """1 if more of it is never worse, -1 if less is never worse, 0 if it is all one, and otherwise None."""
        numbers = self._numbers
        amounts = [update.value for updates in numbers.updates.values() for _, update in updates]
        is_read = any(variable in quantities(amount) for amount in [*amounts, *numbers.durations.values()])
        if is_read or math.isnan(numbers.initial[variable]):
            return None
        pulls: set[int | None] = set()
        for test, bit in tests.items():
            if (slope := _slope(Arithmetic("-", test.left, test.right), variable)) == 0:
                continue
            if slope is None or test.relation == "==":
                return None
            slope *= 1 if test.relation[0] == ">" else -1
            pulls.update([slope] * bool(bit & self._wanted.true) + [-slope] * bool(bit & self._wanted.false))
        return pulls.pop() if len(pulls) == 1 else None if pulls else 0


def _divide(left: float, right: float) -> float:
    return operator.truediv(left, right) if right else math.nan


def _slope(expression: Expression, variable: Quantity) -> int | None:
    """The sign of the change as the variable grows, if it always has one sign."""
    if variable not in quantities(expression):
        return 0
    if not isinstance(expression, Arithmetic):
        return 1
    left, right = _slope(expression.left, variable), _slope(expression.right, variable)
    if left is None or right is None:
        return None
    if expression.operator in "+-":
        right *= 1 if expression.operator == "+" else -1
        return None if left * right < 0 else left or right
    if isinstance(expression.right, int | float):
        return left * (1 if expression.right > 0 else -1)
    if isinstance(expression.left, int | float) and expression.operator == "*":
        return right * (1 if expression.left > 0 else -1)
    return None


def _wanted(task: Task) -> Bits:
    """The tests that something wants passed, and those that something wants failed."""
    assert task.numbers
    true, false = mentioned(task.goal)
    both = bits_of(condition for updates in task.numbers.updates.values() for condition, _ in updates)
    for step in task.operators:
        true, false = true | step.true, false | step.false
        for effect in step.conditional:
            both |= effect.true | effect.false
    for axiom in (axiom for axioms in task.strata for axiom in axioms):
        both |= axiom.true | axiom.false
    return Bits(true | both, false | both)
