"""Ways to choose the next goal: by simulated pursuit, and the baselines."""

from __future__ import annotations

import heapq
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean

from wayword.teaching.exploring.dynamics import Dynamics, Pursuit, Way, nearest_first
from wayword.teaching.exploring.novelty import Promise

CANDIDATES = 6
SIMULATIONS = 3  # of each candidate


@dataclass(frozen=True, slots=True)
class Outlook:
    model: Dynamics
    promise: Promise
    state: int
    steps_left: int  # in this episode
    patience: int  # steps in a row that find nothing, after which exploring gives way to a new goal
    chance: random.Random


def allowance(way: Way | None) -> int:
    """The steps after which a pursuit is given up."""
    return round(2 * way.steps) + 2 if way else 0


def by_simulation(outlook: Outlook) -> int:
    """The goal whose pursuit, and the exploring after it, find most for each step when they are played in the model."""

    def worth(goal: int) -> float:
        pursuit = Pursuit(outlook.model, [goal])
        return fmean(_imagined_yield(outlook, pursuit) for _ in range(SIMULATIONS))

    return max(_candidates(outlook), key=worth, default=outlook.state)


def at_random(outlook: Outlook) -> int:
    return outlook.chance.choice(_in_reach(outlook))


def least_visited(outlook: Outlook) -> int:
    def visits(state: int) -> tuple[int, float]:
        return sum(counts.total() for counts in outlook.model.outcomes[state].values()), outlook.chance.random()

    return min(_in_reach(outlook), key=visits)


CHOOSERS: dict[str, Callable[[Outlook], int]] = {
    "simulated": by_simulation,
    "random": at_random,
    "rare": least_visited,
    "none": lambda outlook: outlook.state,
}


def _in_reach(outlook: Outlook) -> list[int]:
    """The states found so far, less those that end the episode or leave no time to explore."""
    ways = takewhile(lambda way: way.steps < outlook.steps_left, nearest_first(outlook.model.ahead, [outlook.state]))
    return [way.state for way in ways if way.state not in outlook.model.final] or [outlook.state]


def _candidates(outlook: Outlook) -> list[int]:
    """The states with most promise for their distance."""
    promise, most = outlook.promise, max(outlook.promise.best)
    kept: list[tuple[float, int]] = []
    for steps, state, _ in nearest_first(outlook.model.ahead, [outlook.state]):
        bar = kept[0][0] * (steps + outlook.patience) if len(kept) == CANDIDATES else 0
        if steps >= outlook.steps_left or most <= bar:
            break
        if state in outlook.model.final:
            promise.best[state] = 0
        elif promise.best[state] > bar:
            entry = max(promise.chances(state)) / (steps + outlook.patience), state
            (heapq.heappush if len(kept) < CANDIDATES else heapq.heappushpop)(kept, entry)
    return [state for _, state in sorted(kept, reverse=True)]


def _imagined_yield(outlook: Outlook, pursuit: Pursuit) -> float:
    """It is judged by where the pursuit ends, which need not be the goal."""
    model, state, steps = outlook.model, outlook.state, 0
    limit = min(outlook.steps_left, allowance(pursuit.way(state)))
    while steps < limit and (way := pursuit.way(state)):
        state, steps = model.imagine(state, way.action, outlook.chance), steps + 1
    finds, chances = 0.0, dict[int, list[float]]()
    for _ in range(min(outlook.patience, outlook.steps_left - steps)):
        if state in model.final:
            break
        here = chances[state] = chances.get(state) or outlook.promise.chances(state)
        action = here.index(max(here))
        finds, here[action] = finds + here[action], 0
        state = model.imagine(state, action, outlook.chance)
    return finds / (steps + outlook.patience)
