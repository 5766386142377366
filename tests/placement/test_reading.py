import pytest

import wayword
from tests.placement.breakfast import house
from wayword.exports.behavior_trees import to_behavior_tree_xml
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import TRUE
from wayword.placement import load_reader

ORDER = "put the red mug left of the teapot"


@pytest.fixture(scope="module")
def reader(trained):
    return load_reader(trained[0])


def test_the_plan_carries_the_place_and_the_next_starts_from_it(trained, reader):
    result = wayword.plan(ORDER, house(), reader=trained[0])
    assert result.to_json()["steps"][1:] == [
        {"action": "pick", "args": ["mug1"]},
        {"action": "put", "args": ["mug1", "table"], "pose": pytest.approx({"x": 1.9, "y": 3.2})},
    ]
    assert 'x="1.9" y="3.2"' in to_behavior_tree_xml(result)
    then = wayword.plan("Could you put the plate behind the red mug?", result.world, reader=reader)
    assert then.world.entities["plate"].attributes["position"] == pytest.approx((1.9, 3.3))
    assert result.start.entities["mug1"].attributes["position"] == (1.8, 3.0)


@pytest.mark.parametrize(
    ("text", "things", "doubt"),
    [
        ("place the red mug left of the teapot", {}, "wording is new"),
        ("put the red mug left of the tepot", {}, '"tepot"'),
        (ORDER, {"teapot2": {"type": "teapot", "on": "shelf"}}, "Something elsewhere"),
        (ORDER, {"fork": {"on": "table"}}, "position of fork"),
    ],
)
def test_a_doubt_is_named(reader, text, things, doubt):
    assert doubt in " ".join(reader.propose(text, house(**things), TRUE, Deadline(None)).doubts)


def test_a_doubtful_place_is_confirmed(reader):
    result = wayword.plan("place the red mug left of the teapot", house(), reader=reader)
    assert (result.status, result.steps) == ("question", ())
    assert result.answer("yes").world.entities["mug1"].attributes["position"] == pytest.approx((1.9, 3.2))


def test_a_taken_place_is_not_swapped_for_another_unasked(reader):
    assert wayword.plan("put the red mug right of the sugar", house(), reader=reader).status != "plan"


@pytest.mark.parametrize(
    "text",
    [
        "don't put the red mug left of the teapot",
        "is the red mug left of the teapot?",
        "the red mug left of the teapot",
        "put the green mug left of the teapot",
        "put the mug left of the teapot",
        "put the red mug left of the banana",
    ],
)
def test_what_is_no_request_for_things_on_the_table_is_not_even_guessed_at(reader, text):
    with pytest.raises(wayword.NotUnderstood):
        reader.propose(text, house(), TRUE, Deadline(None))


@pytest.mark.parametrize("rule", ["never pick up the red mug", "never put the red mug next to the teapot"])
def test_a_rule_binds_the_move(reader, rule):
    assert not wayword.plan(ORDER, house([rule]), reader=reader).steps


def test_a_position_that_a_thing_has_left_is_forgotten(reader):
    shelved = wayword.plan("put the plate on the shelf", house()).world
    assert "position" not in wayword.plan(ORDER, shelved, reader=reader).world.entities["plate"].attributes


def test_a_world_without_its_table_is_bad_input(reader):
    bare = wayword.load_world({"rooms": ["hall"], "robot": {"in": "hall"}})
    with pytest.raises(wayword.InputError, match="is for 'table'"):
        reader.propose(ORDER, bare, TRUE, Deadline(None))
