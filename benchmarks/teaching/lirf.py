"""True success with a learned probe and check, beside a check from snapshots alone and no check.

The check is used twice: to verify a plan as it runs, and as the only reward of a policy that learns by trial.
"""

from __future__ import annotations

import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.teaching.lirf_tasks import JOBS, Ending, Job
from wayword.logic.formulas import FALSE
from wayword.planner.execution.checks import Check
from wayword.teaching import check_reward, learn_check, learn_policy


def measure(data: Path | None, quick: bool, seeds: tuple[int, ...]) -> dict[str, Any]:
    details = {name: _compared(job, *((16, 5, 20) if quick else (80, 100, 1000)), seeds) for name, job in JOBS.items()}
    headline = {
        way: round(fmean(job[way]["true_success"] for job in details.values()), 3) for way in ("probe", "snapshot")
    }
    policy = {
        way: round(fmean(job["policy"][way]["true_success"] for job in details.values()), 3)
        for way in ("probe", "snapshot", "true")
    }
    return {
        "lirf": headline["probe"],
        "lirf_snapshots": headline["snapshot"],
        "lirf_policy": policy,
        "lirf_details": details,
    }


def _compared(job: Job, examples: int, episodes: int, training: int, seeds: tuple[int, ...]) -> dict[str, Any]:
    endings: dict[str, list[list[Ending]]] = {"probe": [], "snapshot": [], "unchecked": []}
    probes, policies = [], []
    for seed in seeds:
        chance = random.Random(seed)
        learned = learn_check([job.example(chance, n % 2 == 0) for n in range(examples)], actions=job.actions)
        probes.append({"check": str(learned.check), "trials": learned.trials})
        policies.append(_trained(job, learned.check, training, episodes, seed))
        trusting = replace(learned.check, setting=FALSE)  # it never applies, so each step is taken to have worked
        for way, checks in (
            ("probe", [learned.check]),
            ("snapshot", [learned.snapshot_check]),
            ("unchecked", [trusting]),
        ):
            endings[way].append([job.attempt(random.Random(f"{seed} {n}"), checks) for n in range(episodes)])
    by_reward = {way: [each[way] for each in policies] for way in policies[0]}
    policy = {way: {"true_success": round(fmean(rates), 3), "by_seed": rates} for way, rates in by_reward.items()}
    return {way: _summary(runs) for way, runs in endings.items()} | {
        "examples": examples,
        "learned": probes,
        "policy": policy,
    }


def _trained(job: Job, check: Check, training: int, episodes: int, seed: int) -> dict[str, float]:
    """True success of a policy, by its reward. A snapshot can only show that the end looks like the examples."""
    rates = {}
    for way in ("probe", "snapshot", "true"):
        drill = job.drill(random.Random(f"drill {seed}"))
        reward = {
            "probe": check_reward(check),
            "snapshot": check_reward(replace(check, probe=(), weights=(), bias=1)),
            "true": lambda robot, _, drill=drill: float(drill.is_met(robot.world)),
        }[way]
        policy = learn_policy(drill.set_up, drill.set_up().known(), reward, episodes=training, seed=seed)
        robots = [drill.set_up() for _ in range(episodes)]
        for robot in robots:
            policy.perform(robot)
        rates[way] = round(fmean(drill.is_met(robot.world) for robot in robots), 3)
    return rates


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
