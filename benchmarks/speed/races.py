"""wayword against other planners, task by task."""

from __future__ import annotations

import json
import random
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import wayword
from benchmarks.speed import houses
from benchmarks.speed.peers import Run, cpu_seconds, race
from benchmarks.speed.validator import Validator, forms, goal_text
from wayword.logic.formulas import Formula
from wayword.planner.engines.classical_task import export

_FINISH = "finish"
_LOST, _GRACE = 1.25, 1.0  # a peer has lost once it has taken this many times the fastest, and this many seconds


@dataclass(frozen=True)
class Task:
    domain: Path
    problem: Path
    english: str | None = None  # without it, wayword too is given the exact goal
    lexicon: str | None = None
    house: Path | None = None  # what wayword reads instead of the PDDL
    rewritten: bool = False  # the peers cannot read the files as they are, and get wayword's export


def taskography(data: Path, name: str) -> Iterator[Task]:
    folder = data / "taskography"
    for problem in sorted((folder / f"{name}_test").glob("*.pddl")):
        goals = forms(goal_text(problem.read_text()))[1][1:]
        placings = [f"put {args[0]} in {args[1]}" for kind, *args in goals if kind == "inreceptacle"]
        # No sentence says what a class goal does: it is about the last thing of a class to be put or taken.
        yield Task(folder / f"{name}.pddl", problem, " and ".join(placings) if len(placings) == len(goals) else None)


def alfworld(data: Path) -> Iterator[Task]:
    for problem in sorted((data / "alfworld" / "valid_seen").glob("*/problem.pddl")):
        yield Task(data / "alfworld" / "domain.pddl", problem, rewritten=True)


def planbench(data: Path, name: str) -> Iterator[Task]:
    folder = data / "planbench" / name
    for case in map(json.loads, (folder / "goals.jsonl").read_text().splitlines()):
        yield Task(folder / "domain.pddl", folder / case["problem"], case["say"], name)


def small_houses(folder: Path, count: int) -> Iterator[Task]:
    (domain := folder / "rooms.pddl").write_text(houses.STRIPS_DOMAIN)
    for seed in range(count):
        rng = random.Random(seed)
        spec = houses.house(rng, rooms=6, things=18, plain=True)  # 6 surfaces and 12 things to carry
        pairs = houses.errands(rng, spec)
        (problem := folder / f"house{seed}.pddl").write_text(houses.strips_problem(spec, pairs))
        (house := folder / f"house{seed}.json").write_text(json.dumps(spec))
        yield Task(domain, problem, houses.instruction(pairs), house=house)


def ours(task: Task) -> tuple[Run, wayword.Result]:
    goal = "" if task.english else goal_text(task.problem.read_text())
    began = cpu_seconds()
    if task.house:
        world = wayword.load_world(task.house)
    else:
        world = wayword.load_world(task.problem, domain=task.domain, lexicon=task.lexicon)
    result = wayword.plan(task.english, world) if task.english else wayword.plan_goal(goal, world)
    seconds = cpu_seconds() - began
    steps = [[step.action, *step.args] for step in result.steps]
    if task.house:
        steps = houses.strips_plan(json.loads(task.house.read_text()), steps)
    return Run(seconds, steps if result.status == "plan" else None), result


