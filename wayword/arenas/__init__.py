"""The Organiser, Rearrangement and Navigation worlds. Importing this registers their Gymnasium environments."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not (find_spec("gymnasium") and find_spec("PIL")):
    raise InputError("these worlds need gymnasium and pillow: in the checkout, run `pip install '.[learn]'`")

from wayword.arenas.arena import Episode, State, Task
from wayword.arenas.demonstrating import demonstrate
from wayword.arenas.environment import ArenaEnv
from wayword.arenas.frames import picture
from wayword.arenas.grids import Organiser, Rearrangement
from wayword.arenas.navigation import Navigation
from wayword.arenas.observations import to_gymnasium
from wayword.arenas.random_tasks import random_task
from wayword.arenas.symbolic_adaptation import adapt_episode
from wayword.arenas.triples import read_demonstration, written_states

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
