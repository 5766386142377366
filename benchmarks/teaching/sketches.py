"""Policy sketches in the crafting world: shared sub-policies, beside independent and joint policies."""

from __future__ import annotations

from pathlib import Path
from statistics import fmean
from typing import Any

from wayword.teaching import learn_sketches
from wayword.teaching.sketches.by_sketches import EPISODES
from wayword.worlds.crafting import FURTHER_SKETCHES, SKETCHES


def measure(data: Path | None, quick: bool, seeds: tuple[int, ...]) -> dict[str, Any]:
    """All three get the same episodes, curriculum, critic and time for a task. Tests are on new layouts."""
    episodes, tests = (1000, 10) if quick else (EPISODES, 300)
    details: dict[str, Any] = {"episodes": episodes}
    for sharing in "modular", "independent", "joint":
        trained, untrained = [], []
        for seed in seeds:
            skills = learn_sketches(SKETCHES, "crafting", episodes=episodes, sharing=sharing, seed=seed)
            trained.append(skills.success("crafting", episodes=tests, seed=1000 + seed))
            if sharing != "independent":  # it has no policy for a new task
                untrained.append(skills.success("crafting", FURTHER_SKETCHES, episodes=tests, seed=2000 + seed))
        details[sharing] = {"trained": _summary(trained), "never_trained": _summary(untrained) if untrained else None}
    return {
        "sketches": details["modular"]["trained"]["mean"],
        "sketches_never_trained": details["modular"]["never_trained"]["mean"],
        "sketches_details": details,
    }


def _summary(runs: list[dict[str, float]]) -> dict[str, Any]:
    return {
        "mean": round(fmean(rate for run in runs for rate in run.values()), 3),
        "by_seed": [round(fmean(run.values()), 3) for run in runs],
        "by_task": {task: round(fmean(run[task] for run in runs), 3) for task in runs[0]},
    }
