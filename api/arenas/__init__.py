"""The Organiser, Rearrangement and Navigation worlds. Importing this registers their Gymnasium environments."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not (find_spec("gymnasium") and find_spec("PIL")):
    raise InputError("these worlds need gymnasium and pillow: in the checkout, run `pip install '.[rl]'`")

from wayword.arenas.adapting import adapt_episode
from wayword.learning.adapter.triples import read_demonstration, written_states
from wayword.planner.arenas import demonstrate
from wayword.worlds.arenas.arena import Episode, State, Task
from wayword.worlds.arenas.environment import ArenaEnv
from wayword.worlds.arenas.grids import Organiser, Rearrangement
from wayword.worlds.arenas.navigation import Navigation
from wayword.worlds.arenas.observations import to_gymnasium
from wayword.worlds.arenas.pictures import picture
from wayword.worlds.arenas.scenes import random_task

__all__ = [
    "ArenaEnv",
    "Episode",
    "Navigation",
    "Organiser",
    "Rearrangement",
    "State",
    "Task",
    "adapt_episode",
    "demonstrate",
    "picture",
    "random_task",
    "read_demonstration",
    "to_gymnasium",
    "written_states",
]
