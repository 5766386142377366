"""The task with nothing ever undone: what can be reached, and at about what cost."""

from __future__ import annotations

import math
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import or_
from typing import NamedTuple

from wayword.logic.deadline import Deadline
from wayword.planner.instantiate.ground_task import Conditional, Operator, Task
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.macro_moves import State, TaskSpace
from wayword.planner.temporal.ltlf import (
    NO,
    YES,
    AtEnd,
    AtLeast,
    Bits,
    Hold,
    Node,
    Then,
    demands,
    mentioned,
    simplified,
    true_at_end,
)

_MOST_RULES = 100_000  # with more, one estimate takes a twentieth of a second
UNDOING = 1000  # added to a step that undoes a goal, so that any other way comes first


def literals(true: int, false: int) -> list[int]:
    """Literal 2i says that bit i is set, and 2i + 1 that it is clear."""
    found = []
    for mask, offset in (true, 0), (false, 1):
        while mask:
            found.append(2 * (index := mask.bit_length() - 1) + offset)
            mask ^= 1 << index
    return found


class _View(NamedTuple):
    """What a state of the monitor means for the relaxed task."""

    needed: Node
    guards: list[tuple[Node, list[int]]]  # each release, with the rules that may not fire before it
    kept: Bits
    permits: dict[int, list[Node]]  # of a rule, the releases that nothing but its use would call for


class Relaxation:
    def __init__(self, space: TaskSpace, deadline: Deadline) -> None:
        self.space, self._deadline = space, deadline
        task = space.task
        true, false = mentioned(task.goal)
        if sum([1 + len(op.conditional) for op in task.operators]) > _MOST_RULES:
            raise GaveUp
        rules: list[tuple[Operator | None, int, int, int, int]] = []
        for op in deadline.watching(task.operators):
            rules.append((op, op.true, op.false, op.add | op.events, op.delete))
            rules += [(op, op.true | e.true, op.false | e.false, e.add, e.delete) for e in op.conditional]
        axioms = [axiom for stratum in task.strata for axiom in stratum]
        rules += [(None, *axiom) for axiom in axioms]
        for operator, needs_true, needs_false, _, _ in rules:
            true |= needs_true if operator else needs_true | needs_false
            false |= needs_false if operator else needs_true | needs_false
        width = task.width
        self._true, self._false = true, false
        self._size = 2 * width
        self.operators = [rule[0] for rule in rules]
        self.needs: list[list[int]] = []
        self.gives: list[list[int]] = []
        for _, needs_true, needs_false, add, delete in rules:
            deadline.check()
            self.needs.append(literals(needs_true, needs_false))
            self.gives.append(literals(add & self._true, delete & self._false))
        self._always_false = task.summary_facts | task.events | task.tests
        self._always_true = task.tests
        self._add_refutations(axioms)
        self._costs = [operator.cost + 1e-3 if operator else 0.0 for operator in self.operators]
        self.kept = final if type(final := demands(space.final)[0]) is Bits else YES
        goals = mentioned(space.final).true
        self._undoing = [
            (n, op.delete, op.add & self.kept.false & ~space.position)
            for n, op in enumerate(self.operators)
            if op and (op.delete & goals | op.add & self.kept.false) & ~space.position
        ]
        self._counts = [len(needs) for needs in self.needs]
        self._unconditional = [rule for rule, count in enumerate(self._counts) if not count]
        self._users: list[list[int]] = [[] for _ in range(self._size)]
        self.givers: dict[int, list[Operator]] = {}
        for rule, needs in enumerate(self.needs):
            for literal in needs:
                self._users[literal].append(rule)
            if (operator := self.operators[rule]) and not operator.is_move:
                for literal in self.gives[rule]:
                    self.givers.setdefault(literal, []).append(operator)
        self._views: dict[int, _View] = {}
        self._guarded: dict[Guard, list[int]] = {}
        self._literals: dict[Bits, list[int]] = {}
        self._ways: dict[int, list[list[int]]] = {}
        self.work = self._size + sum(self._counts) + sum(map(len, self.gives))  # of one estimate

    def _add_refutations(self, axioms: list[Conditional]) -> None:
        """A derived fact is false once each of its axioms has a false condition."""
        task = self.space.task
        refuted: dict[int, list[int]] = {}
        for true, false, head, _ in axioms:
            if true & task.derived:  # it may rest on itself, and then is false with no condition being so first
                self._always_false |= head
            refuted.setdefault(head, []).append(self._size)
            for literal in literals(false, true):
                self._add_rule([literal], self._size)
            self._size += 1
        for head, needs in refuted.items():
            self._add_rule(needs, literals(0, head)[0])

    def _add_rule(self, needs: list[int], gives: int) -> None:
        self.operators.append(None)
        self.needs.append(needs)
        self.gives.append([gives])

    def explore(self, state: State) -> tuple[list[float], list[int]]:
        """For each literal, the summed cost of reaching it, and the rule that does."""
        bits, watcher = state
        cost, supporter = [math.inf] * self._size, [-1] * self._size
        waiting, total = self._counts[:], self._costs[:]
        users, gives = self._users, self.gives
        met = self.met(bits)
        for rule, deleted, unwanted in self._undoing:
            if deleted & met or unwanted & ~bits:
                total[rule] += UNDOING
        guards = self._view(watcher).guards
        for _, rules in guards:
            for rule in rules:
                waiting[rule] += 1
        queue = [(total[rule], rule) for rule in self._unconditional if not waiting[rule]]
        for literal in literals((bits | self._always_true) & self._true, (~bits | self._always_false) & self._false):
            cost[literal] = 0.0
            for rule in users[literal]:
                waiting[rule] -= 1
                if not waiting[rule]:
                    queue.append((total[rule], rule))
        heapify(queue)
        while True:
            while queue:
                paid, rule = heappop(queue)
                for literal in gives[rule]:
                    if supporter[literal] < 0 and cost[literal]:
                        cost[literal], supporter[literal] = paid, rule
                        for user in users[literal]:
                            total[user] += paid
                            waiting[user] -= 1
                            if not waiting[user]:
                                heappush(queue, (total[user], user))
            if not guards or min(prices := [self.price(release, cost) for release, _ in guards]) == math.inf:
                return cost, supporter
            for price, (_, rules) in zip(prices, guards, strict=True):
                for rule in rules if price < math.inf else ():
                    total[rule] += price
                    waiting[rule] -= 1
                    if not waiting[rule]:
                        heappush(queue, (total[rule], rule))
            guards = [guard for price, guard in zip(prices, guards, strict=True) if price == math.inf]

    def met(self, bits: int) -> int:
        """The facts that already meet a part of the final goal."""
        return (self.kept.true & bits | _serving(self.space.final, bits)) & ~self.space.position

    def needed(self, state: State) -> Node:
        """What must at some time be true, from this state on."""
        return self._view(state[1]).needed

    def held_back(self, state: State) -> Bits:
        """The values that facts must keep until something else has happened."""
        return self._view(state[1]).kept

    def permits(self, state: State) -> dict[int, list[Node]]:
        """For each rule that is barred until something has happened, what that is."""
        return self._view(state[1]).permits

    def price(self, node: Node, cost: list[float]) -> float:
        if type(node) is Bits:
            return sum(map(cost.__getitem__, self.literals_of(node)))
        assert type(node) is AtLeast
        prices = sorted([self.price(part, cost) for part in node.parts])
        return sum(prices[: node.number]) if prices else math.inf

    def users(self, literal: int) -> int:
        return len(self._users[literal])

    def literals_of(self, node: Bits) -> list[int]:
        if node not in self._literals:
            self._literals[node] = literals(*node)
        return self._literals[node]

    def ways_to(self, literal: int) -> list[list[int]]:
        """What the steps that give it need, wherever they are taken; each set of needs once."""
        if literal not in self._ways:
            rest = ~self.space.position
            needs = dict.fromkeys((op.true & rest, op.false & rest) for op in self.givers.get(literal, ()))
            self._ways[literal] = [literals(*each) for each in needs]
        return self._ways[literal]

    def _view(self, watcher: int) -> _View:
        if watcher not in self._views:
            pending, guards, held = self.space.monitor.pending[watcher], [], YES
            permits: dict[int, list[Node]] = {}
            for guard in guards_of(pending, self.space.task):
                if guard not in self._guarded:
                    self._deadline.check()
                    breaking = {step for step in self.space.task.operators if surely_breaks(step, guard)}
                    self._guarded[guard] = [rule for rule, step in enumerate(self.operators) if step in breaking]
                guards.append((guard.release, self._guarded[guard]))
                for rule in self._guarded[guard] if guard.is_weak and guard.release != NO else ():
                    permits.setdefault(rule, []).append(guard.release)
                held = Bits(held.true | guard.kept.true, held.false | guard.kept.false)
            awaited, final = needed(pending), self.space.final
            self._views[watcher] = _View(
                final if awaited == YES else AtLeast(2, (final, awaited)), guards, held, permits
            )
        return self._views[watcher]


