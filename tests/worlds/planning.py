"""Planning for a formula, with no English in the way."""

from wayword.logic.deadline import Deadline
from wayword.logic.text import read
from wayword.planner.outcomes import Solved
from wayword.planner.solve import solve


def outcome(text, world):
    goal = read(text)
    world = world.for_goal(goal)
    return solve(world.spelt_out(goal), world, Deadline(20))


def solved(text, world):
    """The steps as text, or None if there is proved to be no plan."""
    found = outcome(text, world)
    return list(map(str, found.steps)) if isinstance(found, Solved) else None
