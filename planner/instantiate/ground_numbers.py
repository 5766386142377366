"""The numeric part of a ground task. Each comparison that can change is a *test*, and has a bit like a fact."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from wayword.logic.arithmetic import evaluate, is_related, key_of
from wayword.logic.definitions import Total, predicates_under
from wayword.logic.formulas import (
    TIMES,
    TRUE,
    Compare,
    Expression,
    Formula,
    Not,
    Quantity,
    map_quantities,
    quantities,
    substitute,
)
from wayword.logic.truth import Binding, Trace
from wayword.planner.slice.subworld import Slice
from wayword.planner.temporal.ltlf import NO, YES, Bits, Node, mentioned, true_at_end
from wayword.worlds.domain import Update

if TYPE_CHECKING:
    from wayword.planner.instantiate.ground_task import Operator

UNKNOWN = Quantity("\0unknown")  # in place of a number that belongs to a summary object


class Addend(NamedTuple):
    amount: float
    counted: Node  # when it counts, and when it does not. In a summary of a world, both can be true
    left_out: Node


@dataclass
class Numbers:
    """Expressions are ground, and what never changes is written into them: NaN if it has no value."""

    tests: dict[Compare, int]
    initial: dict[Quantity, float]  # of the variables that a test rests on, the clock among them
    sums: dict[str, list[Addend]]
    updates: dict[Operator, list[tuple[Node, Update]]]  # each with its condition
    durations: dict[Operator, Expression]  # empty unless a test reads the time
    wait_events: int | None  # those that any wait sets; None if the agent may not wait
    is_summary: bool  # then a sum may have more addends than are listed
    _weighed: dict[int, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._of_sums = {
            test: bit for test, bit in self.tests.items() if all(q.name in self.sums for q in quantities(test))
        }
        self.sum_tests = sum(self._of_sums.values())  # they follow from the facts, as derived facts do
        self.variable_tests = sum(self.tests.values()) - self.sum_tests
        self.sum_inputs = bits_of(addend.counted for addends in self.sums.values() for addend in addends)
        conditions = bits_of(condition for updates in self.updates.values() for condition, _ in updates)
        self.inputs = self.sum_inputs | conditions

    def total(self, name: str, bits: int) -> float:
        return sum([amount for amount, counted, _ in self.sums[name] if true_at_end(counted, bits)])

    def weigh(self, bits: int) -> int:
        """The tests of sums that are passed."""
        bits &= self.sum_inputs
        if bits not in self._weighed:
            totals = {name: self.total(name, bits) for name in self.sums}
            self._weighed[bits] = sum(bit for test, bit in self._of_sums.items() if passes(test, totals))
        return self._weighed[bits]


def bits_of(nodes: Iterable[Node]) -> int:
    mask = 0
    for true, false in map(mentioned, nodes):
        mask |= true | false
    return mask


def passes(test: Compare, values: dict[str, float]) -> bool:
    """For a test whose quantities have no arguments."""
    left, right = (evaluate(side, {}, lambda key: values[key[0]]) for side in (test.left, test.right))
    return is_related(left, test.relation, right)


class NumberGrounder:
    def __init__(self, part: Slice, condition: Callable[[Formula], Node], new_bit: Callable[[], int]) -> None:
        self._part, self._world, self._domain = part, part.world, part.world.domain
        self._condition, self._new_bit = condition, new_bit
        self._summaries = part.summaries
        self._changing = {*self._domain.updated, *self._domain.totals, *(time.name for time in TIMES)}
        self.tests: dict[Compare, int] = {}

    def test(self, compare: Compare, binding: Binding, value: bool) -> Node:
        left, right = self._ground(compare.left, binding), self._ground(compare.right, binding)
        if isinstance(left, int | float) and isinstance(right, int | float):
            return YES if is_related(left, compare.relation, right) == value else NO
        test = Compare(left, compare.relation, right)
        if test not in self.tests:
            self.tests[test] = self._new_bit()
        return Bits(self.tests[test], 0) if value else Bits(0, self.tests[test])

    def numbers(self, operators: Sequence[Operator], wait_events: int | None) -> Numbers | None:
        """None if no number matters."""
        if not self.tests:
            return None
        updates = {op: found for op in operators if (found := list(self._updates(op)))}
        read = dict.fromkeys(quantity for test in self.tests for quantity in quantities(test))
        is_timed = any(time in read for time in TIMES)
        durations = {operator: self._duration(operator) for operator in operators} if is_timed else {}
        read |= dict.fromkeys(quantity for duration in durations.values() for quantity in quantities(duration))
        sources = [(u.target, quantities(u.value)) for found in updates.values() for _, u in found]
        while more := [q for target, used in sources if target in read for q in used if q not in read]:
            read |= dict.fromkeys(more)
        sums = {q.name: self._addends(self._domain.totals[q.name]) for q in read if q.name in self._domain.totals}
        initial = {q: self._initial(q) for q in read if q.name not in sums and q not in (*TIMES, UNKNOWN)}
        updates = {op: kept for op, found in updates.items() if (kept := [u for u in found if u[1].target in read])}
        return Numbers(
            self.tests,
            {TIMES[0]: self._world.clock} | initial,
            sums,
            updates,
            durations,
            wait_events,
            bool(self._summaries),
        )

    def _initial(self, quantity: Quantity) -> float:
        value = self._world.number(key_of(quantity, {}))
        return math.nan if value is None else value

    def _ground(self, expression: Expression, binding: Binding) -> Expression:
        def bound(quantity: Quantity) -> Expression:
            name, *args = key_of(quantity, binding)
            if self._summaries and any(arg in self._summaries or arg not in self._part.objects for arg in args):
                return UNKNOWN
            return Quantity(name, tuple(args)) if name in self._changing else self._initial(Quantity(name, tuple(args)))

        found = map_quantities(expression, bound)
        if quantities(found):
            return found
        value = evaluate(found, {}, lambda _: None)
        return math.nan if value is None else float(value)

    def _binding(self, operator: Operator) -> dict[str, str]:
        parameters = self._domain.actions[operator.action.name].parameters
        return {var.name: arg for (var, _), arg in zip(parameters, operator.action.args, strict=False)}

    def _duration(self, operator: Operator) -> Expression:
        duration = self._domain.actions[operator.action.name].duration
        if duration is None:
            return float(operator.action.args[-1])
        return float(duration) if isinstance(duration, int | float) else self._ground(duration, self._binding(operator))

    def _updates(self, operator: Operator) -> Iterator[tuple[Node, Update]]:
        for effect in self._domain.actions[operator.action.name].effects:
            for names in product(*(self._part.members(kind) for _, kind in effect.variables)) if effect.updates else ():
                binding = self._binding(operator) | {
                    v.name: n for (v, _), n in zip(effect.variables, names, strict=True)
                }
                condition: Node = YES
                if effect.condition != TRUE:
                    parameters = self._domain.actions[operator.action.name].parameters + effect.variables
                    condition = self._condition(
                        substitute(effect.condition, {v: binding[v.name] for v, _ in parameters})
                    )
                for update in effect.updates if condition != NO else ():
                    target = self._ground(update.target, binding)
                    if isinstance(target, Quantity) and target != UNKNOWN:
                        is_one = self._summaries and not set(names).isdisjoint(self._summaries)  # or none, or many
                        value = UNKNOWN if is_one else self._ground(update.value, binding)
                        yield condition, Update(update.kind, target, value)

    def _addends(self, total: Total) -> list[Addend]:
        """Of the slice's objects, and of those outside it that count already or would come along with one."""
        world, start = self._world, Trace(self._world)
        found: dict[str, Addend | None] = {}

        def consider(name: str) -> bool:
            condition = substitute(total.condition, {total.var: name})
            counted = self._condition(condition)
            amount = start.value(total.amount, {total.var.name: name}) if counted != NO else None
            found[name] = Addend(amount, counted, self._condition(Not(condition))) if amount else None
            return counted != NO

        carriers = [name for name in self._part.members(total.type) if name not in self._summaries and consider(name)]
        if not (self._part.is_whole or self._summaries):
            under = sorted(predicates_under(total.condition, self._domain.derived) & self._domain.fluents)
            links = [name for name in under if len(self._domain.predicates[name]) == 2]
            inside = [fact[1] for name in carriers for link in links for fact in world.facts.matching(link, 1, name)]
            for name in inside:
                if name not in found and name in world.members(total.type):
                    consider(name)
        return [addend for addend in found.values() if addend]
