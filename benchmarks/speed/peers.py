"""Other planners, each run on one task in a process of its own. Their CPU time counts once their imports are done."""

from __future__ import annotations

import json
import os
import re
import resource
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from typing import NamedTuple

import psutil

Solver = Callable[[str, str], list[str] | None]  # from two file names to the text of each step


class Run(NamedTuple):
    seconds: float
    plan: list[list[str]] | None = None
    failed: bool = False  # it crashed or rejected the files


def cpu_seconds() -> float:
    """With those of any engine. Unlike the wall clock, they hardly depend on what else the machine does."""
    engines = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + engines.ru_utime + engines.ru_stime


def _fast_downward() -> Solver:
    spec = find_spec("up_fast_downward")
    assert spec and spec.origin
    script = Path(spec.origin).with_name("downward") / "fast-downward.py"

    def solve(domain: str, problem: str) -> list[str] | None:
        code = subprocess.call([sys.executable, script, "--alias", "lama-first", domain, problem])
        if code not in (0, 10, 11, 12):  # solved, or found to have no plan
            raise RuntimeError(f"exit code {code}")
        return None if code else re.findall(r"(?m)^\(.*", Path("sas_plan").read_text())

    return solve


def _unified_fast_downward() -> Solver:
    from unified_planning.io import PDDLReader
    from unified_planning.shortcuts import OneshotPlanner

    planner = OneshotPlanner(name="fast-downward")

    def solve(domain: str, problem: str) -> list[str] | None:
        plan = planner.solve(PDDLReader().parse_problem(domain, problem)).plan
        return plan and list(map(str, plan.actions))

    return solve


def _mimir() -> Solver:
    from pymimir.advanced import formalism as f
    from pymimir.advanced import search as s

    def solve(domain: str, problem: str) -> list[str] | None:
        task = f.Parser(domain, f.ParserOptions()).parse_problem(problem, f.ParserOptions())
        grounder = s.LiftedGrounder(task)
        actions = grounder.create_grounded_applicable_action_generator(s.MatchTreeOptions())
        states = s.StateRepository.create(grounder.create_grounded_axiom_evaluator(s.MatchTreeOptions()))
        context = s.SearchContext.create(task, actions, states)
        plan = s.find_solution_gbfs_lazy(context, s.FFHeuristic.create(grounder), s.GBFSLazyOptions()).plan
        return None if plan is None else re.findall(r"\(.*\)", re.sub(";.*", "", str(plan)))

    return solve


def _tyr() -> Solver:
    from pypddl.formalism import ParserOptions
    from pytyr.formalism.planning import Parser
    from pytyr.planning import CostMode, SearchStatus, lifted
    from pyyggdrasil.execution import ExecutionContext

    def solve(domain: str, problem: str) -> list[str] | None:
        task = lifted.Task(Parser(domain, ParserOptions()).parse_task(problem, ParserOptions()))
        context, options = ExecutionContext(1), lifted.gbfs_lazy.Options()
        options.cost_mode = CostMode.UNIT
        parts = [
            factory().create(task, context)
            for factory in (lifted.AxiomEvaluatorFactory, lifted.SuccessorGeneratorFactory)
        ]
        states, heuristic = lifted.StateRepositoryFactory().create(task), lifted.FFRPGHeuristic(task, context)
        result = lifted.gbfs_lazy.find_solution(task, states, *parts, heuristic, options)
        return (
            re.findall(r"\(.*\)", re.sub(";.*", "", str(result.plan))) if result.status == SearchStatus.SOLVED else None
        )

    return solve


def _bfws() -> Solver:
    from lapkt.pddl.tarski import ground_generate_task
    from lapkt.planner import BFWS

    def solve(domain: str, problem: str) -> list[str] | None:
        search = BFWS()
        search.search, search.plan_filename, search.log_filename = "BFWS-f5", "steps", "log"
        ground_generate_task(domain, problem, search)
        search.setup(True)
        search.solve()
        return Path("steps").read_text().splitlines() or None

    return solve


# Each with the module that shows it to be installed.
PEERS: dict[str, tuple[str, Callable[[], Solver]]] = {
    "bfws": ("lapkt", _bfws),
    "mimir": ("pymimir", _mimir),
    "tyr": ("pytyr", _tyr),
    "fast-downward": ("up_fast_downward", _fast_downward),
    "unified-planning": ("up_fast_downward", _unified_fast_downward),
}


def installed() -> list[str]:
    return [name for name, (module, _) in PEERS.items() if find_spec(module)]


def race(peer: str, domain: Path, problem: Path, cap: float) -> Run:
    """A peer that reaches the cap is counted as having taken that long."""
    reading, writing = os.pipe()
    command = [sys.executable, __file__, peer, str(domain.resolve()), str(problem.resolve()), str(writing)]
    quiet = subprocess.DEVNULL
    with tempfile.TemporaryDirectory() as folder, os.fdopen(reading, "rb", buffering=0) as reports:
        child = subprocess.Popen(
            command, cwd=folder, stdout=quiet, stderr=quiet, pass_fds=[writing], start_new_session=True
        )
        os.close(writing)
        try:
            imports = float(reports.readline() or 0)
            while not select.select([reports], [], [], 0.25)[0]:
                if _spent(psutil.Process(child.pid)) - imports > cap:
                    return Run(cap)
            line = reports.readline()
            return Run(*json.loads(line)) if line else Run(cap, failed=True)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def _spent(process: psutil.Process) -> float:
    seconds = 0.0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(member.cpu_times()[:4])  # its own, and its ended children's
    return seconds


def _main(peer: str, domain: str, problem: str, pipe: str) -> None:
    with os.fdopen(int(pipe), "w", buffering=1) as reports:
        solve = PEERS[peer][1]()
        print(cpu_seconds(), file=reports)
        began = cpu_seconds()
        steps = solve(domain, problem)
        seconds = cpu_seconds() - began
        print(json.dumps([seconds, steps and [re.findall(r"[^\s(),]+", step) for step in steps]]), file=reports)


if __name__ == "__main__":
    _main(*sys.argv[1:])
