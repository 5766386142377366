"""How far a state is from the goal, and which steps help, by a plan for the relaxed task (after FF)."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import copy
from itertools import chain
from typing import NamedTuple

from wayword.planner.instantiate.ground_task import Operator, each_bit
from wayword.planner.search.macro_moves import State
from wayword.planner.search.relaxation import UNDOING, Relaxation, literals
from wayword.planner.temporal.ltlf import YES, AtLeast, Bits, Hold, Node

_FEW_GOALS = 8
_ALTERNATIVES = 3  # of a choice, how many options beyond the cheapest also count as helpful


class Estimate(NamedTuple):
    steps: int  # other than moves
    cost: float
    helpful: list[Operator]
    due: list[Operator]  # those of them that are not for a goal which must wait its turn
    pursued: set[int]  # the literals that its steps are for
    relied_on: int  # the facts that its steps use up, counters aside


class Estimator:
    def __init__(self, relaxation: Relaxation) -> None:
        self.relaxation, self.space = relaxation, relaxation.space
        self._predicates = [fact[0] for fact in self.space.task.bits]
        self._estimates: dict[State, Estimate | None] = {}
        self._handled: dict[Operator, int] = {}

    def __call__(self, state: State) -> Estimate | None:
        """None if the goal is out of reach from the state."""
        if state not in self._estimates:
            self._estimates[state] = self._estimate(state)
        return self._estimates[state]

    def making_room(self, estimate: Estimate, state: State) -> list[Operator]:
        """Steps that give more of what the plan's steps use up, such as putting down what is no longer needed."""
        givers, used_up = self.relaxation.givers, 0
        for literal in estimate.pursued:
            for operator in givers[literal]:
                used_up |= operator.true & operator.delete
        lacking = set(literals(used_up & ~state[0] & ~self.space.position, 0)) - estimate.pursued
        found = dict.fromkeys(chain.from_iterable([givers.get(literal, ()) for literal in sorted(lacking)]))
        return [op for op in found if not op.true & op.delete & estimate.relied_on and op not in estimate.helpful]

    def _estimate(self, state: State) -> Estimate | None:
        if self.space.is_goal(state):
            return Estimate(0, 0.0, [], [], set(), 0)
        plan = _RelaxedPlan(self.relaxation, state, self._uses_up)
        if not plan.extract():
            return None
        bits, kept = state[0], self.relaxation.kept
        cleared = added = relied_on = 0
        jobs = [operator for operator in plan.operators if not operator.is_move]
        short: dict[int, int] = {}  # how often each fact is used up, less how often it is given or true now
        for operator in jobs:
            cleared |= operator.delete
            added |= operator.add
            if used := self._uses_up(operator):
                relied_on |= used
                short[used] = short.get(used, -bool(bits & used)) + 1
        for operator in jobs:
            for index in each_bit(operator.add & relied_on):
                short[1 << index] -= 1
        steps = len(jobs) + sum([count for count in short.values() if count > 0])
        undone = (plan.met & cleared | kept.false & ~bits & added).bit_count()  # goals that hold now
        steps += undone + waits(self.space.monitor.pending[state[1]])
        cost = sum([operator.cost for operator in plan.operators]) + undone
        return Estimate(steps, cost, list(plan.helpful), plan.due(), plan.pursued, relied_on)

    def _uses_up(self, operator: Operator) -> int:
        """The one most particular fact that the step takes away and does not replace in kind: a thing, not a hand."""
        if operator not in self._handled:
            replaced = {self._predicates[index] for index in each_bit(operator.add)}
            taken = each_bit(operator.true & operator.delete & ~self.space.position)
            used = [index for index in taken if self._predicates[index] not in replaced]
            self._handled[operator] = 1 << min(used, key=lambda index: self.relaxation.users(2 * index)) if used else 0
        return self._handled[operator]


