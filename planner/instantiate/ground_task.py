"""A ground task, with a bit for each fact that can change."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Fact
from wayword.planner.temporal.ltlf import Bits, Node, mentioned, simplified
from wayword.worlds.domain import GroundAction

if TYPE_CHECKING:
    from wayword.planner.instantiate.ground_numbers import Numbers


class Conditional(NamedTuple):
    true: int
    false: int
    add: int
    delete: int


@dataclass(slots=True, eq=False)
class Operator:
    action: GroundAction
    cost: float
    true: int  # the bits that must be set
    false: int  # and clear
    add: int
    delete: int
    conditional: list[Conditional]
    is_move: bool
    events: int = 0  # set only while the monitor reads the state that the step leads to

    def apply(self, bits: int) -> int:
        add, delete = self.add, self.delete
        for true, false, more, fewer in self.conditional:
            if bits & true == true and not bits & false:
                add |= more
                delete |= fewer
        return bits & ~delete | add


@dataclass(frozen=True)
class Task:
    bits: dict[Fact, int]
    initial: int
    operators: list[Operator]
    strata: list[list[Conditional]]  # axioms, which add derived facts
    derived: int
    position: int
    events: int
    goal: Node
    summary_facts: int = 0  # about summary objects, which stand for many: each may also be false at any time
    numbers: Numbers | None = None

    @cached_property
    def tests(self) -> int:
        return self.numbers.sum_tests | self.numbers.variable_tests if self.numbers else 0

    @property
    def width(self) -> int:
        """The facts' bits come first, then those of events and tests."""
        return len(self.bits) + (self.events | self.tests).bit_count()

    @cached_property
    def derived_from(self) -> int:
        """The bits that `derive` reads."""
        inputs = self.numbers.sum_inputs if self.numbers else 0
        for axiom in (axiom for axioms in self.strata for axiom in axioms):
            inputs |= axiom.true | axiom.false
        return inputs

    def derive(self, bits: int) -> int:
        bits &= ~self.derived
        if self.numbers and self.numbers.sum_tests:
            bits = bits & ~self.numbers.sum_tests | self.numbers.weigh(bits)
        for axioms in self.strata:
            before = None
            while before != (before := bits):
                for true, false, head, _ in axioms:
                    if bits & true == true and not bits & false:
                        bits |= head
        return bits


def each_bit(mask: int) -> list[int]:
    """The index of each set bit."""
    found = []
    while mask:
        found.append(index := mask.bit_length() - 1)
        mask ^= 1 << index
    return found


def with_any_answer(goal: Node, tests: int) -> Node:
    """The goal, if each of these tests always had the answer that is wanted of it."""
    return simplified(goal, lambda bits: Bits(bits.true & ~tests, bits.false & ~tests)) if tests else goal


def pruned(task: Task, deadline: Deadline) -> Task:
    """The task less the operators and effects that cannot serve the goal."""
    true, false = mentioned(task.goal)
    updating = task.numbers.updates if task.numbers else {}
    if task.numbers:
        true, false = true | task.numbers.inputs, false | task.numbers.inputs
    kept: set[Operator] = set()
    before = None
    while before != (before := (true, false)):
        deadline.check()
        for operator in task.operators:
            sets, clears = (operator.add | operator.events) & true, operator.delete & false
            if operator.conditional:
                deadline.check()
            for effect in operator.conditional:
                sets |= effect.add & true
                clears |= effect.delete & false
            if sets or clears or operator.is_move or operator in updating:
                kept.add(operator)
                # Making a fact false only so as to make it true again serves nothing.
                alone = (sets | clears).bit_count() == 1 and not sets & clears and operator not in updating
                true |= operator.true & ~clears if alone else operator.true
                false |= operator.false & ~sets if alone else operator.false
                for effect in operator.conditional:
                    if (effect.add | effect.delete) & (true | false):
                        true |= effect.true | effect.false
                        false |= effect.true | effect.false
        for axiom in (axiom for axioms in task.strata for axiom in axioms):
            if axiom.add & true:
                true, false = true | axiom.true, false | axiom.false
            if axiom.add & false:
                true, false = true | axiom.false, false | axiom.true
    operators = [operator for operator in task.operators if operator in kept]
    read = true | false | task.position
    for operator in operators:
        read |= operator.true | operator.false
    for operator in operators:
        operator.add &= read
        operator.delete &= read
        if operator.conditional:
            deadline.check()
            operator.conditional = [
                Conditional(effect.true, effect.false, effect.add & read, effect.delete & read)
                for effect in operator.conditional
                if (effect.add | effect.delete) & read
            ]
    strata = [axioms for stratum in task.strata if (axioms := [axiom for axiom in stratum if axiom.add & read])]
    return replace(task, operators=operators, strata=strata, initial=task.initial & read)
