"""Someone else's plan, checked against a world, its rules and a goal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, TRUE, Does, Formula, Step, all_of
from wayword.planner.replay import InvalidPlan, Replay
from wayword.planner.simulation import action_for
from wayword.planner.temporal.progression import after
from wayword.planning import DEFAULT_TIMEOUT, checked_timeout, checked_world
from wayword.worlds.pddl.goal import checked_goal, read_goal
from wayword.worlds.world import World

MAX_STEPS = 2_000


@dataclass(frozen=True, slots=True)
class Verdict:
    is_valid: bool
    message: str
    step: int | None = None  # the first that is at fault, from 1

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def check_plan(
    steps: Sequence[Step], world: World, *, goal: str | Formula | None = None, timeout: float | None = DEFAULT_TIMEOUT
) -> Verdict:
    """Whether each step can be taken in its turn, no standing rule is broken, and the logical form `goal` is met."""
    if len(steps) > MAX_STEPS:
        raise InputError(f"the plan has {len(steps):,} steps; the limit is {MAX_STEPS:,}")
    world, deadline = checked_world(world).at_present(), Deadline(checked_timeout(timeout))
    wanted = TRUE if goal is None else read_goal(goal, world) if isinstance(goal, str) else checked_goal(goal, world)
    world = world.for_goal(all_of([wanted, *(Does(step.action, step.args) for step in steps)]))
    rules = {text: world.spelt_out(rule) for text, rule in standing_rules(world).items()}
    run = Replay(world, deadline)
    left = {text: after(rule, run.trace, stepped=False) for text, rule in rules.items()}
    for number, step in enumerate(steps, 1):
        try:
            run.take(action_for(step, run))
        except InvalidPlan:
            return Verdict(False, f"Step {number}, {step}, cannot be taken then.", number)
        left = {text: after(rule, run.trace, stepped=True) for text, rule in left.items()}
        for text in (text for text, rule in left.items() if rule == FALSE):
            return Verdict(False, f'Step {number}, {step}, breaks the rule "{text}".', number)
    for text in (text for text, rule in rules.items() if not run.trace.holds(rule)):
        return Verdict(False, f'The plan ends without keeping the rule "{text}".')
    if not run.trace.holds(world.spelt_out(wanted)):
        return Verdict(False, "Every step can be taken, but the goal is not met.")
    return Verdict(True, "Every step can be taken, and no rule is broken." + " The goal is met." * (goal is not None))
