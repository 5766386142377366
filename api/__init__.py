"""English in, a checked robot plan out."""

from wayword.logic.errors import InputError
from wayword.planning import load_world, parse, plan, plan_goal, understand
from wayword.results import Option, Result
from wayword.worlds.world import World

__all__ = ["InputError", "Option", "Result", "World", "load_world", "parse", "plan", "plan_goal", "understand"]
