import pytest

import wayword
from wayword.grounding.listening.respelling import Respeller


@pytest.mark.parametrize(
    ("typed", "mendings"),
    [
        ("teh", ["the"]),
        ("kettel", ["kettle"]),
        ("noras", ["nora's"]),
        ("dont", []),
        ("mop", []),
        ("settle", []),
        ("bowel", []),
    ],
)
def test_slips_are_mended_and_real_words_are_not(typed, mendings):
    assert Respeller(wayword.load_world("flat"), ["the"]).mendings(typed) == mendings


def test_a_slip_for_either_of_two_things_has_both_mendings():
    things = {name: {"in": "shed", "traits": ["portable"]} for name in ("mallet", "pallet")}
    world = wayword.load_world({"rooms": ["shed"], "things": things, "robot": {"in": "shed"}})
    assert sorted(Respeller(world, []).mendings("nallet")) == ["mallet", "pallet"]
