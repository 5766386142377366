"""Gymnasium's conventions, and prohibitions."""

import gymnasium
import minigrid  # noqa: F401  (registers the levels)
import pytest

import wayword
from wayword import rewards

LEVEL = "BabyAI-GoToRedBall-v0"
ROOMS = ["dock", "lab", "aisle", "yard", "store"]
WAYS = [["dock", "lab"], ["lab", "store"], ["dock", "aisle"], ["aisle", "yard"], ["yard", "store"]]


class Hops(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(len(ROOMS))

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return action, float(action == 4), action == 4, False, {}


def test_a_forbidden_step_is_punished_and_ends_the_episode():
    worlds = [wayword.load_world({"rooms": ROOMS, "passages": WAYS, "robot": {"in": room}}) for room in ROOMS]
    env = rewards.shape(Hops(), "go to the store, but never enter the lab", world_of=worlds.__getitem__)
    env.reset()
    _, reward, ended, _, info = env.step(1)
    assert reward < 0 and ended and not info["is_success"]
    env.reset()
    assert [env.step(room)[2] for room in (2, 3, 4)] == [False, False, True]


def test_a_stack_of_wrappers_is_made_again_from_its_spec():
    env = rewards.MissionView(rewards.shape(rewards.Instructed(gymnasium.make(LEVEL), "pick up the red ball")))
    paid = []
    for each in env, gymnasium.make(env.spec):
        each.reset(seed=1)
        paid.append([each.step(action)[1] for action in (0, 2, 1, 2)])
    assert paid[0] == pytest.approx(paid[1]) and any(paid[0])
