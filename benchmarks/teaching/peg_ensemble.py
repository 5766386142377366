"""PEG with an ensemble of networks: what is covered with goals chosen by simulated pursuit, and in other ways.

All share the networks, the roadmap and both policies. Settings were chosen on the mazes numbered from 100.
"""

from __future__ import annotations

import random
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from benchmarks.teaching.maze import PointMaze
from wayword.logic.errors import InputError
from wayword.teaching import ExploredSpace, explore_with_ensemble

PATIENCES = {"simulated": 16, "disagreement": 16, "frontier": 16, "random": 30}  # the best of those tried for each
ROOMS, STEPS, MAZES_A_SEED, GOALS = 10, 2000, 3, 10


def measure(data: Path | None, quick: bool, seeds: tuple[int, ...]) -> dict[str, Any]:
    steps, count = (60, 1) if quick else (STEPS, MAZES_A_SEED)
    maze, car, reached = {goals: [] for goals in PATIENCES}, {goals: [] for goals in PATIENCES}, []
    for goals, patience in PATIENCES.items():
        for number in (seed * count + n for seed in seeds for n in range(count)):
            env = PointMaze(ROOMS, number)
            explored = explore_with_ensemble(lambda env=env: env, steps, goals=goals, patience=patience, seed=number)
            maze[goals].append(round(len(env.seen) / len(env.open), 3))
            if goals == "simulated":
                blocks = random.Random(number).choices(sorted(env.seen), k=GOALS)
                reached += [_reaches(explored, number, block) for block in blocks]
        for seed in seeds:
            car[goals].append(
                explore_with_ensemble("MountainCar-v0", steps, goals=goals, patience=patience, seed=seed).states
            )
    details = {"point_maze": _compared(maze), "mountain_car": _compared(car), "goals_reached": round(fmean(reached), 3)}
    return {"peg_ensemble": details["point_maze"]["simulated"]["mean"], "peg_ensemble_details": details}


def _reaches(explored: ExploredSpace, number: int, block: tuple[int, int]) -> bool:
    try:
        return explored.reach([block[0] + 0.5, block[1] + 0.5], lambda: PointMaze(ROOMS, number)).arrived
    except InputError:  # the block was only touched at a corner
        return False


def _compared(runs: dict[str, list[float]]) -> dict[str, Any]:
    """`lead` is that of simulated pursuit, run by run, with its standard error."""
    rows = {}
    for goals, values in runs.items():
        leads = [ours - theirs for ours, theirs in zip(runs["simulated"], values, strict=True)]
        error = stdev(leads) / len(leads) ** 0.5 if len(leads) > 1 else 0
        rows[goals] = {
            "mean": round(fmean(values), 3),
            "lead": [round(fmean(leads), 3), round(error, 3)],
            "runs": values,
        }
    return rows
