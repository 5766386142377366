"""States found with goals chosen by their promise, beside other ways to choose them.

All share the model, the policy that pursues a goal and the one that explores from it. A random goal is a state already
found that the rest of the episode can reach. A baseline gets its best patience in hindsight; ours keeps its default.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import wayword
from benchmarks.teaching.maze import Maze
from wayword.teaching import explore
from wayword.teaching.environments import Source
from wayword.teaching.exploring.explorer import PATIENCE

PATIENCES = {
    "promising": (PATIENCE,),
    "frontier": (1, PATIENCE),
    "random": (PATIENCE, 16, 64, 256),
    "rare": (16, 64),
    "none": (PATIENCE,),
}


@dataclass(frozen=True, slots=True)
class Ground:
    source: Callable[[int], Source]  # for a seed
    episode_steps: int
    budgets: tuple[int, ...]  # the steps after which the states are counted


GROUNDS = {
    "maze": Ground(lambda seed: partial(Maze, 120, seed), 600, (12_000, 36_000, 84_000)),
    "mountain_car": Ground(lambda _: "MountainCar-v0", 200, (10_000,)),
    "house": Ground(lambda _: wayword.load_world(Path(__file__).with_name("cottage.yaml")), 200, (10_000,)),
}


def measure(data: Path | None, quick: bool, seeds: tuple[int, ...]) -> dict[str, Any]:
    details = {name: _compared(ground, (600,) if quick else ground.budgets, seeds) for name, ground in GROUNDS.items()}
    last = details["maze"][-1]
    return {"peg": last["ratio"], "peg_to_frontier": last["ratio_to_frontier"], "peg_details": details}


def _compared(ground: Ground, budgets: tuple[int, ...], seeds: tuple[int, ...]) -> list[dict[str, Any]]:
    found = {
        (goals, patience): [_counts(ground, budgets, goals, patience, seed) for seed in seeds]
        for goals, patiences in PATIENCES.items()
        for patience in patiences
    }
    rows = []
    for index, steps in enumerate(budgets):
        means = {way: fmean(counts[index] for counts in runs) for way, runs in found.items()}
        best = {goals: max(((goals, p) for p in PATIENCES[goals]), key=means.__getitem__) for goals in PATIENCES}
        ours = means[best["promising"]]
        rows.append(
            {
                "steps": steps,
                "ratio": round(ours / means[best["random"]], 2),
                "ratio_to_frontier": round(ours / means[best["frontier"]], 2),
                "ratio_at_equal_patience": round(ours / means["random", PATIENCE], 2),
                "states": {goals: round(means[way]) for goals, way in best.items()},
                "patience": dict(best.values()),
                "by_seed": {goals: [counts[index] for counts in found[way]] for goals, way in best.items()},
            }
        )
    return rows


def _counts(ground: Ground, budgets: tuple[int, ...], goals: str, patience: int, seed: int) -> list[int]:
    explored = explore(
        ground.source(seed), budgets[-1], goals=goals, patience=patience, episode_steps=ground.episode_steps, seed=seed
    )
    return [sum(step <= budget for step in explored.found_at) for budget in budgets]
