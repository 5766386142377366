"""The task with nothing ever undone: what can be reached, at about what cost, and which steps help (after FF)."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from typing import NamedTuple

from wayword.logic.deadline import Deadline
from wayword.planner.monitor import YES, AtEnd, AtLeast, Bits, Hold, Node, Then, demands, mentioned
from wayword.planner.space import State, TaskSpace
from wayword.planner.task import Conditional, Operator, each_bit

_FEW_GOALS = 8
_ALTERNATIVES = 3  # of a choice, how many options beyond the cheapest also count as helpful


class Estimate(NamedTuple):
    steps: int  # other than moves
    cost: float
    helpful: list[Operator]
    pursued: set[int]  # the literals that its steps are for


def literals(true: int, false: int) -> list[int]:
    """Literal 2i says that bit i is set, and 2i + 1 that it is clear."""
    return [2 * index for index in each_bit(true)] + [2 * index + 1 for index in each_bit(false)]


class Relaxation:
    def __init__(self, space: TaskSpace, deadline: Deadline, every_literal: bool = False) -> None:
        self.space = space
        task = space.task
        true, false = mentioned(task.goal)
        rules: list[tuple[Operator | None, int, int, int, int]] = []
        for op in task.operators:
            rules.append((op, op.true, op.false, op.add | op.events, op.delete))
            rules += [(op, op.true | e.true, op.false | e.false, e.add, e.delete) for e in op.conditional]
        axioms = [axiom for stratum in task.strata for axiom in stratum]
        rules += [(None, *axiom) for axiom in axioms]
        for operator, needs_true, needs_false, _, _ in rules:
            true |= needs_true if operator else needs_true | needs_false
            false |= needs_false if operator else needs_true | needs_false
        width = len(task.bits) + task.events.bit_count()
        self._true, self._false = ((1 << width) - 1,) * 2 if every_literal else (true, false)
        self._size = 2 * width
        self._operators = [rule[0] for rule in rules]
        self._needs: list[list[int]] = []
        self._gives: list[list[int]] = []
        for _, needs_true, needs_false, add, delete in rules:
            deadline.check()
            self._needs.append(literals(needs_true, needs_false))
            self._gives.append(literals(add & self._true, delete & self._false))
        self._always_false = task.vague | task.events
        self._add_refutations(axioms)
        self._costs = [operator.cost + 1e-3 if operator else 0.0 for operator in self._operators]
        self._counts = [len(needs) for needs in self._needs]
        self._unconditional = [rule for rule, count in enumerate(self._counts) if not count]
        self._users: list[list[int]] = [[] for _ in range(self._size)]
        self.givers: dict[int, list[Operator]] = {}
        for rule, needs in enumerate(self._needs):
            for literal in needs:
                self._users[literal].append(rule)
            if (operator := self._operators[rule]) and not operator.is_move:
                for literal in self._gives[rule]:
                    self.givers.setdefault(literal, []).append(operator)
        self._views: dict[int, tuple[Node, list[tuple[Node, list[int]]]]] = {}
        self._estimates: dict[State, Estimate | None] = {}
        self._literals: dict[Bits, list[int]] = {}
        self.work = self._size + sum(self._counts) + sum(map(len, self._gives))  # of one estimate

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
        self._operators.append(None)
        self._needs.append(needs)
        self._gives.append([gives])

    def explore(self, state: State) -> tuple[list[float], list[int]]:
        """For each literal, the summed cost of reaching it, and the rule that does."""
        bits, watcher = state
        cost, supporter = [math.inf] * self._size, [-1] * self._size
        waiting, total = self._counts[:], self._costs[:]
        users, gives = self._users, self._gives
        guards = self._view(watcher)[1]
        for _, rules in guards:
            for rule in rules:
                waiting[rule] += 1
        ready = [rule for rule in self._unconditional if not waiting[rule]]
        for literal in literals(bits & self._true, (~bits | self._always_false) & self._false):
            cost[literal] = 0.0
            for rule in users[literal]:
                waiting[rule] -= 1
                if not waiting[rule]:
                    ready.append(rule)
        queue: list[tuple[float, int]] = []
        for rule in ready:
            heappush(queue, (total[rule], rule))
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
            prices = [self.price(release, cost) for release, _ in guards]
            if min(prices, default=math.inf) == math.inf:
                return cost, supporter
            for price, (_, rules) in zip(prices, guards, strict=True):
                for rule in rules if price < math.inf else ():
                    total[rule] += price
                    waiting[rule] -= 1
                    if not waiting[rule]:
                        heappush(queue, (total[rule], rule))
            guards = [guard for price, guard in zip(prices, guards, strict=True) if price == math.inf]

    def needed(self, state: State) -> Node:
        """What must at some time be true, from this state on."""
        return self._view(state[1])[0]

    def price(self, node: Node, cost: list[float]) -> float:
        if type(node) is Bits:
            return sum([cost[literal] for literal in self._literals_of(node)])
        assert type(node) is AtLeast
        prices = sorted([self.price(part, cost) for part in node.parts])
        return sum(prices[: node.number]) if prices else math.inf

    def users(self, literal: int) -> int:
        return len(self._users[literal])

    def making_room(self, estimate: Estimate, state: State) -> list[Operator]:
        """Steps that give more of what the plan's steps use up, such as putting down what is no longer needed."""
        used_up = 0
        for literal in estimate.pursued:
            for operator in self.givers[literal]:
                used_up |= operator.true & operator.delete
        lacking = used_up & ~state[0] & ~self.space.position
        found = (
            op
            for literal in literals(lacking, 0)
            if literal not in estimate.pursued
            for op in self.givers.get(literal, ())
        )
        return [operator for operator in dict.fromkeys(found) if operator not in estimate.helpful]

    def estimate(self, state: State) -> Estimate | None:
        """None if the goal is out of reach from the state."""
        if state not in self._estimates:
            self._estimates[state] = self._estimate(state)
        return self._estimates[state]

    def _estimate(self, state: State) -> Estimate | None:
        if self.space.is_goal(state):
            return Estimate(0, 0.0, [], set())
        cost, supporter = self.explore(state)
        goal = self.needed(state)
        if self.price(goal, cost) == math.inf:
            return None
        plan: dict[Operator, None] = {}
        helpful: dict[Operator, None] = {}
        pursued: set[int] = set()
        is_ready, bits = self.space.is_ready, state[0]

        def achieve(wanted: list[int], given: set[int], steps: dict[Operator, None]) -> None:
            stack = [(literal, False) for literal in wanted[::-1] if cost[literal]]
            while stack:
                literal, prepared = stack.pop()
                if literal in given and not prepared:
                    continue
                rule = supporter[literal]
                if not prepared:
                    stack.append((literal, True))
                    # The dearest need comes first, as meeting it often meets the others on the way.
                    stack += [(need, False) for need in sorted(self._needs[rule], key=cost.__getitem__) if cost[need]]
                    continue
                given.update(self._gives[rule])
                if operator := self._operators[rule]:
                    steps[operator] = None
                    if not operator.is_move:
                        pursued.add(literal)
                        if is_ready(operator, bits):
                            helpful.update({op: None for op in self.givers[literal] if is_ready(op, bits)})

        def choose(node: Node, chosen: list[int], others: list[list[int]]) -> None:
            if type(node) is Bits:
                chosen += self._literals_of(node)
                return
            assert type(node) is AtLeast
            priced = sorted(((self.price(part, cost), n, part) for n, part in enumerate(node.parts)))
            for _, _, part in priced[: node.number]:
                choose(part, chosen, others)
            if priced[node.number - 1][0] and node.number < len(priced):
                for price, _, part in priced[node.number : node.number + _ALTERNATIVES]:
                    if price < math.inf:
                        others.append([])
                        choose(part, others[-1], [])

        chosen: list[int] = []
        others: list[list[int]] = []
        choose(goal, chosen, others)
        # What can be done at once comes first, so that it frees what the rest needs.
        chosen.sort(
            key=lambda literal: (cost[literal] and not self._is_at_hand(supporter[literal], bits), cost[literal])
        )
        achieve(chosen, given := set[int](), plan)
        for literal in chosen if len(chosen) <= _FEW_GOALS else ():
            others += self._other_ways(literal, cost, supporter[literal])
        for other in others:
            achieve(other, set(given), {})
        return Estimate(*self._measure(plan, state), list(helpful), pursued)

    def _other_ways(self, literal: int, cost: list[float], best: int) -> list[list[int]]:
        """What the next cheapest steps to a goal need, if they would handle other objects."""
        if not cost[literal] or len(self.givers.get(literal, ())) < 2:
            return []
        ways: dict[tuple[int, ...], float] = {}
        for operator in self.givers[literal]:
            needs = tuple(literals(operator.true & ~self.space.position, operator.false & ~self.space.position))
            ways[needs] = sum([cost[need] for need in needs])
        ranked = sorted(ways, key=ways.__getitem__)[: _ALTERNATIVES + 1]
        return [
            list(needs) for needs in ranked if 0 < ways[needs] < math.inf and not set(needs) <= set(self._needs[best])
        ]

    def _is_at_hand(self, rule: int, bits: int) -> bool:
        operator = self._operators[rule]
        return operator is not None and not operator.is_move and self.space.is_ready(operator, bits)

    def _measure(self, plan: dict[Operator, None], state: State) -> tuple[int, float]:
        steps = cleared = added = 0
        for operator in plan:
            if not operator.is_move:
                steps += 1
                cleared |= operator.delete
                added |= operator.add
        final = demands(self.space.final)[0]
        undone = 0  # goals that hold now, but that the plan undoes on its way
        if type(final) is Bits:
            undone = (final.true & state[0] & cleared | final.false & ~state[0] & added).bit_count()
        waits = _waits(self.space.monitor.pending[state[1]])
        return steps + undone + waits, sum([operator.cost for operator in plan]) + undone

    def _literals_of(self, node: Bits) -> list[int]:
        if node not in self._literals:
            self._literals[node] = literals(*node)
        return self._literals[node]

    def _view(self, watcher: int) -> tuple[Node, list[tuple[Node, list[int]]]]:
        """What is still needed, and the rules that may not fire before each release."""
        if watcher not in self._views:
            pending, guards = self.space.monitor.pending[watcher], []
            for part in demands(pending):
                if type(part) is Hold and type(kept := demands(part.hold)[0]) is Bits and kept != YES:
                    release = _needed(part.release)
                    true, false = mentioned(release)
                    if not (true | false) & self.space.task.derived:
                        guards.append((release, self._breaking(kept, true, false)))
            self._views[watcher] = AtLeast(2, (self.space.final, _needed(pending))), guards
        return self._views[watcher]

    def _breaking(self, kept: Bits, release_true: int, release_false: int) -> list[int]:
        """The rules of the operators that surely break what is kept, and cannot bring its release in the same step."""
        rules = []
        for rule, op in enumerate(self._operators):
            if op and ((op.add | op.events) & kept.false or op.delete & kept.true):
                sets, clears = op.add | op.events, op.delete
                for effect in op.conditional:
                    sets, clears = sets | effect.add, clears | effect.delete
                breaks = (op.add | op.events) & kept.false or op.delete & ~sets & kept.true
                if breaks and not (sets & release_true or clears & release_false):
                    rules.append(rule)
        return rules


def _needed(node: Node) -> Node:
    if type(node) is Bits:
        return node
    if type(node) is AtLeast:
        return AtLeast(node.number, tuple(map(_needed, node.parts)))  # not merged: they may hold at different times
    if type(node) is Hold:
        return YES if node.weak else _needed(node.release)
    assert isinstance(node, Then | AtEnd)
    return YES if isinstance(node, Then) and node.weak else _needed(node.body)


def _waits(node: Node) -> int:
    """How many things are still awaited."""
    if type(node) is AtLeast:
        return sum(sorted(map(_waits, node.parts))[: node.number])
    return 1 + _waits(node.release) if type(node) is Hold and not node.weak else 0
