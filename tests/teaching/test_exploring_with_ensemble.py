import json
import random
from functools import partial

import gymnasium
import pytest
import torch

from benchmarks.teaching.maze import PointMaze
from wayword import InputError
from wayword.cli import run_command
from wayword.learning import saving
from wayword.teaching import explore_with_ensemble, load_ensemble
from wayword.teaching.exploring.continuous.ensemble_file import FORMAT
from wayword.teaching.exploring.continuous.goal_choice import Outlook, by_disagreement, by_simulation
from wayword.teaching.exploring.continuous.roadmap import Roadmap

MAZE, CELL = partial(PointMaze, 3, 0), 0.7


@pytest.fixture(scope="module")
def explored():
    return explore_with_ensemble(MAZE, 500, cell=CELL, episode_steps=100)


def test_the_networks_learn_the_moves_and_disagree_where_there_are_no_data(explored):
    model, steps = explored.knowledge.model, explored.knowledge.steps
    states, following, actions = steps[:, :2], steps[:, 2:4], steps[:, 4:].long()
    predicted, here = model.predict(states, actions)
    assert (predicted[:, 0] - following).norm(dim=1).mean() < (states - following).norm(dim=1).mean() / 2
    assert model.predict(states + 20, actions)[1].mean() > 5 * here.mean()


def test_a_saved_model_reaches_the_far_corner_and_is_carried_on_from(explored, tmp_path):
    explored.save(tmp_path / "maze.model")
    loaded, maze = load_ensemble(tmp_path / "maze.model"), MAZE()
    assert loaded.reach([5.5, 5.5], lambda: maze).arrived and (5, 5) in maze.seen
    assert not loaded.reach([5.5, 5.5], MAZE, episode_steps=3).arrived
    assert (explore_with_ensemble(MAZE, 20, earlier=loaded).steps, loaded.steps) == (520, 500)


def test_a_seed_gives_one_run():
    first, second = (explore_with_ensemble(MAZE, 30, seed=3).knowledge.steps for _ in range(2))
    assert torch.equal(first, second)


class Corridor:
    """A model of a line with a wall at -2. The members disagree beyond the wall, and less so beyond 4."""

    actions = 2

    def predict(self, states, actions=None):
        actions = torch.arange(2).expand(len(states), -1) if actions is None else actions
        following = states + actions - 0.5
        following = torch.where((states >= -2) & (following < -2), states, following)
        return following[..., None], (following < -3) + 0.5 * (following > 4)


def test_simulation_passes_over_a_goal_whose_pursuit_the_model_expects_to_fail():
    roadmap = Roadmap(1)
    start, walled_off, open_end = (roadmap.visit(torch.tensor([x])) for x in (0.0, -4.0, 4.0))
    routes = [[start, walled_off, walled_off], [start, open_end, open_end]]
    outlook = Outlook(Corridor(), roadmap, torch.zeros(1), routes, random.Random(0))
    assert (by_disagreement(outlook)[-1], by_simulation(outlook)[-1]) == (walled_off, open_end)


@pytest.mark.parametrize(("env", "cell"), [("CartPole-v1", 0.2), ("Pendulum-v1", ()), ("Acrobot-v1", ())])
def test_other_environments(env, cell):
    found = explore_with_ensemble(env, 60, cell=cell)
    assert found.states > 5 and all(each.isfinite().all() for each in found.knowledge.model.parameters())


def wide():
    env = MAZE()
    env.action_space = gymnasium.spaces.Box(-1, 1, (5,))
    return env


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: explore_with_ensemble("FrozenLake-v1"), "needs Box observations"),
        (lambda _: explore_with_ensemble("CartPole-v1"), "no bounds"),
        (lambda _: explore_with_ensemble(wide), "has 2 and 243"),
        (lambda _: explore_with_ensemble(MAZE, 10**9), "limit of 100,000"),
        (lambda found: explore_with_ensemble(MAZE, earlier=found, cell=1), "other cells"),
        (lambda found: found.reach([50, 50], MAZE), "has not come near"),
        (lambda found: found.reach([0, 0], "MountainCar-v0"), "another environment"),
    ],
)
def test_bad_input_is_refused(explored, call, message):
    with pytest.raises(InputError, match=message):
        call(explored)


@pytest.mark.parametrize("part", ["landmarks", "steps", "second"])
def test_a_damaged_file_is_refused(explored, tmp_path, part):
    explored.save(path := tmp_path / "maze.model")
    tensors, details = saving.load(path, FORMAT)
    saving.save(path, FORMAT, tensors | {part: tensors[part][:, 1:]}, details)
    with pytest.raises(InputError, match="damaged"):
        load_ensemble(path)


def test_the_commands_teach_and_use_an_ensemble(tmp_path, capsys):
    model, env = str(tmp_path / "car.model"), ["--env", "MountainCar-v0", "--json"]
    assert run_command(["teach", "exploring", "--ensemble", "--steps", "40", "--out", model, *env]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] == 40
    start = json.dumps(gymnasium.make("MountainCar-v0").reset(seed=random.Random(0).getrandbits(31))[0].tolist())
    assert run_command(["use", "ensemble", model, start, "--seed", str(random.Random(0).getrandbits(31)), *env]) == 0
    assert run_command(["use", "model", model, start, *env]) == 2
