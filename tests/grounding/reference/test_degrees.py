import pytest

import wayword
from tests.grounding.reference.meanings import meant
from wayword.grounding.outcomes import Talk
from wayword.grounding.questions import things_named
from wayword.logic.instructions import Amount, Description, Property


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("go to the tallest desk", {"desk2"}),
        ("go to the lowest desk", {"desk1"}),
        ("go to the youngest person", {"Kit"}),
        ("go to the least heavy crate", {"crate2"}),
        ("go to the crate with the most bottles", {"crate2"}),
        ("go to the crate that weighs the most", {"crate1"}),
        ("stamp the two heaviest crates", {"crate1", "crate3"}),
        ("stamp every crate that is heavier than the black one", {"crate1"}),
        ("stamp every crate that weighs less than 6 kg", {"crate2", "crate3"}),
        ("stamp every crate that is lighter than 6 kg", {"crate2", "crate3"}),
        ("stamp all the crates except the heaviest one", {"crate2", "crate3"}),
    ],
)
def test_by_any_number(hostel, text, things):
    assert meant(text, hostel) == things


def test_a_plain_adjective_is_only_guessed_to_be_the_superlative(hostel):
    assert meant("stamp the heavy crate", hostel, "confirm") == {"crate1"}


def test_with_no_values_nothing_is_chosen(hostel):
    assert wayword.plan("go to the tallest stool", hostel).status in ("not_understood", "question")


def test_the_heavier_of_two_is_one_thing(hostel):
    assert meant("stamp the heavier of the yellow crate and the black crate", hostel) == {"crate3"}


@pytest.mark.parametrize(("noun", "order", "thing"), [("crate", "heaviest", "crate3"), ("desk", "left", "desk3")])
def test_the_second_in_an_order(hostel, noun, order, thing):
    second = Description(noun, "the", (Property("nth", amount=Amount(2)), Property(order)))
    assert things_named(second, hostel, Talk()) == [thing]
