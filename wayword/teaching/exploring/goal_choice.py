"""Ways to choose the next goal: by its promise, and the baselines."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from wayword.teaching.exploring.dynamics import Dynamics, nearest_first
from wayword.teaching.exploring.novelty import Promise


@dataclass(frozen=True, slots=True)
class Outlook:
    model: Dynamics
    promise: Promise
    state: int
    steps_left: int  # in this episode
    patience: int  # steps in a row that find nothing, after which exploring gives way to a new goal
    chance: random.Random


def most_promising(outlook: Outlook) -> int:
    """The state with the best chance of a find, for the steps that it takes to get there and try."""
    promise, most = outlook.promise, max(outlook.promise.best)
    best, goal = 0.0, outlook.state
    for steps, state, _ in nearest_first(outlook.model.ahead, [outlook.state]):
        cost = steps + outlook.patience
        if steps >= outlook.steps_left or most <= best * cost:
            break
        if state in outlook.model.final:
            promise.best[state] = 0
        elif promise.best[state] > best * cost and (worth := max(promise.chances(state)) / cost) > best:
            best, goal = worth, state
    return goal


def nearest_frontier(outlook: Outlook) -> int:
    """The nearest state that has an action not yet tried."""
    model = outlook.model
    return next((state for state in _in_reach(outlook) if len(model.outcomes[state]) < model.actions), outlook.state)


def at_random(outlook: Outlook) -> int:
    return outlook.chance.choice(list(_in_reach(outlook)) or [outlook.state])


def least_visited(outlook: Outlook) -> int:
    def visits(state: int) -> tuple[int, float]:
        return sum(counts.total() for counts in outlook.model.outcomes[state].values()), outlook.chance.random()

    return min(_in_reach(outlook), key=visits, default=outlook.state)


CHOOSERS: dict[str, Callable[[Outlook], int]] = {
    "promising": most_promising,
    "frontier": nearest_frontier,
    "random": at_random,
    "rare": least_visited,
    "none": lambda outlook: outlook.state,
}


def _in_reach(outlook: Outlook) -> Iterator[int]:
    """The states found so far, nearest first, less those that end the episode or leave no time to explore."""
    ways = takewhile(lambda way: way.steps < outlook.steps_left, nearest_first(outlook.model.ahead, [outlook.state]))
    return (way.state for way in ways if way.state not in outlook.model.final)
