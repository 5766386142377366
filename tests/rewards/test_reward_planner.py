import random

import pytest

pytest.importorskip("minigrid")
pytest.importorskip("torch")

import gymnasium

import wayword
from wayword import InputError, arenas, rewards
from wayword.agents.episodes import make_level
from wayword.planner.replay import Replay
from wayword.rewards.potentials.in_babyai import LevelPotential

FORWARD, PICK, DROP, TOGGLE = 2, 3, 4, 5


def followed(level, seed, wander=0):
    """The potential along the planner's own way, and the last reward."""
    planner, chance = LevelPotential(level.unwrapped), random.Random(seed)
    values = [planner.reset(level.reset(seed=seed)[0])]
    for time in range(wander + 200):
        action = chance.choice([0, 1, FORWARD, FORWARD, PICK, DROP]) if time < wander else planner.best_action()
        observation, reward, terminated, truncated, _ = level.step(action)
        values.append(planner.step(action, observation))
        assert planner.done == terminated
        if terminated or truncated:
            break
    return values, reward


@pytest.mark.parametrize("name", ["PutNextLocalS6N4", "UnlockLocal", "ActionObjDoor", "Open"])
def test_the_potential_is_minus_the_steps_to_go(name):
    level = make_level(f"BabyAI-{name}-v0")
    runs = [followed(level, seed) for seed in range(10)]
    assert sum(reward > 0 and values == list(range(1 - len(values), 1)) for values, reward in runs) >= 8


@pytest.mark.parametrize("name", ["GoToSeqS5R2", "OpenDoorsOrderN4", "PutNextLocalS6N4", "PickupLoc"])
def test_it_agrees_with_the_level_on_when_a_mission_is_done(name):
    level = make_level(f"BabyAI-{name}-v0")
    assert sum(followed(level, seed, wander=12)[1] > 0 for seed in range(10)) >= 8


def test_doing_the_first_job_raises_the_potential():
    level = rewards.Instructed(make_level("BabyAI-UnlockLocal-v0"), "go to the door, then pick up the key")
    values, reward = followed(level, 1)
    assert reward == 1
    assert values == sorted(set(values))


def test_a_sentence_takes_the_place_of_the_mission():
    level = rewards.Instructed(gymnasium.make("MiniGrid-DoorKey-5x5-v0"), "open the door")
    assert level.reset(seed=0)[0] in level.observation_space
    values, reward = followed(level, 0)
    assert (reward, values[-1]) == (1, 0)


def test_a_sentence_about_what_is_not_there():
    with pytest.warns(UserWarning, match="cannot be done"):
        rewards.shape(make_level("BabyAI-PutNextLocalS5N3-v0"), "open the red door").reset(seed=0)
    with pytest.raises(InputError, match="could not be done"):
        rewards.Instructed(make_level("BabyAI-GoToObjS4-v0"), "open the red door").reset(seed=0)


def test_bad_input_is_named():
    with pytest.raises(InputError, match="world_of"):
        rewards.shape(gymnasium.make("CartPole-v1"), "stay up")
    with pytest.raises(InputError, match="not one of BabyAI's"):
        rewards.shape(make_level("BabyAI-GoToObjS4-v0"), "juggle the balls").reset()
    with pytest.raises(InputError, match="no 'mission'"):
        rewards.shape(rewards.MissionView(make_level("BabyAI-GoToObjS4-v0"))).reset()


def test_in_an_arena_the_order_of_the_sentence_counts():
    table = arenas.Task(arenas.Rearrangement(4, 2, 2), ("box", "ball"), arenas.State((0j, 3 + 0j)), (1 + 0j, 2 + 0j))
    sentence = "put the ball on cell 3 1, then put the box on cell 0 1"
    task = rewards.arena_task(sentence, table)
    assert task.goal == (1j, 3 + 1j)
    env = arenas.ArenaEnv(task)
    left, right, up, down, grasp, release = range(6)
    actions = [right] * 3 + [grasp, up, release] + [left] * 3 + [down, grasp, up, release]
    assert rewards.potential_along(env, rewards.planner_potential(env, sentence), actions) == list(range(-13, 1))
    assert rewards.planner_potential(env).reset(None) > -13
    with pytest.raises(InputError, match="vase"):
        rewards.shape(env, "put the vase on cell 0 1")


def test_in_navigation_landmarks_are_visited_in_turn():
    names, points = ("robot", "red box", "blue cone"), (5 + 5j, 1 + 5j, 9 + 5j)
    task = arenas.Task(arenas.Navigation(), names, arenas.State(points), (0j, *points[1:]))
    env = arenas.ArenaEnv(task)
    potential = rewards.planner_potential(env, "go to the red box, then go to the blue cone")
    west, east = (rewards.potential_along(env, potential, [(way, 0)]) for way in (-1, 1))
    assert west[1] > west[0] > east[1]


def test_in_any_world_it_is_the_cost_of_what_is_left():
    world = wayword.load_world("flat")
    sentence = "go to the kitchen, then go to the living room"
    result = wayword.plan(sentence, world)
    potential, replay = rewards.planner_potential(gymnasium.Env(), sentence, world_of=lambda seen: seen), Replay(world)
    values = [potential.reset(world)]
    for action in result.actions:
        replay.take(action)
        values.append(potential.step(action, replay.solved().world))
    assert values == sorted(set(values))
    assert (values[0], values[-1]) == (-replay.solved().cost, 0)
