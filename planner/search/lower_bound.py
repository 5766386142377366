"""A cost that every plan from a state must reach, which lets A* prove a plan the cheapest.

Keep of each step's conditions only where it is taken and the one literal that it hands on, such as a thing's place.
Distances in the graph of literals and positions that is left are never too high.
"""

from __future__ import annotations

import math
from heapq import heappop, heappush

from wayword.planner.instantiate.ground_task import Operator
from wayword.planner.search.macro_moves import State
from wayword.planner.search.relaxation import Relaxation, literals
from wayword.planner.temporal.ltlf import AtLeast, Bits, Node

_FREE = -1  # in place of a literal: nothing is needed
_Table = dict[int, list[tuple[float, int, int]]]  # by position, cheapest first: a cost, and the bit and value it needs


class LowerBound:
    def __init__(self, relaxation: Relaxation) -> None:
        self._relaxation, self._space = relaxation, relaxation.space
        self._position = self._space.position
        self._computed = self._space.task.derived | self._space.task.tests
        self._tables: dict[int, _Table] = {}
        self._handed_on: dict[Operator, int] = {}
        self._reach, _ = relaxation.explore(self._space.start)
        self._arrivals: dict[int, list[tuple[int, float]]] = {self._space.start[0] & self._position: []}
        self._taken: dict[Operator, list[tuple[int, int]]] = {operator: [] for operator in self._space.actions}
        self._map_positions()

    def __call__(self, state: State) -> float:
        return self._bound(self._relaxation.needed(state), state[0]) if not self._space.is_goal(state) else 0

    def _map_positions(self) -> None:
        mask, by_place = self._position, dict[tuple[int, int], list[Operator]]()
        for operator in self._space.actions:
            by_place.setdefault((operator.true & mask, operator.false & mask), []).append(operator)
        positions = list(self._arrivals)
        for position in positions:
            moves = [(target, move.cost) for move, target, _, _ in self._space.exits(position)]
            for (true, false), operators in by_place.items():
                if position & true == true and not position & false:
                    for operator in operators:
                        after = (position & ~operator.delete | operator.add) & mask
                        self._taken[operator].append((position, after))
                        if after != position:
                            moves.append((after, operator.cost))
            for target, cost in moves:
                if target not in self._arrivals:
                    positions.append(target)
                self._arrivals.setdefault(target, []).append((position, cost))

    def _bound(self, node: Node, bits: int) -> float:
        if type(node) is AtLeast:
            return sorted([self._bound(part, bits) for part in node.parts])[node.number - 1] if node.parts else math.inf
        assert type(node) is Bits
        most, unmet = 0.0, ~self._computed
        for literal in literals(node.true & ~bits & unmet, node.false & bits & unmet):
            table = self._tables.get(literal) or self._table(literal)
            for cost, bit, value in table.get(bits & self._position, ()):
                if bits & bit == value:
                    most = max(most, cost)
                    break
            else:
                return math.inf
        return most

    def _table(self, goal: int) -> _Table:
        bit, value = _test(goal)
        queue = [(0.0, goal, position) for position in self._arrivals]
        if bit & self._position:
            queue = [(0.0, _FREE, position) for position in self._arrivals if position & bit == value]
        elif any(move.events & value for move in self._space.moves):
            queue = [(0.0, _FREE, position) for position in self._arrivals]
        queue.sort()
        table: _Table = {}
        done: set[tuple[int, int]] = set()
        steps: dict[int, dict[int, list[tuple[float, int, int]]]] = {}
        while queue:
            cost, literal, position = heappop(queue)
            if (literal, position) in done:
                continue
            done.add((literal, position))
            table.setdefault(position, []).append((cost, *_test(literal)))
            for before, price in self._arrivals[position] if literal != goal else ():
                if (literal, before) not in done:
                    heappush(queue, (cost + price, literal, before))
            if literal not in steps:
                steps[literal] = self._steps_to(literal)
            for price, need, before in steps[literal].get(position, ()):
                if (need, before) not in done:
                    heappush(queue, (cost + price, need, before))
        self._tables[goal] = table
        return table

    def _steps_to(self, literal: int) -> dict[int, list[tuple[float, int, int]]]:
        """By the position that they end in: the cost, the needed literal and the start of steps that give this one."""
        found: dict[int, list[tuple[float, int, int]]] = {}
        for operator in self._relaxation.givers.get(literal, ()):
            if operator not in self._handed_on:
                rest = ~(self._position | self._computed)
                needs = literals(operator.true & rest, operator.false & rest)
                self._handed_on[operator] = max(needs, key=self._telling, default=_FREE)
            for before, after in self._taken[operator]:
                found.setdefault(after, []).append((operator.cost, self._handed_on[operator], before))
        return found

    def _telling(self, literal: int) -> tuple[bool, bool, int, float]:
        """A stated fact that few steps use says most about the state."""
        return literal % 2 == 0, self._reach[literal] > 0, -self._relaxation.users(literal), self._reach[literal]


def _test(literal: int) -> tuple[int, int]:
    """A mask, and what it leaves of the states in which the literal holds."""
    bit = 0 if literal == _FREE else 1 << literal // 2
    return bit, 0 if literal % 2 else bit
