"""Any planner of unified-planning, by name. It runs in a process of its own, as many ignore a time limit."""

from __future__ import annotations

import json
import os
import pkgutil
import signal
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from wayword.logic.deadline import Deadline
from wayword.planner.engines.processes import EngineError, end_family, run_program
from wayword.worlds.pddl.writer import PddlTask

_PLAN_FILE = "answer.plan"
_UNSOLVABLE = 11  # the child's exit code
# unified-planning sees these in every cost function; ours are whole numbers, given wherever they are read.
_HARMLESS = {"UNDEFINED_INITIAL_NUMERIC", "REAL_NUMBERS_IN_ACTIONS_COST"}


def installed_planners(feature: str | None = None) -> dict[str, UnifiedEngine]:
    """Those that unified-planning finds, and those added to its factory; with a feature, those that support it."""
    from unified_planning.environment import get_environment

    factory = get_environment().factory
    classes = {name: factory.engine(name) for name in factory.engines if "[" not in name}
    return {
        name: UnifiedEngine(name, f"{engine.__module__}:{engine.__qualname__}")
        for name, engine in classes.items()
        if engine.is_oneshot_planner() and (feature is None or feature in engine.supported_kind().features)
    }


@dataclass(frozen=True, slots=True)
class UnifiedEngine:
    name: str
    location: str  # of its class, as module:name

    def __call__(self, task: PddlTask, deadline: Deadline) -> str | None:
        task.refuse_recursion()
        search_path = json.dumps([str(Path(entry).resolve()) for entry in sys.path])
        with tempfile.TemporaryDirectory(prefix="wayword-") as name:
            folder = Path(name)
            command: list[str | Path] = [sys.executable, "-m", __name__, self.location, search_path, *task.save(folder)]
            done = run_program(command, folder, deadline)
            if done.returncode == _UNSOLVABLE:
                return None
            if done.returncode != 0:
                raise EngineError.from_process(f"the engine {self.name!r}", done)
            return (folder / _PLAN_FILE).read_text(encoding="utf-8")


def _solve_here(location: str, search_path: str, domain: str, problem: str) -> int | str:
    """The child's work. It gives an exit code, or the words to exit with."""
    from unified_planning.engines import PlanGenerationResultStatus
    from unified_planning.io import PDDLReader
    from unified_planning.plans import PlanKind

    sys.path[:0] = json.loads(search_path)
    task = PDDLReader().parse_problem(domain, problem)
    with pkgutil.resolve_name(location)() as engine:
        if lacking := task.kind.features - engine.supported_kind().features - _HARMLESS:
            return f"it does not support what this task needs: {', '.join(sorted(lacking)).lower().replace('_', ' ')}"
        engine.skip_checks = True
        answer = engine.solve(task)
    if answer.status == PlanGenerationResultStatus.UNSOLVABLE_PROVEN:
        return _UNSOLVABLE
    if answer.plan is None:
        return f"it found no plan, and no proof that there is none ({answer.status.name.lower()})"
    actions = answer.plan.convert_to(PlanKind.SEQUENTIAL_PLAN, task).actions  # some planners give a partial order
    steps = ([step.action.name, *map(str, step.actual_parameters)] for step in actions)
    Path(_PLAN_FILE).write_text("".join(f"({' '.join(words)})\n" for words in steps), encoding="utf-8")
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: end_family(os.getpid()))
    sys.exit(_solve_here(*sys.argv[1:]))