def compare(
    tasks: list[Task], peers: list[str], sample: int | None, cap: float, folder: Path, *, stop_losers: bool = False
) -> dict[str, Any]:
    """wayword runs on every task. The peers run on all, or on an evenly spaced sample of those not `impossible`."""
    ours(tasks[0])  # builds the grammar, which is counted with the imports
    own, statuses = [], []
    for task in tasks:
        run, result = ours(task)
        validator = Validator(task.domain.read_text(), task.problem.read_text())
        statuses.append(result.status if run.plan is None or validator.accepts(run.plan) else "invalid")
        own.append((run, result.formula))
    pool = [number for number, status in enumerate(statuses) if not sample or status != "impossible"]
    size = min(sample or len(pool), len(pool)) if peers else 0
    rows, order = [], list(peers)
    for number in (pool[(2 * n + 1) * len(pool) // (2 * size)] for n in range(size)):
        task, (run, goal) = tasks[number], own[number]
        runs = _peer_runs(task, goal, order, cap, folder, stop_losers)
        order.sort(key=lambda name, runs=runs: runs[name].seconds)
        rows.append((run, runs, statuses[number]))
        briefs = [f"{name} {_brief(runs[name])}" for name in peers]
        print(task.problem.name, _brief(run), *briefs, sep=" | ", file=sys.stderr)
    summary = {
        "problems": len(tasks),
        "solved": statuses.count("plan") / len(tasks),
        "statuses": {status: statuses.count(status) for status in sorted(set(statuses))},
        "milliseconds": round(1000 * geometric_mean(run.seconds for run, _ in own), 1),
    }
    return summary | _against(rows, peers) if rows else summary


def _peer_runs(
    task: Task, goal: Formula | None, peers: list[str], cap: float, folder: Path, stop_losers: bool
) -> dict[str, Run]:
    texts = task.domain.read_text(), task.problem.read_text()
    if task.rewritten:
        assert goal
        exported = export(goal, wayword.load_world(task.problem, domain=task.domain))
        texts = exported.domain, exported.problem
    runs = {}
    for name in peers:
        given = _for_mimir(*texts) if name == "mimir" else texts
        (domain := folder / "domain.pddl").write_text(given[0])
        (problem := folder / "problem.pddl").write_text(given[1])
        run = race(name, domain, problem, cap)
        if run.plan:
            run = run._replace(plan=[step for step in run.plan if step[0] != _FINISH])
        runs[name] = Run(cap, failed=True) if run.plan and not Validator(*texts).accepts(run.plan) else run
        if stop_losers and runs[name].plan is not None:
            cap = min(cap, max(_LOST * run.seconds, _GRACE))
    return runs


def _for_mimir(domain_text: str, problem_text: str) -> tuple[str, str]:
    """It wants every requirement declared, and a goal with choices as the precondition of a last action."""
    domain, problem = forms(domain_text), forms(problem_text)
    sections = {part[0]: part for part in domain[2:] + problem[2:]}
    next(part for part in domain if part[0] == ":requirements").extend([":negative-preconditions", ":equality"])
    if re.search(r"\((exists|or)\b", goal_text(problem_text)):
        if ":constants" not in sections:
            domain.insert(domain.index(sections[":predicates"]), sections.setdefault(":constants", [":constants"]))
        sections[":constants"] += sections[":objects"][1:]
        problem.remove(sections[":objects"])
        sections[":predicates"].append(done := ["finished"])
        domain.append([":action", _FINISH, ":parameters", [], ":precondition", sections[":goal"][1], ":effect", done])
        sections[":goal"][1] = done
    return _written(domain), _written(problem)


def _written(form: Any) -> str:
    return form if isinstance(form, str) else f"({' '.join(map(_written, form))})"


def _against(rows: list[tuple[Run, dict[str, Run], str]], peers: list[str]) -> dict[str, Any]:
    def ratios(names: Iterable[str], status: str = "plan") -> list[float]:
        return [min(runs[name].seconds for name in names) / run.seconds for run, runs, found in rows if found == status]

    both = [
        (len(run.plan), min(lengths))
        for run, runs, _ in rows
        if run.plan is not None and (lengths := [len(r.plan) for r in runs.values() if r.plan is not None])
    ]
    return {
        "raced": len(rows),
        "speedup": round(geometric_mean(ratios(peers)), 2) if ratios(peers) else None,
        "least_speedup": round(min(ratios(peers), default=0), 2),
        "speedup_by_peer": {name: round(geometric_mean(ratios([name])), 2) for name in peers if ratios([name])},
        "solved_by_peer": {name: sum(runs[name].plan is not None for _, runs, _ in rows) for name in peers},
        "failed_by_peer": {name: sum(runs[name].failed for _, runs, _ in rows) for name in peers},
        "lengths_compared": len(both),
        "length_ratio": round(sum(a for a, _ in both) / max(sum(b for _, b in both), 1), 3),
        "refuted_by_a_peer": sum(s == "impossible" and any(r.plan for r in runs.values()) for _, runs, s in rows),
    }


def _brief(run: Run) -> str:
    return (
        "failed" if run.failed else f"{1000 * run.seconds:.0f} ms, {'no plan' if run.plan is None else len(run.plan)}"
    )
