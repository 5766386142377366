"""Fast Downward, whose licence is the GPL, as a separate process in a private folder."""

from __future__ import annotations

import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from wayword.logic.deadline import Deadline
from wayword.planner.engines.processes import MEMORY_VARIABLE, EngineError, megabytes, run_program
from wayword.worlds.pddl.writer import PddlTask

_LAMA_FIRST = (
    "let(hlm, eval_modify_costs("
    "landmark_sum(lm_factory=lm_reasonable_orders_hps(lm_rhw()), pref=false, axioms={axioms}), cost_type=one),"
    "let(hff, eval_modify_costs(ff(axioms={axioms}), cost_type=one),"
    "lazy_greedy([hff, hlm], preferred=[hff, hlm], cost_type=one, reopen_closed=false)))"
)
_NO_PLAN = (10, 11, 12)  # exit codes; these searches have no bound and prune only dead ends, so 12 is a proof too
_OUT_OF_MEMORY = (20, 22, 24)
_UNSUPPORTED = 34
_MOST_COST = 2**29  # it keeps a path's cost in 30 bits


def lama_first(task: PddlTask, deadline: Deadline) -> str | None:
    # By default its heuristics negate the axioms, which for a relation such as "above" takes exponential time.
    axioms = "approximate_negative" if task.has_cycles else "approximate_negative_cycles"
    return _solve(task, deadline, [_LAMA_FIRST.format(axioms=axioms)], _MOST_COST)


def optimal(task: PddlTask, deadline: Deadline) -> str | None:
    """LM-cut is the stronger heuristic, but takes no conditional effects or axioms."""
    return _solve(task, deadline, ["astar(lmcut())", "astar(hmax())"], _MOST_COST // 100)


def _solve(task: PddlTask, deadline: Deadline, searches: list[str], most_cost: int) -> str | None:
    """Translate, then run the first of the searches that supports the task."""
    if task.is_numeric:
        raise EngineError("this task turns on numbers, which Fast Downward lacks: use no engine, or one such as enhsp")
    if task.highest_cost > most_cost:
        raise EngineError(f"a step has a cost of {task.highest_cost:.3g}; Fast Downward takes at most {most_cost:,}")
    package = find_spec("up_fast_downward")  # found, not imported: that would import unified-planning
    if package is None or package.origin is None:
        raise EngineError("Fast Downward is not installed: pip install up-fast-downward")
    search_program = Path(package.origin).parent / "downward" / "builds" / "release" / "bin" / "downward"
    with tempfile.TemporaryDirectory(prefix="wayword-") as name:
        folder = Path(name)
        # By default disjunctions are multiplied out, and a goal has one for each "eventually".
        options = ["--condition-normalization-strategy", "axiomatize_disjunctions"]
        done = run_program(
            [sys.executable, "-m", "fast_downward.translate", *task.save(folder), *options], folder, deadline
        )
        if done.returncode == 0:
            for search in searches:
                with (folder / "output.sas").open("rb") as translated:
                    done = run_program([search_program, "--search", search], folder, deadline, stdin=translated)
                if done.returncode != _UNSUPPORTED:
                    break
        if done.returncode in _NO_PLAN:
            return None
        if done.returncode in _OUT_OF_MEMORY:
            raise EngineError(f"Fast Downward ran out of memory; {MEMORY_VARIABLE} sets its limit, now {megabytes():,}")
        if done.returncode != 0:
            raise EngineError.from_process("Fast Downward", done)
        return (folder / "sas_plan").read_text(encoding="utf-8")
