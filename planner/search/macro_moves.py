"""A ground task as a search space in which travel is contracted: a move is a whole trip and the step at its end."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from wayword.planner.instantiate.ground_task import Operator, Task, each_bit
from wayword.planner.temporal.ltlf import AtEnd, Monitor, Node, demands, every, mentioned, true_at_end

State: TypeAlias = tuple[int, int]  # the facts, and the monitor's state


class Trips:
    """The cheapest ways from one position that leave the monitor as it is, until perhaps their last move."""

    def __init__(self) -> None:
        self.reached: dict[int, tuple[float, int, Operator | None]] = {}  # position -> cost, the one before, the move
        self.stops: dict[State, tuple[float, int, Operator]] = {}  # likewise, where the monitor changes
        self.places: dict[tuple[int, int], dict[int, tuple[float, int, Operator | None]]] = {}  # those that fit a test
        self.ends: dict[Operator, list[tuple[int, float]]] = {}  # where each operator is worth applying

    def moves_to(self, position: int) -> list[Operator]:
        moves = []
        while (entry := self.reached[position])[2]:
            _, position, move = entry
            moves.append(move)
        return moves[::-1]  # type: ignore[return-value]


class Leg(NamedTuple):
    trips: Trips
    position: int
    operator: Operator | None  # a move, if it changes the monitor; None to end where the trip does

    def operators(self) -> list[Operator]:
        return self.trips.moves_to(self.position) + ([self.operator] if self.operator else [])


class TaskSpace:
    def __init__(self, task: Task, initial: int | None = None, after: Iterable[Operator] = ()) -> None:
        """It starts where the steps `after` lead, from the `initial` bits or else from the task's."""
        self.task = task
        parts = demands(task.goal)
        plain = [part for part in parts if type(part) is AtEnd and not _bits(part) & task.events]
        self.final = every(part.body for part in plain)
        self.monitor = Monitor(every(part for part in parts if part not in plain))
        self.moves = [operator for operator in task.operators if operator.is_move]
        self.actions = [operator for operator in task.operators if not operator.is_move]
        position = task.position if self.moves else 0
        self.position, self._rest = position, ~position
        self._needs = {op: (op.true & ~position, op.false & ~position) for op in self.actions}
        self._gates_true = self._gates_false = move_events = 0
        self._moves_by_bit: dict[int, list[Operator]] = {}
        for move in self.moves:
            self._gates_true |= move.true & ~position
            self._gates_false |= move.false & ~position
            move_events |= move.events
            self._moves_by_bit.setdefault((move.true & position).bit_length(), []).append(move)
        self._watches_travel = bool(self.monitor.watched & (position | move_events))
        self._ends_somewhere = bool(_bits(self.final) & position)
        self._derived_from = task.derived_from
        self._exits: dict[int, list[tuple[Operator, int, int, int]]] = {}
        self._trips: dict[tuple[int, int], Trips] = {}
        bits = task.derive(task.initial if initial is None else initial)
        watcher = self.monitor.step(self.monitor.before_start, bits)
        for operator in after:
            bits = task.derive(operator.apply(bits))
            watcher = self.monitor.step(watcher, bits | operator.events)
        self.start: State = bits, watcher

    def is_goal(self, state: State) -> bool:
        return self.monitor.accepts[state[1]] and true_at_end(self.final, state[0])

    def potential(self, state: State) -> float:
        return 0

    def is_ready(self, operator: Operator, bits: int) -> bool:
        """Whether the operator applies, but for where the agent is."""
        true, false = self._needs[operator]
        return bits & true == true and not bits & false

    def successors(self, state: State, among: Iterable[Operator] | None = None) -> Iterator[tuple[Leg, State, float]]:
        """With `among`, only those operators are tried; trips that the goal itself asks for are always offered."""
        bits, watcher = state
        trips, rest, step = self.trips(state), bits & self._rest, self.monitor.step
        needs = self._needs
        for operator in self.actions if among is None else among:
            true, false = needs[operator]
            if rest & true == true and not rest & false:
                ends = trips.ends.get(operator)
                for position, cost in self._ends(trips, operator, state) if ends is None else ends:
                    after = operator.apply(rest | position)
                    if (after ^ bits) & self._derived_from:
                        after = self.task.derive(after)
                    if following := step(watcher, after | operator.events):
                        yield Leg(trips, position, operator), (after, following), cost + operator.cost
        for (position, following), (cost, before, move) in trips.stops.items():
            yield Leg(trips, before, move), (rest | position, following), cost
        if self._ends_somewhere and self.monitor.accepts[watcher]:
            for position, (cost, _, _) in trips.reached.items():
                if true_at_end(self.final, rest | position):
                    yield Leg(trips, position, None), (rest | position, watcher), cost
                    break

    def trips(self, state: State) -> Trips:
        bits, watcher = state
        watching = self._is_watching(state)
        mask = self.position | self._gates_true | self._gates_false | (self.monitor.watched if watching else 0)
        key = bits & mask, watcher if watching else -1
        trips = self._trips.get(key)
        if trips is None:
            trips = self._trips[key] = self._explore(state, watching)
        return trips

    def _is_watching(self, state: State) -> bool:
        return self._watches_travel or self.monitor.step(state[1], state[0]) != state[1]

    def _explore(self, state: State, watching: bool) -> Trips:
        bits, watcher = state
        trips, rest, start = Trips(), bits & self._rest, bits & self.position
        reached, best = trips.reached, {start: 0.0}
        queue: list[tuple[float, int, int, Operator | None]] = [(0.0, start, start, None)]
        while queue:
            cost, position, before, last = heapq.heappop(queue)
            if position in reached:
                continue
            reached[position] = cost, before, last
            for move, target, true, false in self._exits.get(position) or self.exits(position):
                if rest & true != true or rest & false:
                    continue
                total = cost + move.cost
                if watching and (following := self.monitor.step(watcher, rest | target | move.events)) != watcher:
                    stop = target, following
                    if following and (stop not in trips.stops or total < trips.stops[stop][0]):
                        trips.stops[stop] = total, position, move
                elif target not in best or total < best[target]:
                    best[target] = total
                    heapq.heappush(queue, (total, target, position, move))
        return trips

    def exits(self, position: int) -> list[tuple[Operator, int, int, int]]:
        """Each move from there, where it leads, and the other facts that it needs true and false."""
        if position in self._exits:
            return self._exits[position]
        rest = self._rest
        moves = [m for index in (-1, *each_bit(position)) for m in self._moves_by_bit.get(index + 1, ())]
        exits = self._exits[position] = [
            (move, position & ~move.delete | move.add, move.true & rest, move.false & rest)
            for move in moves
            if not move.true & self.position & ~position and not move.false & position
        ]
        return exits

    def _ends(self, trips: Trips, operator: Operator, state: State) -> list[tuple[int, float]]:
        true, false = operator.true & self.position, operator.false & self.position
        found = trips.places.get((true, false))
        if found is None:
            found = {p: entry for p, entry in trips.reached.items() if p & true == true and not p & false}
            trips.places[true, false] = found
        if len(found) > 1:
            sets, clears, reads = operator.add, operator.delete, 0
            for effect in operator.conditional:
                sets, clears, reads = sets | effect.add, clears | effect.delete, reads | effect.true | effect.false
            if reads & self.position:
                pass
            elif (sets | clears) & self.position:
                if not operator.conditional:  # keep the cheapest way to each position that the step leaves us in
                    cheapest = {p & ~operator.delete | operator.add: p for p in reversed(found)}
                    found = {p: found[p] for p in cheapest.values()}
            elif not (self._is_watching(state) or sets & self._gates_false or clears & self._gates_true):
                # Going further first changes nothing: the moves can as well come after the step.
                found = {p: entry for p, entry in found.items() if entry[2] is None or entry[1] not in found}
        ends = trips.ends[operator] = [(position, entry[0]) for position, entry in found.items()]
        return ends


def _bits(node: Node) -> int:
    true, false = mentioned(node)
    return true | false
