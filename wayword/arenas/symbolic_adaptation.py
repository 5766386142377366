"""`wayword.adapt` in an arena: it finds the new goal, and the planner the moves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from wayword.adapting import Proposal, adapt
from wayword.arenas.arena import Episode
from wayword.arenas.as_house import staged
from wayword.arenas.demonstrating import demonstrate
from wayword.arenas.guesses import Guesser
from wayword.grounding.edit.draft import Draft, draft_of
from wayword.logic.instructions import Clause
from wayword.results import Result
from wayword.worlds.house.model import House


@dataclass(frozen=True)
class _Guessed:
    """An adapter's reading, made before the house was built, so that the house has a place for it."""

    instruction: Clause
    doubts: tuple[str, ...]
    is_sure: bool

    def proposal(self, change: str, draft: Draft) -> Proposal:
        return Proposal(draft_of(self.instruction, draft.reader), self.doubts, self.is_sure)


def adapt_episode(
    change: str, shown: Episode, *, adapter: Guesser | None = None, **options: Any
) -> tuple[Result, Episode | None]:
    """What `wayword.adapt` answers, given these `options`; and if that is a plan, the episode that carries it out."""
    guesses = adapter.guesses(shown, change) if adapter else None
    best = guesses.listed[0].goal if guesses and guesses.listed[0] in guesses.possible(shown) else None
    stage = staged(shown, best)
    guessed = _Guessed(stage.instruction_for(best), (*guesses.doubts,), guesses.is_sure) if guesses and best else None
    result = adapt(change, stage.instruction, stage.house, adapter=guessed, **options)
    if result.status != "plan" or not isinstance(result.world, House):
        return result, None
    goal = stage.goal_in(result.world)
    fault = shown.arena.fault(goal, shown.names) if goal else "something would end at no place of this world"
    if fault or not goal:
        message = f"That cannot be: {fault}."
        return replace(result, status="impossible", message=message, world=stage.house, steps=(), actions=()), None
    return result, demonstrate(replace(shown.task, goal=goal))
