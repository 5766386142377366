"""What must be true of the description of any one goal."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.describing import describe
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, all_of
from wayword.logic.text import show
from wayword.planner.outcomes import Solved
from wayword.planner.replay import Replay
from wayword.planner.solve import solve
from wayword.planning import understand
from wayword.testing.counterexamples import Counterexample
from wayword.worlds.world import World


def assert_description_reads_back(
    goal: Formula, world: World, *, walks: Sequence[Solved] = (), timeout: float = 30
) -> None:
    """Its description raises no question, and is understood as an equivalent goal."""
    text = describe(goal, world, timeout=timeout)
    try:
        understood = understand(text, world)
    except InputError as error:
        raise Counterexample(goal, f"its description is not clear: {error}") from None
    if difference := difference_between(goal, understood, world, walks=walks, timeout=timeout):
        raise Counterexample(goal, f'"{text}" reads back as `{show(understood)}`, but {difference}')


def difference_between(
    first: Formula, second: Formula, world: World, *, walks: Sequence[Solved] = (), timeout: float = 30
) -> str:
    """Empty if both goals have a plan or neither has, and they agree at every step of those plans and of the walks."""
    outcomes = [solve(goal, world, Deadline(timeout)) for goal in (first, second)]
    plans = [outcome for outcome in outcomes if isinstance(outcome, Solved)]
    if len(plans) == 1:
        return "only one of the two has a plan"
    for walk in [*plans, *walks]:
        run = Replay(world.for_goal(all_of([first, second])))
        for taken, action in enumerate([*walk.actions, None]):
            if run.trace.holds(first) != run.trace.holds(second):
                return f"only one of the two is met by: {', '.join(map(str, walk.steps[:taken])) or 'no steps'}"
            if action:
                run.take(action)
    return ""
