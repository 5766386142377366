import runpy
from pathlib import Path

import pytest

from wayword import InputError
from wayword.session.run import Run
from wayword.worlds.live.pyrobosim import PyRoboSim

pytest.importorskip("pyrobosim")


@pytest.fixture
def world():
    from pyrobosim.core import WorldYamlLoader
    from pyrobosim.navigation.world_graph import WorldGraphPlanner
    from pyrobosim.utils.general import get_data_folder

    loaded = WorldYamlLoader().from_file(get_data_folder() / "test_world.yaml")
    loaded.robots[0].set_path_planner(WorldGraphPlanner())  # its own planner is random
    return loaded


def finished(world, text, meddle=lambda: None):
    robot = PyRoboSim(world)
    run = Run(robot, robot.known())
    run.begin(text)
    meddle()
    run.finish()
    return run


def where(world, name):
    return world.get_object_by_name(name).parent.parent.name


def test_the_example_goes_round_a_hallway_found_closed(capsys):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pyrobosim_errand.py"))
    assert "go to the bedroom (failed)\ngo to the bathroom\n" in capsys.readouterr().out
    assert where(example["world"], "banana0") == "my_desk"


def test_it_frees_its_hand_to_open_the_only_way_that_it_may_take(world):
    run = finished(
        world,
        "put gala on the desk, but stay out of the bathroom",
        lambda: world.close_location("hall_kitchen_bedroom"),
    )
    assert run.status == "done", run.message
    assert "go(bathroom)" not in map(str, run.executor.steps)
    assert where(world, "gala") == "my_desk"


def test_a_locked_hallway_is_named(world):
    def lock():
        world.close_location("hall_kitchen_bathroom")
        world.lock_location("hall_kitchen_bathroom")

    run = finished(world, "go to the bathroom without entering the bedroom", lock)
    assert run.status == "impossible"
    assert run.message.startswith("I found") and "locked" in run.message


def test_objects_are_searched_for_if_the_robot_must_detect_them(world):
    world.robots[0].partial_obs_objects = True
    assert "soda" not in PyRoboSim(world).known().objects
    run = finished(world, "put the coke on the table")
    assert run.status == "done", run.message
    assert where(world, "soda") == "table0"


def test_an_unknown_robot_is_refused(world):
    with pytest.raises(InputError, match="no robot called 'robbo'"):
        PyRoboSim(world, "robbo")
