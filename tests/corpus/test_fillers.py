"""A filler or a harmless reason added to any sentence of the grammar's tests leaves its meaning the same."""

from functools import cache, partial
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import wayword
from tests.grammar.examples import examples
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import Grounded

OPENINGS = ("um, ", "okay so ", "right then, ", "sorry to be a nuisance, ", "ahem, ", "quick favour: ")
CLOSINGS = (", cheers", ", there's a good robot", ", I'm run off my feet", ", it would make my day", ", I owe you one")


@cache
def clinic():
    return wayword.load_world(Path(__file__).parents[1] / "grammar" / "clinic.yaml")


def read(text):
    return interpret(text, clinic(), partial(ground, world=clinic()))


@st.composite
def padded(draw):
    said, _ = draw(st.sampled_from(examples("orders", "errands")))
    opening, closing = draw(st.sampled_from([*((each, "") for each in OPENINGS), *(("", each) for each in CLOSINGS)]))
    return said, opening + said.rstrip(".") + closing


@settings(max_examples=250, deadline=None, derandomize=True)
@given(padded())
def test_the_goal_stays_the_same(sentences):
    plain, wordy = map(read, sentences)
    assume(plain.decision == "act" and isinstance(plain.reading.outcome, Grounded))
    assert wordy.decision in ("act", "confirm")
    assert wordy.reading.outcome.goal == plain.reading.outcome.goal
