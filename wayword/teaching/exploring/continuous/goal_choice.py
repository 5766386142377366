"""Ways to choose the next goal among the landmarks: by simulated pursuit, and the baselines."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from wayword.teaching.exploring.continuous.ensemble import Ensemble
from wayword.teaching.exploring.continuous.policies import allowance, exploring, has_arrived, pursuing
from wayword.teaching.exploring.continuous.roadmap import Roadmap

CANDIDATES = 12
HOLDS = 2  # of the exploring policy, in a simulation
OVERHEAD = 20  # steps that a goal is taken to cost beyond its pursuit
FRONTIER_VISITS = 3  # a landmark with more is no longer on the frontier


@dataclass(frozen=True, slots=True)
class Outlook:
    model: Ensemble
    roadmap: Roadmap
    state: Tensor
    routes: list[list[int]]  # to the landmarks that this episode can still reach, nearest first
    chance: random.Random


def by_simulation(outlook: Outlook) -> list[int]:
    """The goal whose pursuit, played in the model, ends where exploring meets most disagreement for the steps spent."""
    model = outlook.model
    routes = [outlook.routes[index] for index in _promise(outlook).argsort(descending=True)[:CANDIDATES]]
    waypoints, limits = outlook.roadmap.waypoints(routes), torch.tensor([allowance(route) for route in routes])
    states, steps = outlook.state.repeat(len(routes), 1), torch.zeros(len(routes))
    while (under_way := (steps < limits) & ~has_arrived(states, waypoints)).any():
        states[under_way] = pursuing(model, states[under_way], waypoints[under_way]).outcome
        steps += under_way
    met = torch.zeros(len(routes))
    for _ in range(HOLDS):
        _, states, disagreement = exploring(model, states)
        met += disagreement
    return routes[int((met / (steps + OVERHEAD)).argmax())]


def by_disagreement(outlook: Outlook) -> list[int]:
    """The same, but every pursuit is taken to arrive, and only one step is looked ahead from there."""
    return outlook.routes[int(_promise(outlook).argmax())]


def nearest_frontier(outlook: Outlook) -> list[int]:
    return min(outlook.routes, key=lambda route: max(FRONTIER_VISITS, outlook.roadmap.visits[route[-1]]))


CHOOSERS: dict[str, Callable[[Outlook], list[int]]] = {
    "simulated": by_simulation,
    "disagreement": by_disagreement,
    "frontier": nearest_frontier,
    "random": lambda outlook: outlook.chance.choice(outlook.routes),
    "none": lambda outlook: outlook.routes[0],
}


def _promise(outlook: Outlook) -> Tensor:
    """For each route, the disagreement one step beyond its goal, for its length."""
    model = outlook.model
    following, _ = model.predict(outlook.roadmap.landmarks[[route[-1] for route in outlook.routes]])
    _, disagreement = model.predict(
        following.flatten(0, 1), torch.arange(model.actions).repeat(len(following))[:, None]
    )
    lengths = torch.tensor([len(route) for route in outlook.routes])
    return disagreement.view(len(following), -1).amax(1) / (2 * lengths + OVERHEAD)
