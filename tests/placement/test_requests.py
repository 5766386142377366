import pytest

from wayword.placement.mentions import Names
from wayword.placement.requests import is_request, without_courtesy, wording

NAMES = Names({"cup": [], "jug": [], "pot": []})


def linked(text):
    return NAMES.link(without_courtesy(text))


@pytest.mark.parametrize(
    "text",
    [
        "Could you slide the cup left of the jug, please?",
        "To the left of the jug, place the cup.",
        "Pick up the cup and set it behind the jug",
        "the cup should be north of the jug",
    ],
)
def test_a_request(text):
    assert is_request(linked(text))


@pytest.mark.parametrize(
    "text",
    [
        "don't put the cup left of the jug",
        "put the cup anywhere but not left of the jug",
        "the cup shouldn't be left of the jug",
        "put the cup left of the jug?",
        "should the cup go left of the jug",
        "the cup is left of the jug",
        "I put the cup left of the jug",
        "put the cup left of the jug if it rains",
        "pick up the cup left of the jug",
        "wash the cup left of the jug",
    ],
)
def test_no_request(text):
    assert not is_request(linked(text))


def test_a_wording_is_the_same_for_other_things_and_in_a_mirror_but_not_for_other_roles():
    first = wording(linked("put the cup left of the jug"))
    assert wording(linked("Put pot right of the cup.")) == first
    assert wording(linked("put the cup left of the cup")) != first