class Guard(NamedTuple):
    """Facts that must keep their values until a release."""

    kept: Bits
    release: Node  # what it needs
    releasing: Bits  # all that that mentions
    is_weak: bool


def guards_of(pending: Node, task: Task) -> list[Guard]:
    guards = []
    for part in demands(pending):
        if type(part) is Hold and type(kept := demands(part.hold)[0]) is Bits and kept != YES:
            releasing = mentioned(release := needed(part.release))
            if not (releasing.true | releasing.false) & (task.derived | task.tests):
                guards.append(Guard(kept, release, releasing, part.weak))
    return guards


def surely_breaks(step: Operator, guard: Guard) -> bool:
    """Whether the step breaks what is kept, and cannot bring the release with it."""
    kept, sets, clears = guard.kept, step.add | step.events, step.delete
    breaks = sets & kept.false
    if not (breaks or clears & kept.true):
        return False
    for effect in step.conditional:
        sets, clears = sets | effect.add, clears | effect.delete
    is_broken = breaks or step.delete & ~sets & kept.true
    return bool(is_broken) and not (sets & guard.releasing.true or clears & guard.releasing.false)


def needed(node: Node) -> Node:
    """What must at some time be true for the formula to be."""
    if type(node) is Bits:
        return node
    if type(node) is AtLeast:
        return AtLeast(node.number, tuple(map(needed, node.parts)))  # not merged: they may hold at different times
    if type(node) is Hold:
        return YES if node.weak else needed(node.release)
    assert isinstance(node, Then | AtEnd)
    return YES if isinstance(node, Then) and node.weak else needed(node.body)


def needs_any_of(node: Node, lost: Bits) -> bool:
    """Whether the formula cannot be met without one of these literals."""
    return simplified(needed(node), lambda bits: NO if bits.true & lost.true or bits.false & lost.false else YES) == NO


def _serving(node: Node, bits: int) -> int:
    if type(node) is Bits:
        return node.true if true_at_end(node, bits) else 0
    assert type(node) is AtLeast
    found = [serving for part in node.parts if (serving := _serving(part, bits))]
    return reduce(or_, found[: node.number], 0)
