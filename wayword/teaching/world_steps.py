"""The actions of a learner that is not told what they do."""

from __future__ import annotations

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Next, Step
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.slice.relevance import whole
from wayword.worlds.world import World


def possible_steps(world: World) -> list[Step]:
    """Every step that could ever be taken, in a fixed order."""
    operators = Grounder(Next(TRUE), whole(world), Deadline()).task().operators
    if not operators:
        raise InputError(f"no step can ever be taken in {world.name}")
    return sorted({world.domain.step(operator.action) for operator in operators}, key=str)
