"""The planner's potential that suits an environment."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from wayword.arenas.environment import ArenaEnv
from wayword.learning.shaping import Potential
from wayword.logic.formulas import Step
from wayword.rewards.potentials.in_arenas import ArenaPotential
from wayword.rewards.potentials.in_babyai import LevelPotential, level_in
from wayword.rewards.potentials.in_worlds import WorldPotential
from wayword.rewards.sentences import Sentence, checked
from wayword.worlds.world import World


class PlannerPotential(Potential, Protocol):
    """It also knows how far the sentence has got."""

    @property
    def done(self) -> bool: ...

    @property
    def possible(self) -> bool: ...

    def subgoals(self) -> list[str]:
        """What its plan from here does, in order, as instructions. None if it has no plan."""


def planner_potential(
    env: Any,
    sentence: Sentence = None,
    *,
    world_of: Callable[[Any], World] | None = None,
    step_of: Callable[[Any], Step] | None = None,
) -> PlannerPotential:
    """Minus the planner's cost to go, in a Minigrid level or one of wayword's arenas; elsewhere, give `world_of`."""
    if world_of:
        return WorldPotential(world_of, sentence, step_of)
    if isinstance(env.unwrapped, ArenaEnv):
        return ArenaPotential(env.unwrapped, None if sentence is None else checked(sentence))
    return LevelPotential(level_in(env), sentence, warn=isinstance(sentence, str))
