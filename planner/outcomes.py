"""What planning ends in. Causes of failure are data: the planner knows no English."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from wayword.logic.formulas import Compare, Formula, Step
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World

Ending: TypeAlias = Literal["circular", "fixed", "forbidden", "clash", "exhausted"]


@dataclass(frozen=True, slots=True)
class Solved:
    steps: tuple[Step, ...]
    cost: float
    world: World  # after the plan
    actions: tuple[GroundAction, ...]  # the steps as the domain has them
    starts: tuple[float, ...] = ()  # the clock at the start of each step; the last ends at `world.clock`


@dataclass(frozen=True, slots=True)
class Shortfall:
    """A number that stands in the way: with this limit lifted, there would be a plan."""

    limit: Compare  # as it has to hold, with the quantity on the left: `load() <= payload()`, `clock() <= 49260`
    allowed: float  # the value of its right side
    needed: float | None  # the nearest to that which a plan was found to keep to: 14 kg, -10 percent, a later time
    is_built_in: bool  # one of the domain's limits or conditions, and not a part of the goal


@dataclass(frozen=True, slots=True)
class Impossible:
    """Proof that no plan exists.

    `chain` holds ground literals, each needed for the one before. It ends in one that came up earlier ("circular"),
    that nothing can bring about ("fixed") or that a demand rules out ("forbidden"). With "clash" its literals cannot
    hold together, and with "exhausted" it is empty: the search tried everything.
    """

    demands: tuple[Formula, ...]  # conjuncts of the goal that cannot be met together
    chain: tuple[Formula, ...] = ()
    ending: Ending = "exhausted"
    shortfall: Shortfall | None = None  # if numbers are the cause
