"""Changes that a user reports."""

import pytest

from tests.worlds.planning import solved
from wayword.logic.errors import InputError
from wayword.worlds.formats import load_world
from wayword.worlds.formats.writing import world_data

HOUSE = load_world(
    {
        "rooms": ["yard", "barn", "loft"],
        "passages": [["yard", "loft"], ["loft", "barn"], {"between": ["yard", "barn"], "door": "gate"}],
        "things": {
            "bench": {"in": "yard"},
            "crate": {"on": "bench", "traits": ["portable", "container"]},
            "egg": {"in": "crate"},
            "jug": {"on": "bench", "next_to": "crate"},
            "sink": {"in": "barn", "broken": True},
        },
        "robot": {"in": "yard", "at": "bench", "battery": 50},
    }
)
ROUND = ["go(loft)", "go(barn)"]


@pytest.mark.parametrize(
    "changes",
    [
        {("placed", "crate", "barn"): True},
        {("in", "crate", "sink"): True, ("in", "crate", "barn"): True},
        {("holding", "crate"): True},
        {("robot_in", "loft"): True},
        {("locked", "gate"): True},
        {("dirty", "jug"): True},
        {("open", "crate"): False},
        {("portable", "bench"): True, ("next_to", "jug", "crate"): False},
        {("passage", "barn", "loft"): False},
        {("out_of_order", "sink"): False, ("out_of_order", "loft"): True},
        {("battery",): 12.5},
    ],
)
def test_a_change_leaves_a_house_that_a_file_could_state(changes):
    changed = HOUSE.changed(changes)
    assert changed != HOUSE
    assert load_world(world_data(changed)) == changed


def test_what_is_moved_takes_its_contents_and_leaves_its_neighbours():
    moved = HOUSE.moved("crate", "sink")
    assert moved.holders("egg") == ["crate", "sink", "barn"]
    assert not {("in", "egg", "yard"), ("next_to", "jug", "crate")} & set(moved.facts)


@pytest.mark.parametrize(
    "fact", [("passage", "yard", "barn"), ("doorway", "gate", "yard", "barn"), ("out_of_order", "gate")]
)
def test_a_way_is_taken_away_and_given_back(fact):
    is_fault = fact[0] == "out_of_order"
    barred = HOUSE.changed({fact: is_fault})
    assert solved("robot_in(barn)", barred) == ROUND
    assert solved("robot_in(barn)", barred.changed({fact: not is_fault})) == ["go(barn)"]


def test_a_door_that_is_locked_is_also_shut():
    assert solved("robot_in(barn)", HOUSE.changed({("locked", "gate"): True})) == ROUND


def test_what_is_mended_works_again():
    assert solved("clean(jug)", HOUSE) is None
    assert solved("clean(jug)", HOUSE.changed({("out_of_order", "sink"): False}))[-1] == "wash(jug, sink)"


def test_an_attribute_is_changed_as_a_file_would_state_it():
    assert HOUSE.with_attribute("jug", "weight", 2).number(("weight", "jug")) == 2
    with pytest.raises(InputError, match="jug > weight: expected a number, 0 or more"):
        HOUSE.with_attribute("jug", "weight", -2)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({("lokced", "gate"): True}, "no predicate 'lokced'; did you mean 'locked'"),
        ({("open", "Gate"): False}, "nothing called 'Gate'; did you mean 'gate'"),
        ({("open", "gate"): "no"}, "True or False, not 'no'"),
        ({("open", "yard"): True}, "'yard' is a room"),
        ({("placed", "egg"): True}, "takes 2"),
        ({"open gate": True}, "a tuple of names"),
        ({("robot_in", "yard"): False}, "exactly one room"),
        ({("robot_in", "barn"): True, ("robot_in", "loft"): True}, "exactly one room"),
        ({("placed", "egg", "crate"): False}, "exactly one holder"),
        ({("placed", "bench", "egg"): True}, "inside itself"),
        ({("holding", "egg"): True, ("holding", "jug"): True}, "no hand free"),
        ({("robot_at", "sink"): True}, "does not stand directly"),
        ({("near", "sink"): True}, "follows from other facts"),
        ({("battery",): 140}, "from 0 to 100"),
    ],
)
def test_a_change_that_cannot_be_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        HOUSE.changed(changes)
