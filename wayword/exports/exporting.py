"""A result for other tools: as PDDL, and as unified-planning's `Problem` and `SequentialPlan`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, Formula, all_of
from wayword.planner.engines.classical_task import export, restricted
from wayword.planner.replay import InvalidPlan, Replay, replay
from wayword.planner.slice.relevance import slices
from wayword.results import Result
from wayword.worlds.domain import GroundAction
from wayword.worlds.pddl.writer import PddlTask
from wayword.worlds.world import World


def to_pddl(result: Result, *, whole: bool = False, goal_action: bool = False) -> PddlTask:
    """The task that the result answers, with the standing rules and as much tidiness as its plan has.

    Unless `whole`, a task with a plan is cut down to the objects that its goal can need, which other planners
    ground far sooner. `goal_action` moves the goal into a last action, for planners that take only simple goals.
    """
    if result.formula in (None, FALSE):
        raise InputError(f"there is no goal to export: {result.message}")
    goal, world = all_of(filter(None, [result.formula, result.rules])), result.start
    world = world.for_goal(goal)
    goal = world.spelt_out(goal)
    if result.status != "plan":
        return export(goal, world, goal_action=goal_action)
    objects = None if whole else needed_objects(goal, world, result.actions)
    run = Replay(world)
    for action in result.actions:
        run.take(action)
    tidiness = filter(run.trace.holds, world.tidiness(goal, objects or world.objects))
    return export(all_of([goal, *tidiness]), world, objects, goal_action=goal_action, steps=result.actions)


def to_unified_planning(result: Result, *, whole: bool = True) -> tuple[Any, Any]:
    """The result's task as a `Problem`, named as in `to_pddl`, and its plan as a `SequentialPlan` or None."""
    from unified_planning.io import PDDLReader

    task = to_pddl(result, whole=whole)
    task.refuse_recursion()
    problem = PDDLReader().parse_problem_string(task.domain, task.problem)
    return problem, _sequential(problem, list(map(task.words, result.actions))) if result.status == "plan" else None


def to_sequential_plan(result: Result, problem: Any) -> Any:
    """The plan over the actions and objects of the `Problem` that was given to `World.from_problem`."""
    if result.status != "plan":
        raise InputError(f"there is no plan: {result.message}")
    return _sequential(problem, [[action.name, *action.args] for action in result.actions])


def _sequential(problem: Any, steps: list[list[str]]) -> Any:
    from unified_planning.exceptions import UPValueError
    from unified_planning.plans import ActionInstance, SequentialPlan

    try:
        instances = [ActionInstance(problem.action(name), tuple(map(problem.object, args))) for name, *args in steps]
    except UPValueError as error:
        raise InputError(f"the plan is not one for this problem: {error}") from None
    return SequentialPlan(instances, problem.environment)


def needed_objects(goal: Formula, world: World, actions: Sequence[GroundAction]) -> Collection[str] | None:
    """The narrowest slice in which the plan is still one."""
    used = [name for action in actions for name in action.args if name in world.objects]
    for part in slices(goal, world, Deadline()):
        objects = dict.fromkeys([*part.objects, *used])
        try:
            replay(actions, goal, restricted(world, goal, objects))
        except InvalidPlan:
            continue
        return objects
    return None
