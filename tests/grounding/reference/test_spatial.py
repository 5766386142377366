import pytest

import wayword
from tests.grounding.reference.meanings import meant


@pytest.mark.parametrize(
    ("words", "thing"),
    [
        ("the leftmost desk", "desk2"),
        ("the desk on the right", "desk1"),
        ("the middle desk", "desk3"),
        ("the desk to the left of the fern", "desk2"),
        ("the desk right of the fern", "desk1"),
        ("the stool behind the fern", "stool1"),
        ("the stool in front of the fern", "stool2"),
        ("the desk between the mandolin and the tankard", "desk3"),
        ("the stool nearest to the fern", "stool1"),
        ("the stool farthest from the fern", "stool2"),
        ("the stool next to the fern", "stool1"),
        ("the crate under the black one", "crate2"),
        ("the crate on top of the green one", "crate2"),
        ("the crate above the yellow one", "crate3"),
        ("the crate between the green crate and the black crate", "crate2"),
        ("the upper crate", "crate3"),
        ("the top crate", "crate3"),
        ("the bottom crate", "crate1"),
        ("the thing on the freezer", "tray"),
        ("the thing in the freezer", "sorbet"),
    ],
)
def test_from_positions_and_stacks(hostel, words, thing):
    assert meant(f"go to {words}", hostel) == {thing}


def test_a_thing_that_was_moved_is_where_its_holder_is(hostel):
    moved = wayword.plan("put the fork on desk1 and put the spoon on desk2", hostel).world
    assert meant("bring me the leftmost utensil", moved) == {"spoon"}


@pytest.mark.parametrize("words", ["the leftmost socket", "the socket behind the fern", "the fork under the hatch"])
def test_what_the_world_does_not_record_is_not_called_absent(hostel, words):
    assert wayword.plan(f"go to {words}", hostel).status in ("not_understood", "question")
