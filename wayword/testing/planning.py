"""What must be true of the plan for any one goal. Each function raises `Counterexample` if it is not."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from wayword.exports.exporting import needed_objects
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, all_of
from wayword.logic.text import read, show
from wayword.planner.engines.classical_task import restricted
from wayword.planner.engines.processes import EngineError
from wayword.planner.engines.registry import find_engine, run_engine
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.replay import InvalidPlan, replay
from wayword.planner.slice.relevance import slices
from wayword.planner.solve import solve
from wayword.testing.counterexamples import Counterexample

if TYPE_CHECKING:
    from collections.abc import Iterable

    from wayword.planner.engines.registry import Engine
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World


def assert_plan_replays(
    goal: Formula, world: World, *, engine: str | Engine | None = None, timeout: float = 30
) -> None:
    """Any plan is legal step by step, meets the goal, and leads to the world and cost that it claims."""
    outcome = _outcome(goal, world, engine, timeout)
    if isinstance(outcome, Solved):
        try:
            again = _replayed(outcome.actions, goal, world)
        except InvalidPlan as error:
            raise Counterexample(goal, f"the plan does not replay: {error}") from None
        if again != outcome:
            raise Counterexample(goal, "the plan's steps, cost or last state differ from those of its replay")


def assert_possible(
    goal: Formula, witness: Solved, world: World, *, engine: str | Engine | None = None, timeout: float = 30
) -> None:
    """A goal that some known steps meet is never called impossible."""
    if isinstance(_outcome(goal, world, engine, timeout), Impossible):
        raise Counterexample(goal, f"it is called impossible, but these steps meet it: {_listed(witness)}")


def assert_engine_agrees(goal: Formula, world: World, engine: str | Engine, *, timeout: float = 30) -> None:
    """On the objects that the goal needs, the engine's plan replays, and it has one if the built-in search has."""
    ours = _outcome(goal, world, None, timeout)
    if isinstance(ours, Solved):
        objects = needed_objects(goal, world, ours.actions)
    else:
        objects = next(slices(goal, world, Deadline(timeout))).objects
    solve_task = find_engine(engine)
    try:
        actions = run_engine(solve_task, goal, world, objects, Deadline(timeout))
    except OutOfTime:
        raise
    except Exception as error:
        fault = str(error) if isinstance(error, InputError) else f"the engine raised {error!r}"
        raise Counterexample(goal, fault) from error
    if actions is None and isinstance(ours, Solved):
        raise Counterexample(goal, f"the engine says that there is no plan, but these steps are one: {_listed(ours)}")
    if actions is not None:
        try:
            _replayed(actions, goal, world if objects is None else restricted(world, goal, objects))
        except InvalidPlan as error:
            raise Counterexample(goal, f"the engine's plan does not replay: {error}") from None


def assert_slicing_keeps_solvability(goal: Formula, world: World, *, timeout: float = 30) -> None:
    sliced, whole = (solve(goal, world, Deadline(timeout), sliced=way) for way in (True, False))
    if type(sliced) is not type(whole):
        raise Counterexample(goal, f"with slicing {_verdict(sliced)}; without it {_verdict(whole)}")


def assert_cheapest(goal: Formula, world: World, *, engine: str | Engine | None = None, timeout: float = 30) -> None:
    """The plan costs what Fast Downward's optimal search finds on the whole world, which must be a small one.

    Tidiness comes before cost, so both are asked for a tidy plan wherever one exists.
    """
    ours = _outcome(goal, world, engine, timeout)
    for tidiness in [tidy, []] if (tidy := world.tidiness(goal, world.objects)) else [[]]:
        if (
            actions := run_engine("fast-downward-opt", all_of([goal, *tidiness]), world, None, Deadline(timeout))
        ) is not None:
            best = _replayed(actions, goal, world)
            # Where no plan is wholly tidy, ours may pay for being partly so.
            dearer = isinstance(ours, Solved) and tidiness == tidy and not math.isclose(ours.cost, best.cost)
            if dearer or isinstance(ours, Impossible):
                raise Counterexample(goal, f"here {_verdict(ours)}; by optimal search {_verdict(best)}")
            return
    if isinstance(ours, Solved):
        raise Counterexample(goal, f"here {_verdict(ours)}; optimal search finds no plan")


def assert_repeatable(
    goal: Formula, between: Formula, world: World, *, engine: str | Engine | None = None, timeout: float = 30
) -> None:
    """Asking A, then B, then A gives A the same answer twice."""
    first, _, again = (_outcome(asked, world, engine, timeout) for asked in (goal, between, goal))
    if first != again:
        raise Counterexample(goal, f"at first {_verdict(first)}; after `{show(between)}`, {_verdict(again)}")


def assert_formula_survives_text(formula: Formula) -> None:
    if (again := read(show(formula))) != formula:
        raise Counterexample(formula, f"its text reads back as `{show(again)}`")


def _outcome(goal: Formula, world: World, engine: str | Engine | None, timeout: float) -> Solved | Impossible:
    try:
        return solve(goal, world, Deadline(timeout), engine)
    except OutOfTime:
        raise
    except EngineError as error:
        raise Counterexample(goal, str(error)) from None
    except Exception as error:
        raise Counterexample(goal, f"planning raised {error!r}") from error


def _verdict(outcome: Solved | Impossible) -> str:
    if isinstance(outcome, Impossible):
        return f"it is impossible ({outcome.ending})"
    return f"it costs {outcome.cost:g}: {_listed(outcome)}"


def _listed(plan: Solved) -> str:
    return ", ".join(map(str, plan.steps)) or "no steps"


def _replayed(actions: Iterable[GroundAction], goal: Formula, world: World) -> Solved:
    world = world.for_goal(goal)
    return replay(actions, world.spelt_out(goal), world)
