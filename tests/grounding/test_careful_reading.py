"""Sentences that are easily misread: each means what a plainer one does, or is refused. They are model-written."""

import pytest

import wayword
from wayword.logic.errors import InputError
from wayword.logic.formulas import conjuncts
from wayword.planning import understand


@pytest.fixture(scope="module")
def flat():
    return wayword.load_world("flat")


@pytest.mark.parametrize(
    ("said", "plainly"),
    [
        (
            "take the towel via the study or the bathroom to the kitchen",
            "take the towel to the kitchen via the study or the bathroom",
        ),
        (
            "go to the kitchen via the study or via the living room",
            "go to the kitchen via the study or go to the kitchen via the living room",
        ),
        ("bring the apple via the study", "bring me the apple via the study"),
        ("go to the kitchen and come back via the study", "go to the kitchen, then go to the hall via the study"),
        ("go to the kitchen and go back to the hall via the study", "go to the kitchen, then the study, then the hall"),
        ("go to the kitchen and leave through the study", "go to the kitchen, then go to the study"),
        (
            "open the fridge before you do anything else, and slice the bread",
            "open the fridge, then slice the bread",
        ),
        (
            "keep the television on while you go to the kitchen, then turn it off",
            "keep the television on until you get to the kitchen, then turn it off",
        ),
        (
            "make sure the knife is not on the counter or the desk",
            "make sure the knife is not on the counter and the knife is not on the desk",
        ),
        ("make sure no mug is on the shelf or the desk", "make sure the mugs are not on the shelf or the desk"),
        ("if the knife is not on the desk or the counter, go to the study", "do nothing"),
        ("if there is no mug on the sofa or the desk, go to the study", "do nothing"),
        (
            "don't leave the knife on the counter or in the sink",
            "make sure the knife is neither on the counter nor in the sink",
        ),
        ("don't leave the television on or the fridge open", "turn off the television and close the fridge"),
        ("wash the mug that is not on the sofa or the desk", "wash the red mug"),
        ("turn on the lamp in each room", "turn on all the lamps"),
        ("if there is anything on the counter, put it in the sink", "put everything on the counter in the sink"),
        ("close any door that is closed", "close all the doors that are closed"),
        ("never put a book on the bed unless it is green", "never put the yellow book on the bed"),
        ("never put a book on the bed if it is green", "never put the green book on the bed"),
    ],
)
def test_it_means_the_same_as(flat, said, plainly):
    assert set(conjuncts(understand(said, flat))) == set(conjuncts(understand(plainly, flat)))


@pytest.mark.parametrize(
    ("said", "rooms"),
    [
        (
            "go to the kitchen via the study, then go to the hall without passing the study",
            "kitchen, living room, hall",
        ),
        ("go to the kitchen via the study and come back avoiding the study", "kitchen, living room, hall"),
        ("after getting the laptop, stay out of the hall and go to the living room", "desk, kitchen, living room"),
        ("get the milk, then keep the fridge closed", "kitchen, fridge"),
        ("stay in the hall or the study, and go to the study", ""),
    ],
)
def test_a_limit_covers_what_the_words_give_it(flat, said, rooms):
    result = wayword.plan_goal(understand(said, flat), flat)
    assert result.status == "plan"
    assert [step.args[0] for step in result.steps if step.action == "go"] == ["study", *filter(None, rooms.split(", "))]


def test_any_one_thing_meets_a_ban_on_going_without(flat):
    result = wayword.plan_goal(understand("go to the study, but don't enter it without a mug", flat), flat)
    assert [step.action for step in result.steps] == ["go", "pick", "go"]


def test_no_reaches_over_a_list(flat):
    assert wayword.plan_goal(understand("go to a room with no mug or book", flat), flat).steps[-1].args == ("bathroom",)


@pytest.mark.parametrize(
    "said",
    [
        "either heat the soup and slice the bread or turn on the kettle",
        "heat the soup and bring it to me, or bring me the apple",
        "open the fridge, open the cupboard, or turn on the kettle",
        "bring me the apple or heat the soup and bring it to me",
        "give the apple to Nora or me and the bread to the other",
        "put the apple in the fridge or the bread in the cupboard and the knife in the sink",
        "bring me the milk, or the apple if the milk is not cold",
        "turn on the kettle or turn off the television if the kettle is on",
        "if the glass is clean, bring it to me, otherwise wash it first",
        "if the kettle is off, turn it on, otherwise turn it off, and then bring me the apple",
        "if any book is in the study, put it in the drawer and close it",
        "put all the books and all the mugs on the bed, except the green ones",
        "take the apple to Nora, and the bread",
        "throw the apple at Nora",
        "take the towel through the hall and then the study to the kitchen",
        "put the apple in the fridge and take the milk out of it",
        "turn off the television before you leave",
        "put each mug in the sink and wash it",
    ],
)
def test_the_grammar_does_not_guess(flat, said):
    with pytest.raises(InputError, match=r"I cannot tell|I can only"):
        understand(said, flat)


def test_with_something_next_to_it_describes_the_thing(flat):
    assert understand("bring me the mug with a laptop next to it", flat) == understand("bring me the blue mug", flat)


def test_not_both_allows_either_alone(flat):
    goal = understand("go to the study, but don't visit both the study and the bathroom", flat)
    assert wayword.plan_goal(goal, flat).steps[-1].args == ("study",)


DINER = {
    "rooms": ["diner", "attic"],
    "passages": [["diner", "attic"]],
    "things": {
        "me": {"type": "person", "in": "diner"},
        "Ida": {"type": "person", "in": "diner"},
        "table 1": {"type": "table", "in": "diner"},
        "table 2": {"type": "table", "in": "diner"},
        "counter": {"in": "diner"},
        "plate1": {"on": "counter"},
        "plate2": {"on": "counter"},
        "parcel": {"on": "counter"},
    },
    "robot": {"in": "diner"},
}


def test_one_after_a_numbered_name_is_a_thing():
    after = wayword.plan("put one plate on table 1 and one on table 2", wayword.load_world(DINER)).world
    assert {after.holder("plate1"), after.holder("plate2")} == {"table 1", "table 2"}


def test_a_room_is_not_called_absent_for_being_in_a_thing():
    assert wayword.plan("go to the attic on the counter", wayword.load_world(DINER)).status != "impossible"


def test_a_delivery_to_nobody_is_not_brought_to_the_speaker():
    assert wayword.plan("Deliver the plates.", wayword.load_world(DINER)).status != "plan"


def test_it_after_a_message_is_not_taken_unasked_for_what_is_held():
    holding = wayword.plan("pick up the parcel", wayword.load_world(DINER)).world
    assert wayword.plan("tell Ida that a plate is dirty, then put it on table 1", holding).status != "plan"


def test_where_a_job_is_to_be_done_is_not_passed_over_unasked():
    assert wayword.plan("take the apple to the study and slice it there", wayword.load_world("flat")).status != "plan"


def test_an_order_that_turns_on_a_wide_choice_is_confirmed():
    lamps = {f"lamp{n}": {"type": "lamp", "in": "diner", "switched_on": False} for n in range(6)}
    world = wayword.load_world({**DINER, "things": lamps})
    assert wayword.plan("go to the attic, then turn on a lamp, then turn on all the lamps", world).proposed
