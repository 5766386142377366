"""Gymnasium's conventions, and prohibitions."""

from functools import cache

import gymnasium
import minigrid  # noqa: F401  (registers the levels)
import pytest
from gymnasium.utils.env_checker import check_env

import wayword
from wayword import rewards

LEVEL = "BabyAI-GoToObjS4-v0"
ROOMS = ["dock", "lab", "aisle", "yard", "store"]
WAYS = [["dock", "lab"], ["lab", "store"], ["dock", "aisle"], ["aisle", "yard"], ["yard", "store"]]
BAN = "go to the store, but never enter the lab"


class Hops(gymnasium.Env):
    """An action names the next room. The environment's own task is to reach the store."""

    def __init__(self):
        self.observation_space, self.action_space = (gymnasium.spaces.Discrete(len(ROOMS)) for _ in range(2))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.at = 0
        return 0, {}

    def step(self, action):
        if {ROOMS[self.at], ROOMS[action]} in map(set, WAYS):
            self.at = int(action)
        return self.at, 5.0 * (self.at == 4), self.at == 4, False, {}


def hops():
    return gymnasium.make(gymnasium.envs.registration.EnvSpec("Hops-v0", Hops, max_episode_steps=20))


@cache
def world_of(room):
    return wayword.load_world({"rooms": ROOMS, "passages": WAYS, "robot": {"in": ROOMS[room]}})


@cache
def model(method):
    episodes = rewards.episodes_for("pixl2r", LEVEL, 60)
    return rewards.train_reward(method, episodes, epochs=1)[0]


def test_a_forbidden_step_is_punished_and_ends_the_episode():
    env = rewards.shape(Hops(), BAN, world_of=world_of)
    env.reset()
    _, reward, ended, _, info = env.step(1)
    assert reward < 0 and ended and not info["is_success"]
    env.reset()
    assert [env.step(room)[2] for room in (2, 3, 4)] == [False, False, True]


WRAPPED = {
    "filmed": lambda: rewards.filmed_level(LEVEL),
    "stack": lambda: rewards.MissionView(rewards.shape(rewards.Instructed(gymnasium.make(LEVEL), "pick up a ball"))),
    "instructed world": lambda: rewards.Instructed(hops(), BAN, world_of=world_of, weight=0.1),
    "instructed arena": lambda: rewards.Instructed(gymnasium.make("wayword/Navigation-v0"), "go to waypoint3"),
    "shaped world": lambda: rewards.shape(hops(), BAN, world_of=world_of),
    "memoryless": lambda: rewards.Shaped(hops(), rewards.Memoryless(float), discount=0.9),
    "own potential": lambda: rewards.Shaped(env := gymnasium.make(LEVEL), rewards.planner_potential(env), discount=0.9),
    "learn": lambda: rewards.shape(gymnasium.make(LEVEL), model=model("learn")),
    "pixl2r": lambda: rewards.shape(rewards.filmed_level(LEVEL), model=model("pixl2r")),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WRAPPED)
def test_a_wrapper_passes_check_env_and_is_made_again_from_its_spec(name):
    check_env(WRAPPED[name](), skip_render_check=True)
    env, played = WRAPPED[name](), []
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(6)]
    for each in env, gymnasium.make(env.spec):
        each.reset(seed=1)
        played.append([str(each.step(action)[:3]) for action in actions])
    assert played[0] == played[1]
