import json
import random
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from gymnasium import spaces

import wayword
from benchmarks.teaching import peg
from benchmarks.teaching.maze import Maze
from wayword import InputError
from wayword.cli import run_command
from wayword.teaching import explore, load_explored
from wayword.teaching.exploring.cells import cell_reader
from wayword.teaching.exploring.dynamics import Dynamics
from wayword.teaching.exploring.goal_choice import Outlook, most_promising, nearest_frontier
from wayword.teaching.exploring.novelty import Promise
from wayword.teaching.spaces import action_list
from wayword.worlds.formats.loading import world_from_data

COTTAGE = Path(peg.__file__).with_name("cottage.yaml")
SMALL_MAZE = partial(Maze, 8, 0)


def test_promising_goals_find_more_than_random_ones():
    ours, random_goals = (explore(partial(Maze, 40, 0), 3000, goals=goals).states for goals in ("promising", "random"))
    assert ours > 1.3 * random_goals


@pytest.mark.parametrize("choose", [most_promising, nearest_frontier])
def test_the_goal_is_the_nearest_state_with_something_left_that_does_not_end_the_episode(choose):
    model = Dynamics("", 2)
    start, pit, passage, near, far = (model.number(((0, n),)) for n in range(5))
    model.final.add(pit)
    for here, action, there in [(start, 0, pit), (start, 1, passage), (passage, 0, passage), (passage, 1, near)]:
        model.record(here, action, there, 9)
    model.record(near, 1, far)
    assert choose(Outlook(model, Promise(model), start, 100, 4, random.Random(0))) == near
    assert choose(Outlook(model, Promise(model), start, 1, 4, random.Random(0))) == start


def test_it_takes_just_the_steps_given_and_carries_on_from_a_saved_model(tmp_path):
    first = explore(SMALL_MAZE, 150, out=tmp_path / "maze.json")
    loaded = load_explored(tmp_path / "maze.json")
    assert loaded.model == first.model and first.model.steps == 150
    more = explore(SMALL_MAZE, 1500, earlier=loaded, seed=1)
    assert (loaded.states, more.states, more.model.steps) == (first.states, 64, 1650)
    assert more.reach([7, 7], SMALL_MAZE).arrived


def test_a_seed_gives_one_model():
    assert explore(SMALL_MAZE, 200, seed=3).model == explore(SMALL_MAZE, 200, seed=3).model


def lamp_house(rules=()):
    things = {"lamp": {"in": "study", "switched_on": False}, "radio": {"in": "hall", "switched_on": False}}
    data = {"rooms": ["hall", "study"], "passages": [["hall", "study"]], "things": things, "robot": {"in": "hall"}}
    things = {name: {**thing, "traits": []} for name, thing in things.items()}
    return world_from_data(data | {"things": things, "rules": list(rules)}, "house", Path())


def test_the_model_alone_plans_an_instruction():
    world, job = lamp_house(), "turn on the lamp, then turn on the radio"
    assert explore(world, 1500).plan(job, world) == tuple(wayword.plan(job, world).steps)
    assert explore(world, 2).plan(job, world) is None


def test_exploring_keeps_the_rules():
    world = lamp_house(["never turn on the radio"])
    explored = explore(world, 1500)
    assert explored.plan("turn on the lamp", world) and explored.plan("turn on the radio", lamp_house()) is None


def test_observations_and_actions_of_many_kinds():
    read = cell_reader(spaces.Dict(at=spaces.Box(-3, 3, (2,)), mode=spaces.Discrete(4)), [0.5])
    assert read({"at": np.array([1.1, -0.1]), "mode": 3}) == ((0, 2), (1, -1), (2, 3))
    assert len(action_list(spaces.Box(-1, 1, (2,)))) == 9
    assert explore("CartPole-v1", 200, cell=0.2).states > 10
    assert explore("Pendulum-v1", 200).states > 10


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore("CartPole-v1"), "no bounds"),
        (lambda: explore("MountainCar-v0", cell=[1, 2, 3]), "each of the 2"),
        (lambda: explore("Nowhere-v0"), "cannot be made"),
        (lambda: explore("no_such_module:make"), "cannot be imported"),
        (lambda: explore(SMALL_MAZE()), "a function"),
        (lambda: explore(dict), "gave a dict"),
        (lambda: explore(SMALL_MAZE, 0), "1 or more"),
        (lambda: explore(SMALL_MAZE, goals="best"), "one of promising"),
        (lambda: explore(SMALL_MAZE, 5).reach([7, 7], SMALL_MAZE), "has not found"),
        (lambda: explore(SMALL_MAZE, 5).reach("here", SMALL_MAZE), "is not in"),
        (lambda: explore(SMALL_MAZE, 5).plan("turn on the lamp", lamp_house()), "another environment"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_environment_of_ones_own_may_lie_in_the_current_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_pond.py").write_text(
        "import gymnasium\ndef make(): return gymnasium.make('FrozenLake-v1', is_slippery=False)\n"
    )
    options = ["--env", "own_pond:make", "--json"]
    assert run_command(["teach", "exploring", "--steps", "500", "--out", "pond.json", *options]) == 0
    assert json.loads(capsys.readouterr().out)["states"] == 16
    assert run_command(["use", "model", "pond.json", "15", *options]) == 0
    assert len(json.loads(capsys.readouterr().out)["actions"]) == 6


def test_the_commands_teach_and_use_a_model(tmp_path, capsys):
    model, world = str(tmp_path / "model.json"), ["--world", str(COTTAGE), "--json"]
    assert run_command(["teach", "exploring", "--steps", "300", "--out", model, *world]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] == 300
    assert run_command(["use", "model", model, "go to the kitchen", *world]) == 0
    assert json.loads(capsys.readouterr().out)["actions"] == [{"action": "go", "args": ["kitchen"]}]
    assert run_command(["use", "model", model, "[0]", "--env", "FrozenLake-v1"]) == 2
    assert run_command(["teach", "exploring", "--out", model]) == 2
