"""True success with a learned probe and check, beside a check from snapshots alone and no check."""

from __future__ import annotations

import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.teaching.lirf_tasks import JOBS, Ending, Job
from wayword.logic.formulas import FALSE
from wayword.teaching import learn_check


def measure(data: Path | None, quick: bool, seeds: tuple[int, ...]) -> dict[str, Any]:
    details = {name: _compared(job, *((16, 5) if quick else (80, 100)), seeds) for name, job in JOBS.items()}
    headline = {
        way: round(fmean(job[way]["true_success"] for job in details.values()), 3) for way in ("probe", "snapshot")
    }
    return {"lirf": headline["probe"], "lirf_snapshots": headline["snapshot"], "lirf_details": details}


def _compared(job: Job, examples: int, episodes: int, seeds: tuple[int, ...]) -> dict[str, Any]:
    endings: dict[str, list[list[Ending]]] = {"probe": [], "snapshot": [], "unchecked": []}
    probes = []
    for seed in seeds:
        chance = random.Random(seed)
        learned = learn_check([job.example(chance, n % 2 == 0) for n in range(examples)], actions=job.actions)
        probes.append({"check": str(learned.check), "trials": learned.trials})
        trusting = replace(learned.check, setting=FALSE)  # it never applies, so each step is taken to have worked
        for way, checks in (
            ("probe", [learned.check]),
            ("snapshot", [learned.snapshot_check]),
            ("unchecked", [trusting]),
        ):
            endings[way].append([job.attempt(random.Random(f"{seed} {n}"), checks) for n in range(episodes)])
    return {way: _summary(runs) for way, runs in endings.items()} | {"examples": examples, "learned": probes}


def _summary(runs: list[list[Ending]]) -> dict[str, Any]:
    """A true success is one that the robot reports, and that holds in the true world."""
    every = [ending for run in runs for ending in run]
    return {
        "true_success": round(fmean(each.says_done and each.is_met for each in every), 3),
        "false_done": round(fmean(each.says_done and not each.is_met for each in every), 3),
        "met_whatever_it_says": round(fmean(each.is_met for each in every), 3),
        "steps": round(fmean(each.steps for each in every), 1),
        "by_seed": [round(fmean(each.says_done and each.is_met for each in run), 3) for run in runs],
    }
