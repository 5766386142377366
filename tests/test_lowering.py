"""What words mean, seen in the formulas that they lower to."""

import pytest

import wayword
from wayword.logic.text import show


@pytest.fixture(scope="module")
def house():
    return wayword.load_world("flat")


def goal(text, world):
    return show(wayword.understand(text, world))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bring me a book", "exists ?x1 in {book1, book2}: placed(?x1, me)"),
        ("bring me the books", "placed(book1, me) and placed(book2, me)"),
        ("fetch Nora's book", "placed(book2, me)"),
        ("bring me the book that is not in the study", "placed(book1, me)"),
        ("put the mug next to the laptop in the sink", "placed(mug2, sink)"),
        ("put the red mug in the bin and the other one on the bed", "placed(mug1, bin) and placed(mug2, bed)"),
        ("put all the mugs in the sink except the blue one", "placed(mug1, sink)"),
        ("move everything but the laptop from the desk to the bed", "placed(mug2, bed) and placed(book2, bed)"),
        ("put the apple on the bed or the sofa", "exists ?x1 in {bed, sofa}: placed(apple, ?x1)"),
        ("turn off the lamps in the bedroom and the living room", "not switched_on(lamp2) and not switched_on(lamp1)"),
        ("open the door between the hall and the bedroom", 'open("bedroom door")'),
        ("put the umbrella on the kitchen floor", "placed(umbrella, kitchen)"),
    ],
)
def test_descriptions_pick_things_out(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("turn off the lamp", "not switched_on(lamp1)"),
        ("turn on the lamp", "switched_on(lamp2)"),
        ("wash the mug", "clean(mug1)"),
        ("put the knife in the drawer and leave it open", "placed(knife, drawer) and open(drawer)"),
        ("put a hot soup on the desk", "placed(soup, desk) and hot(soup)"),
    ],
)
def test_sense_narrows_and_adds(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("go to the study, then the kitchen", "robot_in(kitchen) and eventually robot_in(study)"),
        ("open the fridge and close it", "not open(fridge) and eventually open(fridge)"),
        (
            "fetch the knife and put it in the sink",
            "placed(knife, sink)",
        ),
        ("pick up the knife and go to the study", "holding(knife) and robot_in(study)"),
        ("go to the study and pick up the umbrella on the way", "holding(umbrella) and robot_in(study)"),
        (
            "open the fridge before you turn on the kettle",
            "open(fridge) and switched_on(kettle) and not switched_on(kettle) until open(fridge)",
        ),
    ],
)
def test_order_and_what_lasts(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("stay out of the study", "always not robot_in(study)"),
        ("the study must be avoided", "always not robot_in(study)"),
        ("stay out of the study until you have the knife", "not robot_in(study) unless holding(knife)"),
        ("do not enter the hall", "robot_in(hall) unless always not robot_in(hall)"),
        ("pick up no book", "always not holding(book1) and always not holding(book2)"),
        ("never enter the study while holding the knife", "always not (robot_in(study) and holding(knife))"),
        ("if the fridge is open, wash the glass; otherwise slice the bread", "sliced(bread)"),
        ("turn off the television unless Nora is in the bedroom", "true"),
        ("if there is a book on the desk, bring it to me", "placed(book2, me)"),
        ("if the lamp in the bedroom is off, turn it on and open the drawer", "switched_on(lamp2) and open(drawer)"),
        ("open the drawer if the fridge is open, and slice the bread", "sliced(bread)"),
        ("if the fridge is open, close it, and if the kettle is off, turn it on", "switched_on(kettle)"),
        ("if any lamps are on, turn them off", "not switched_on(lamp1)"),
        ("put the apple in the fridge if the fridge is open, otherwise on the bed", "placed(apple, bed)"),
        ("bring me the banana if there is one", "true"),
    ],
)
def test_prohibitions_and_conditions(house, text, expected):
    assert goal(text, house) == expected


def test_a_number_is_met_and_not_passed(house):
    result = wayword.plan("put one mug on the bed and the other in the bin", house)
    assert {result.world.holder("mug1"), result.world.holder("mug2")} == {"bed", "bin"}
    result = wayword.plan("put a book on the bed", house)
    assert [result.world.holder(book) for book in ("book1", "book2")].count("bed") == 1


def test_a_step_with_a_tool_uses_that_tool(house):
    steps = wayword.plan("wash the towel in the sink", house).steps
    assert ("wash", ("towel", "sink")) in [(step.action, step.args) for step in steps]


def test_nearest_is_the_cheapest_to_reach(house):
    assert goal("bring me the nearest mug", house) == "placed(mug1, me)"
