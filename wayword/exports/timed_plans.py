"""A plan in the form that temporal planners print, and that PlanSys2 and VAL read."""

from __future__ import annotations

from wayword.logic.errors import InputError
from wayword.logic.formulas import CLOCK, STARTED
from wayword.planner.replay import Replay
from wayword.results import Result

SEPARATION = 0.001  # PDDL 2.1 wants a gap between an effect and a condition that rests on it


def to_timed_plan(result: Result) -> str:
    """One line for each step, as `start: (action arguments) [duration]`, in seconds from the plan's start."""
    if result.status != "plan":
        raise InputError(f"there is no plan to write: the status is {result.status!r}")
    run, lines = Replay(result.start), []
    origin = run.trace.value(CLOCK) or 0.0
    for index, (action, step) in enumerate(zip(result.actions, result.steps, strict=True)):
        run.take(action)
        start, end = ((run.trace.value(moment) or 0.0) - origin for moment in (STARTED, CLOCK))
        words = " ".join([step.action, *step.args])
        lines.append(f"{_decimal(start + index * SEPARATION)}: ({words}) [{_decimal(end - start)}]\n")
    return "".join(lines)


def _decimal(seconds: float) -> str:
    whole, fraction = f"{seconds:.9f}".split(".")
    return f"{whole}.{fraction.rstrip('0'):0<3}"
