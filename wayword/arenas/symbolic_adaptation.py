"""The symbolic route in an arena: `wayword.adapt` finds the new goal, and the planner the moves."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wayword.adapting import adapt
from wayword.arenas.arena import Episode
from wayword.arenas.as_house import staged
from wayword.arenas.demonstrating import demonstrate
from wayword.results import Result
from wayword.worlds.house.model import House


def adapt_episode(change: str, shown: Episode, **options: Any) -> tuple[Result, Episode | None]:
    """What `wayword.adapt` answers, given these `options`; and if that is a plan, the episode that carries it out."""
    stage = staged(shown)
    result = adapt(change, stage.instruction, stage.house, **options)
    if result.status != "plan" or not isinstance(result.world, House):
        return result, None
    goal = stage.goal_in(result.world)
    fault = shown.arena.fault(goal, shown.names) if goal else "something would end at no place of this world"
    if fault or not goal:
        message = f"That cannot be: {fault}."
        return replace(result, status="impossible", message=message, world=stage.house, steps=(), actions=()), None
    return result, demonstrate(replace(shown.task, goal=goal))