class _RelaxedPlan:
    def __init__(self, relaxation: Relaxation, state: State, uses_up: Callable[[Operator], int]) -> None:
        self._uses_up = uses_up
        self._relaxation, self._state, self._is_ready = relaxation, state, relaxation.space.is_ready
        self._cost, self._supporter = relaxation.explore(state)
        self.met = relaxation.met(state[0])
        self._permits = relaxation.permits(state)
        self.operators: dict[Operator, None] = {}
        self.helpful: dict[Operator, None] = {}
        self.pursued: set[int] = set()
        self._chosen: list[int] = []

    def extract(self) -> bool:
        goal, cost = self._relaxation.needed(self._state), self._cost
        if self._relaxation.price(goal, cost) == math.inf:
            return False
        others: list[list[int]] = []
        self._chosen = chosen = [literal for literal in self._choose(goal, others, 0) if cost[literal]]
        # What can be done at once comes first, so that it frees what the rest needs.
        chosen.sort(key=lambda literal: (not self._is_at_hand(self._supporter[literal]), cost[literal]))
        self._achieve(chosen, given := set[int](), self.operators)
        for literal in chosen if len(chosen) <= _FEW_GOALS else ():
            others += self._other_ways(literal)
        for other in others:
            self._achieve(other, set(given), {})
        return True

    def due(self) -> list[Operator]:
        """The helpful steps for the goals whose turn has come."""
        kept = self._relaxation.held_back(self._state)
        if kept == YES or (waiting := set(literals(kept.false, kept.true))).isdisjoint(self._chosen):
            return list(self.helpful)
        plan = copy(self)
        plan.helpful, plan.pursued = {}, set()
        plan._achieve([literal for literal in self._chosen if literal not in waiting], set(), {})
        return list(plan.helpful or self.helpful)

    def _choose(self, node: Node, others: list[list[int]], claimed: int) -> list[int]:
        """The literals of the cheapest way to meet the node. Those of the next cheapest go to `others`.

        A way that needs a thing which an earlier choice has `claimed` comes last.
        """
        if type(node) is Bits:
            return self._relaxation.literals_of(node)
        assert type(node) is AtLeast
        parts = list(node.parts)
        if node.number < len(parts):
            priced = [(self._relaxation.price(part, self._cost), n) for n, part in enumerate(parts)]
            ways = {n: self._choose(parts[n], [], claimed) for price, n in priced if price < math.inf}
            ranked = sorted((bool(self._claims(ways[n]) & claimed), price, n) for price, n in priced if n in ways)
            if ranked[node.number - 1][1]:
                others += [ways[n] for _, _, n in ranked[node.number : node.number + _ALTERNATIVES]]
            parts = [parts[n] for _, _, n in ranked[: node.number]]
        chosen: list[int] = []
        for part in parts:
            chosen += (wanted := self._choose(part, others, claimed))
            claimed |= self._claims(wanted)
        return chosen

    def _claims(self, wanted: list[int]) -> int:
        claimed = 0
        for literal in wanted:
            if self._cost[literal] and (operator := self._relaxation.operators[self._supporter[literal]]):
                claimed |= self._uses_up(operator)
        return claimed

    def _achieve(self, wanted: list[int], given: set[int], operators: dict[Operator, None]) -> None:
        relaxation, cost, bits, met = self._relaxation, self._cost, self._state[0], self.met
        unwanted = relaxation.kept.false & ~bits & ~relaxation.space.position
        stack = [(literal, False) for literal in wanted[::-1] if cost[literal]]
        while stack:
            literal, prepared = stack.pop()
            if literal in given and not prepared:
                continue
            rule = self._supporter[literal]
            if not prepared:
                stack.append((literal, True))
                # The dearest need comes first, as meeting it often meets the others on the way.
                needs = relaxation.needs[rule]
                for permit in self._permits.get(rule, ()):
                    needs = needs + self._choose(permit, [], 0)
                for need in sorted(needs, key=cost.__getitem__):
                    if cost[need] and need not in given:
                        stack.append((need, False))
                continue
            given.update(relaxation.gives[rule])
            if operator := relaxation.operators[rule]:
                operators[operator] = None
                if not operator.is_move:
                    self.pursued.add(literal)
                    if self._is_ready(operator, bits):
                        for other in relaxation.givers[literal]:
                            undoes = other.delete & met or other.add & unwanted
                            if other is operator or (not undoes and self._is_ready(other, bits)):
                                self.helpful[other] = None

    def _other_ways(self, goal: int) -> list[list[int]]:
        """What the next cheapest steps to a goal need, if they would handle other objects."""
        relaxation = self._relaxation
        if len(ways := relaxation.ways_to(goal)) < 2:
            return []
        priced = sorted((sum([self._cost[need] for need in needs]), needs) for needs in ways)[: _ALTERNATIVES + 1]
        best = set(relaxation.needs[self._supporter[goal]])
        return [needs for price, needs in priced if 0 < price < UNDOING and not best.issuperset(needs)]

    def _is_at_hand(self, rule: int) -> bool:
        operator = self._relaxation.operators[rule]
        return operator is not None and not operator.is_move and self._is_ready(operator, self._state[0])


def waits(node: Node) -> int:
    """How many things are still awaited."""
    if type(node) is AtLeast:
        return sum(sorted(map(waits, node.parts))[: node.number])
    return 1 + waits(node.release) if type(node) is Hold and not node.weak else 0
