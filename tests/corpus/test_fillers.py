"""A filler or a harmless reason added to any sentence of the grammar's tests leaves its meaning the same."""

from functools import cache, partial
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import wayword
from tests.grammar.examples import examples
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import Grounded
from wayword.logic.instructions import Tell, nodes

OPENINGS = ("um, ", "okay so ", "right then, ", "sorry to be a nuisance, ", "ahem, ", "quick favour: ")
CLOSINGS = (", cheers", ", there's a good robot", ", I'm run off my feet", ", it would make my day", ", I owe you one")


@cache
def clinic():
    return wayword.load_world(Path(__file__).parents[1] / "grammar" / "clinic.yaml")


def read(text):
    return interpret(text, clinic(), partial(ground, world=clinic()))


@cache
def sentences():
    """Each plain one that has a goal, with its wordy forms. What follows a message may be a part of it."""
    found = []
    for said, _ in examples("orders", "errands"):
        plain = read(said)
        if plain.decision == "act" and isinstance(plain.reading.outcome, Grounded):
            closings = () if any(isinstance(node, Tell) for node in nodes(plain.reading.tree)) else CLOSINGS
            wordy = [*(each + said for each in OPENINGS), *(said.rstrip(".") + each for each in closings)]
            found += [(text, plain.reading.outcome.goal) for text in wordy]
    return found


def goal_of(found):
    return found.reading.outcome.goal if isinstance(found.reading.outcome, Grounded) else None


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.deferred(lambda: st.sampled_from(sentences())))
def test_no_other_goal_is_acted_on(sentence):
    text, goal = sentence
    found = read(text)
    assert goal_of(found) == goal or found.decision != "act" or found.reading.tree is None


def test_the_goal_is_nearly_always_reached_and_mostly_at_once():
    sample = sentences()[::4]
    decisions = [found.decision for text, goal in sample if goal_of(found := read(text)) == goal]
    assert len(decisions) >= 0.97 * len(sample)
    assert decisions.count("act") >= 0.8 * len(sample)
