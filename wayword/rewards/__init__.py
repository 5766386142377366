"""Rewards from language: write a sentence, and shape any Gymnasium environment by it."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not all(map(find_spec, ["torch", "safetensors", "gymnasium"])):
    raise InputError("rewards need torch, safetensors and gymnasium: in the checkout, run `pip install '.[rl]'`")

from wayword.learning.shaping import Memoryless, Potential
from wayword.rewards.episode_files import Recording, read_episodes, write_episodes
from wayword.rewards.filming import filmed_level
from wayword.rewards.instructed import Instructed
from wayword.rewards.models.cloning import Policy, clone, load_policy
from wayword.rewards.models.methods import load_reward
from wayword.rewards.models.reward_model import RewardModel
from wayword.rewards.models.trajectories import optimise_actions
from wayword.rewards.plots import plot_potential, potential_along
from wayword.rewards.potentials.choosing import planner_potential
from wayword.rewards.potentials.in_arenas import arena_task
from wayword.rewards.recording import episodes_for, planner_episodes, record
from wayword.rewards.reward_training import Report, train_reward
from wayword.rewards.views import MissionView
from wayword.rewards.wrappers import Shaped, shape

__all__ = [
    "Instructed",
    "Memoryless",
    "MissionView",
    "Policy",
    "Potential",
    "Recording",
    "Report",
    "RewardModel",
    "Shaped",
    "arena_task",
    "clone",
    "episodes_for",
    "filmed_level",
    "load_policy",
    "load_reward",
    "optimise_actions",
    "planner_episodes",
    "planner_potential",
    "plot_potential",
    "potential_along",
    "read_episodes",
    "record",
    "shape",
    "train_reward",
    "write_episodes",
]
