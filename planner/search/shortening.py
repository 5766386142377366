"""Making a found plan cheaper, by dropping steps, doing whole jobs in another order, or doing them another way."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations, pairwise, repeat

from wayword.logic.deadline import Deadline
from wayword.planner.instantiate.ground_task import Operator, each_bit
from wayword.planner.search.macro_moves import Leg, State, TaskSpace
from wayword.planner.search.problem import Path
from wayword.planner.search.relaxation import Relaxation, literals
from wayword.planner.temporal.ltlf import mentioned

_MAX_STEPS = 80
_LONGEST_BLOCK = 6
_Path = Path[State, Leg]


def shortened(path: _Path, relaxation: Relaxation, fewest_steps: int, deadline: Deadline) -> _Path:
    """Steps are dropped only from a plan with more than `fewest_steps` besides its moves."""
    space = relaxation.space
    while True:
        prefixes = _prefixes(path)
        steps = [leg.operator for leg in path.labels() if leg.operator]
        if len(steps) > (_MAX_STEPS if space.moves else _MAX_STEPS // 2) and fewest_steps:
            return path
        is_plain = space.moves and len(steps) <= _MAX_STEPS and not any(step.is_move for step in steps)
        if not is_plain and len(steps) <= fewest_steps:
            return path
        drops = [(at, steps[at + 1 :]) for at in range(len(steps))] if len(steps) > fewest_steps else []
        changes = (
            chain(_reorderings(prefixes, steps, space), _exchanges(prefixes, steps, relaxation)) if is_plain else ()
        )
        for dropping, (kept, rest) in chain(zip(repeat(True), drops), zip(repeat(False), changes)):
            deadline.check()
            if cheaper := _finish(prefixes[kept], rest, space, path.cost - 1e-9, dropping):
                path = cheaper
                break
        else:
            return path


def _exchanges(
    prefixes: list[_Path], steps: list[Operator], relaxation: Relaxation
) -> Iterator[tuple[int, list[Operator]]]:
    """A goal met by another step, perhaps with another step before it: a nearer shelf, or another thing for it."""
    space, givers = relaxation.space, relaxation.givers
    wanted = mentioned(space.final).true
    for at, step in enumerate(steps):
        before = prefixes[max(at - 1, 0)].state[0]
        for other in (op for goal in literals(step.add & wanted, 0) for op in givers[goal] if op is not step):
            if space.is_ready(other, prefixes[at].state[0]):
                yield at, [other, *steps[at + 1 :]]
            elif at and len(lacking := literals(other.true & ~before & ~space.position, 0)) == 1:
                for first in givers.get(lacking[0], ()):
                    if space.is_ready(first, before):
                        yield at - 1, [first, other, *steps[at + 1 :]]


def _prefixes(path: _Path) -> list[_Path]:
    found = [path]
    while last := found[-1].last:
        found.append(last[0])
    return found[::-1]


def _finish(path: _Path, steps: list[Operator], space: TaskSpace, below: float, skipping: bool) -> _Path | None:
    """The path on through the steps to the goal, if it can be had for less than `below`."""
    for step in steps:
        found = space.successors(path.state, [] if step.is_move else [step])
        options = [entry for entry in found if entry[0].operator is step]
        if options:
            leg, state, cost = min(options, key=lambda entry: entry[2])
            path = Path(state, path.cost + cost, (path, leg))
        if path.cost >= below or not (options or skipping):
            return None
    if space.is_goal(path.state):
        return path if path.cost < below else None
    for leg, state, cost in space.successors(path.state, []):
        if space.is_goal(state) and path.cost + cost < below:
            return Path(state, path.cost + cost, (path, leg))
    return None


def _reorderings(
    prefixes: list[_Path], steps: list[Operator], space: TaskSpace
) -> Iterator[tuple[int, list[Operator]]]:
    """Swaps of two neighbouring blocks that look as if they save travel: how many steps stay, and the others."""
    states = [prefix.state for prefix in prefixes[: len(steps) + 1]]
    flips = Counter(bit for a, b in pairwise(states) for bit in each_bit((a[0] ^ b[0]) & ~space.position))
    reused = sum(1 << bit for bit, count in flips.items() if count > 2)  # such as a hand being free
    cuts: dict[int, list[int]] = {}
    for at, state in enumerate(states):
        cuts.setdefault(state[0] & reused, []).append(at)
    places = [prefix.last[1].position for prefix in prefixes[1 : len(steps) + 1] if prefix.last]
    reach = [space.trips(state).reached for state in states]
    # From the state after so many steps to the place of each step; there is nowhere to go after the last.
    travel = [[*(known[place][0] if place in known else math.inf for place in places), 0.0] for known in reach]
    swaps = [
        (saving, first, middle, last)
        for group in cuts.values()
        for first, middle, last in combinations(group, 3)
        if min(middle - first, last - middle) <= _LONGEST_BLOCK
        if (
            saving := travel[first][first]
            + travel[middle][middle]
            + travel[last][last]
            - travel[first][middle]
            - travel[last][first]
            - travel[middle][last]
        )
        > 0
    ]
    for _, first, middle, last in sorted(swaps, reverse=True):
        yield first, steps[middle:last] + steps[first:middle] + steps[last:]
