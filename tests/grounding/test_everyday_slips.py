"""Sentences whose nearest reading is the wrong one. They and the guest house are model-written."""

import pytest

import wayword
from wayword.logic.formulas import conjuncts

ROOMS = ["hall", "pantry", "hoist", "steps", "landing", "room 1", "room 2", "room 3"]
HOUSE = {
    "now": "08:00",
    "rooms": ROOMS,
    "passages": [
        *(["hall", room] for room in ("pantry", "hoist")),
        *(["landing", room] for room in ("hoist", "room 1", "room 2")),
        *({"between": [room, "steps"], "length": 3} for room in ("hall", "landing")),
        {"between": ["landing", "room 3"], "door": "oak door", "open": False, "locked": True, "key": "key"},
    ],
    "things": {
        "shelf": {"in": "pantry"},
        "fridge": {"in": "pantry", "open": False},
        "key": {"on": "shelf"},
        "tea": {"on": "shelf", "hot": True, "traits": ["portable"]},
        "pillow1": {"on": "shelf"},
        "pillow2": {"on": "shelf"},
        "pillow3": {"in": "room 1"},
        "fan": {"in": "hall", "switched_on": True},
        "radio": {"in": "hall", "switched_on": False},
        "heater": {"in": "hall", "switched_on": True},
        **{f"lamp{n}": {"in": f"room {n}", "switched_on": False} for n in (1, 2, 3)},
        "me": {"type": "person", "in": "hall"},
        "Ida": {"type": "person", "in": "room 1"},
        "Omar": {"type": "person", "in": "room 2"},
    },
    "robot": {"in": "hall", "hands": 2},
}


@pytest.fixture(scope="module")
def house():
    return wayword.load_world(HOUSE)


@pytest.mark.parametrize(
    ("said", "plainly"),
    [
        ("do not disturb room 2", "never enter room 2"),
        ("visit 1 through 3", "visit rooms 1, 2 and 3"),
        ("give Ida the tea or rather give it to Omar", "give the tea to Omar"),
        ("fan off radio on", "turn off the fan and turn on the radio"),
        ("Turn off the fan. Scratch that. Turn on the radio", "turn on the radio"),
        ("go everywhere but the pantry", "go to all the rooms except the pantry"),
        ("tell everyone except Ida that tea is ready", "tell Omar that tea is ready"),
        ("say good morning to Ida", 'say "good morning" to Ida'),
        ("visit the pantry two or more times", "visit the pantry at least twice"),
        ("do not visit the pantry less than twice", "visit the pantry at least twice"),
        ("make exactly two separate visits to the pantry", "visit the pantry exactly twice"),
        ("you may enter the pantry twice at most", "never enter the pantry more than twice"),
        ("opening the fridge is forbidden", "never open the fridge"),
        ("you can go anywhere but the pantry", "avoid the pantry"),
        ("rather than turning off the fan, turn on the radio", "turn on the radio and never turn off the fan"),
        ("tea for Ida, the key for Omar", "give the tea to Ida and the key to Omar"),
        ("I'd like the tea, cold", "bring me the tea cold"),
        ("avoid the pantry forever", "avoid the pantry"),
        ("if you open the fridge, close it again", "whenever you open the fridge, close it"),
        (
            "if you enter the pantry, never enter the hoist after that",
            "never enter the hoist after you enter the pantry",
        ),
        ("in any order, go to the pantry and the landing", "go to the pantry and the landing in any order"),
    ],
)
def test_it_means_the_same_as(house, said, plainly):
    assert set(conjuncts(wayword.understand(said, house))) == set(conjuncts(wayword.understand(plainly, house)))


@pytest.mark.parametrize(
    "said",
    [
        "follow Omar but keep out of the pantry",
        "turn on all the lamps, Omar's is already done",
        "turn off the fan and the heater and the radio on",
        "bring me no more than one pillow",
        "ask Ida if she is awake and if so bring her the tea",
        "if you go to the pantry, bring me the tea",
        "get the tea and take it up",
        "turn on the fan if it's warm",
        "who turned off the radio",
        "bring me the cold tea",
        "don't wake Ida when you fetch the key",
        "would you not turn off the fan for me?",
        "turn on the radio if Ida is in room 1, and lamp2 either way",
        "lamp off in room 1 and on in room 2",
        "take the key from the shelf, give it to Ida, and put the tea in there",
        "turn off the fan but not the radio, and the heater as well",
    ],
)
def test_it_is_not_acted_on_unasked(house, said):
    assert wayword.plan(said, house).status in ("question", "not_understood")


def done(said, house):
    result = wayword.plan(said, house)
    return [step.action for step in (result.proposed or result).steps if step.action != "go"]


def test_what_is_there_already_is_not_a_delivery(house):
    assert done("take two pillows to room 1", house).count("put") == 2
    assert done("make sure there is a pillow in room 1", house) == []


def test_a_state_after_before_is_not_brought_about(house):
    assert done("take the tea to Ida before it gets cold", house) == ["pick", "give"]


def test_locking_a_room_undoes_the_unlocking_of_its_door(house):
    assert done("unlock the oak door, turn on the lamp in room 3, and lock it", house)[-1] == "lock"


def test_from_one_time_to_another_is_how_long_it_lasts(house):
    assert done("turn the radio on from 9 to 10", house) == ["wait", "switch_on", "wait", "switch_off"]


def test_a_thing_in_every_place_is_asked_of_each(house):
    assert wayword.plan("is there a pillow in every room?", house).value is False
    assert wayword.plan("is there a lamp in room 1 and room 2?", house).value is True


def test_a_persons_fixture_is_offered_as_the_one_in_their_room(house):
    assert str(wayword.plan("turn on Omar's lamp", house).proposed.steps[-1]) == "switch_on(lamp2)"


def test_a_mixed_group_is_not_read_back_as_one_kind(house):
    reading = wayword.plan("turn off lamp1, the fan and lamp3", house).reading
    assert "fan" in reading
