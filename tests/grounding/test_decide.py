"""The decision, on readings whose beliefs are given."""

from dataclasses import replace
from functools import partial

import pytest

import wayword
from wayword.grounding.decide import chosen, settled
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Unmatched, ordered


@pytest.fixture(scope="module")
def read():
    flat = wayword.load_world("flat")
    grounder = partial(ground, world=flat)
    return lambda text, **given: replace(ordered(wayword.parse(text, flat), grounder), **given)


@pytest.mark.parametrize(
    ("given", "decision"),
    [
        ({"belief": 0.99}, "act"),
        ({"belief": 0.6}, "confirm"),
        ({"belief": 0.99, "guesses": ('I guessed at "nuke".',)}, "confirm"),
        ({"belief": 0.99, "outcome": Unmatched("There is no soup.")}, "act"),
        ({"belief": 0.6, "outcome": Unmatched("There is no soup.")}, "refuse"),
        ({"outcome": Unmatched("There is no soup spoon.", certain=False)}, "refuse"),
    ],
)
def test_only_a_sure_reading_is_acted_on_or_called_impossible(read, given, decision):
    assert settled(read("heat the soup", **given)).decision == decision


def test_a_guess_made_in_grounding_is_confirmed(read):
    reading = read("heat the soup")
    guessed = replace(reading, outcome=replace(reading.outcome, guesses=('I took "broth" to mean soup.',)))
    assert settled(guessed).decision == "confirm"
    assert settled(guessed, guess=True).decision == "act"


def test_more_is_needed_where_much_is_dropped(read):
    beliefs = [hundredths / 100 for hundredths in range(100)]
    little, much = (
        min(b for b in beliefs if settled(read("heat the soup", belief=b, drops_much=drops)).decision == "act")
        for drops in (False, True)
    )
    assert little < much


def test_a_credible_rival_makes_the_best_reading_a_confirmation(read):
    best = read("heat the soup", belief=0.98)
    assert settled(chosen([read("wash the glass", belief=0.1), best])).decision == "act"
    contested = settled(chosen([read("wash the glass", belief=0.97), best]))
    assert (contested.decision, contested.reading.tree) == ("confirm", best.tree)


def test_that_a_thing_is_absent_is_no_reason_to_hear_something_else(read):
    absent = read("heat the soup", outcome=Unmatched("There is no soup."))
    assert chosen([absent, read("wash the glass", belief=0.6)]) is absent
    assert settled(chosen([absent, read("wash the glass", belief=0.99)])).decision == "confirm"
