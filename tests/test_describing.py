import json
from pathlib import Path

import pytest

import wayword
from benchmarks.pddl_samples import SAMPLES
from wayword.cli import run_command
from wayword.logic.text import read
from wayword.testing import Trial, assert_description_reads_back, descriptions_read_back
from wayword.testing.describing import difference_between
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.pddl.goal import read_goal

FLAT = wayword.load_world("flat")
KITCHEN = world_from_data(
    {
        "rooms": ["kitchen"],
        "things": {
            **{name: {"in": "kitchen"} for name in ("counter", "table", "sink")},
            "kettle": {"on": "counter"},
            "mug1": {"color": "red", "on": "counter", "next_to": ["kettle"]},
            "mug2": {"color": "red", "on": "counter"},
            "mug3": {"color": "blue", "on": "counter", "next_to": ["kettle"]},
            "mug4": {"color": "red", "on": "table"},
            "plate1": {"on": "table"},
            "plate2": {"on": "table"},
        },
        "robot": {"in": "kitchen"},
    },
    "kitchen",
    Path(),
)


@pytest.mark.parametrize(
    ("thing", "words"),
    [
        ("mug1", "the red mug next to the kettle"),
        ("mug3", "the blue mug"),
        ("mug4", "the mug on the table"),
        ("plate1", "plate1"),
    ],
)
def test_a_thing_gets_the_shortest_words_that_tell_it_apart(thing, words):
    text = wayword.describe(f"placed({thing}, sink)", KITCHEN)
    assert (text, text.exact) == (f"Put {words} in the sink.", True)


@pytest.mark.parametrize(
    ("instruction", "text"),
    [
        ("put mug1 and mug2 in the sink", "Put the mugs in the sink."),
        ("switch off lamp1", "Turn off the lamp."),
        ("fetch me two books", "Bring me the books."),
        ("place a clean mug on the bed", "Put a clean mug on the bed."),
        ("wash mug1 before you hand it to Nora", "Wash the mug, then give it to Nora."),
        ("walk into the kitchen and never enter the study", "Go to the kitchen, but avoid the study."),
        ("put the knife on the hall floor", "Put the knife on the hall floor."),
        ("open the fridge or the cupboard", "Open the fridge or the cupboard."),
        ("put mug1 on the bed and mug2 on the sofa", "Put the red mug on the bed and the blue mug on the sofa."),
    ],
)
def test_the_goal_of_an_instruction(instruction, text):
    assert wayword.describe(wayword.plan(instruction, FLAT)) == text


def test_a_goal_with_no_words_is_marked():
    assert not wayword.describe('hands_free("#0")', FLAT).exact


def test_a_plan_is_said_by_its_ends_or_step_by_step():
    steps = wayword.plan("put the towel in the drawer", FLAT).steps
    assert wayword.describe(steps, FLAT) == "Put the towel in the drawer."
    lines = wayword.describe(steps, FLAT, steps=True).splitlines()
    assert (len(lines), lines[0]) == (len(steps), "Open the bedroom door.")


def test_a_route_keeps_only_the_places_that_the_cheapest_way_would_miss():
    assert wayword.describe(["study", "kitchen"], FLAT) == "Go to the kitchen."
    assert wayword.describe(["living room", "kitchen"], FLAT) == "Go to the living room, then to the kitchen."


def test_the_options_of_a_question_are_described():
    options = wayword.plan("pick up the mug", KITCHEN).options
    assert options[0].text == "the red mug next to the kettle"
    assert len({option.text for option in options}) == 4


@pytest.mark.parametrize("sample", SAMPLES)
def test_pddl_goals_read_back(sample):
    world, goal = sample(4)
    assert_description_reads_back(read_goal(goal, world), world)


def test_the_property_holds_in_a_house():
    assert descriptions_read_back(KITCHEN, Trial(examples=25)) > 10


def test_the_judge_tells_goals_apart():
    assert difference_between(read("placed(mug1, sink)"), read("placed(mug2, sink)"), FLAT)
    assert difference_between(read("open(fridge)"), read("open(fridge) and always not robot_in(study)"), FLAT)


def test_the_command(capsys):
    assert run_command(["describe", "--world", "flat", "--goal", "in(mug1, sink)", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"text": "Put the red mug in the sink.", "exact": True}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--goal", "in(mug9, sink)"], "mug9"),
        (["--route", "kichen"], "kitchen"),
        (["--goal", "false", "--steps"], "no steps"),
    ],
)
def test_bad_input_is_named(capsys, arguments, words):
    assert run_command(["describe", "--world", "flat", *arguments]) == 2
    assert words in capsys.readouterr().err
