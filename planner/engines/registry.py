"""Planners outside this process, and users' own."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Collection
from typing import TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import Formula
from wayword.planner import fast_downward
from wayword.planner.engines.classical_task import export
from wayword.planner.engines.processes import EngineError
from wayword.worlds.domain import GroundAction
from wayword.worlds.pddl.writer import PddlTask
from wayword.worlds.world import World

# It gives a plan as planners print it, one `(action argument ...)` a line, or None if it proved that there is none.
Engine: TypeAlias = Callable[[PddlTask, Deadline], str | None]

ENGINES: dict[str, Engine] = {"fast-downward": fast_downward.lama_first, "fast-downward-opt": fast_downward.optimal}


def register_engine(name: str, engine: Engine) -> None:
    if not callable(engine):
        raise InputError(f"an engine is a function of a task and a deadline, not {engine!r}")
    ENGINES[name] = engine


def find_engine(engine: str | Engine) -> Engine:
    """A registered name, `module:function`, or the name of a planner of unified-planning."""
    if callable(engine):
        return engine
    if engine in ENGINES:
        return ENGINES[engine]
    if ":" in engine:
        return _imported(engine)
    from wayword.planner.engines.unified_engines import installed_planners

    choices: dict[str, Engine] = {**installed_planners(), **ENGINES}
    if engine not in choices:
        listed = ", ".join(sorted(choices))
        raise InputError(f"no engine is called {engine!r}; those installed are {listed}{suggestion(engine, choices)}")
    return choices[engine]


def numeric_engine() -> Engine | None:
    """The first planner of unified-planning that takes any numeric task, such as ENHSP, if one is installed."""
    from wayword.planner.engines.unified_engines import installed_planners

    return next(iter(installed_planners("GENERAL_NUMERIC_PLANNING").values()), None)


def run_engine(
    engine: str | Engine, goal: Formula, world: World, objects: Collection[str] | None, deadline: Deadline
) -> list[GroundAction] | None:
    """A plan that is yet to be replayed, or None if the engine proved that these objects allow none.

    The domain's limits bind only as far as the goal states them.
    """
    solve = find_engine(engine)
    takes_axioms = solve in (fast_downward.lama_first, fast_downward.optimal)
    task = export(goal, world, objects, deadline, with_limits=False, keep_derived=takes_axioms)
    answer = solve(task, deadline)
    deadline.check()
    if answer is None:
        return None
    if not isinstance(answer, str):
        raise EngineError(f"an engine returns a plan as text, or None; this one returned {type(answer).__name__}")
    actions = task.read_plan(answer)
    for action in actions:
        schema = world.domain.actions[action.name]
        if len(action.args) != (arity := len(schema.parameters) + schema.takes_text):
            raise EngineError(f"the engine gave {action.name} {len(action.args)} argument(s), but it takes {arity}")
    return actions


def _imported(location: str) -> Engine:
    try:
        engine: Engine = pkgutil.resolve_name(location)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"the engine {location!r} cannot be imported: {error}") from None
    if not callable(engine):
        raise InputError(f"the engine {location!r} is not a function")
    return engine
