"""PlanBench (Valmeekam et al. 2023): English goals in Blocksworld and Logistics, judged by unified-planning."""

from __future__ import annotations

import json
import statistics
from pathlib import Path
from typing import Any

import wayword
from wayword.logic.errors import InputError

DOMAINS = ("blocksworld", "logistics")
QUICK_PROBLEMS = 5


def run(data: Path | None, quick: bool) -> dict[str, Any]:
    if data is None:
        raise InputError("--data must name the folder that holds planbench/")
    root = data / "planbench" if (data / "planbench").is_dir() else data
    figures: dict[str, Any] = {}
    outcomes: list[bool] = []
    for name in DOMAINS:
        folder = root / name
        cases = [json.loads(line) for line in (folder / "goals.jsonl").read_text("utf-8").splitlines()]
        solved, results = [], []
        for case in cases[: QUICK_PROBLEMS if quick else None]:
            domain, problem = folder / "domain.pddl", folder / case["problem"]
            result = wayword.plan(case["say"], wayword.load_world(problem, domain=domain, lexicon=name))
            solved.append(result.status == "plan" and meets_gold_goal(result, domain, problem))
            results.append(result)
            if not solved[-1]:
                print(f"{name}/{case['problem']}: {result.status}: {result.message}")
        outcomes += solved
        figures[name] = {
            "problems": len(solved),
            "solved": sum(solved),
            "median_ms": round(1000 * statistics.median(result.seconds for result in results), 1),
            "slowest_ms": round(1000 * max(result.seconds for result in results), 1),
            "steps": sum(len(result.steps) for result in results),
        }
    return {"accuracy": sum(outcomes) / len(outcomes), "problems": len(outcomes), "solved": sum(outcomes), **figures}


def meets_gold_goal(result: wayword.Result, domain: Path, problem: Path) -> bool:
    """The validator reads the files for itself: this is the only place where the problem's own goal is seen."""
    from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    task = reader.parse_problem(str(domain), str(problem))
    text = "\n".join(f"({' '.join([step.action, *step.args])})".lower() for step in result.steps)
    verdict = SequentialPlanValidator().validate(task, reader.parse_plan_string(task, text))
    return bool(verdict.status == ValidationResultStatus.VALID)
