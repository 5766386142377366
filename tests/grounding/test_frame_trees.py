"""From labels to trees and decisions, with scores that are given rather than learnt."""

from functools import partial

import numpy as np
import pytest

import wayword
from wayword.grounding.goals.lowering import ground
from wayword.grounding.neural.decoding import Frame, Labelling, Span, labellings
from wayword.grounding.neural.frame_trees import tree_of, worded
from wayword.grounding.neural.labels import CLASSES, POINTERS
from wayword.grounding.neural.mentions import Malformed, Phrases
from wayword.grounding.neural.onnx_model import Scores, normalised
from wayword.grounding.neural.tokenizing import split
from wayword.logic.instructions import Times, Whenever


@pytest.fixture(scope="module")
def flat():
    return wayword.load_world("flat")


def frame(anchor, act, *, mood="do", order="none", tie="none", follows=0, depends=0, **roles):
    return Frame(anchor, act, mood, order, tie, "none", {"object": anchor, **roles}, 0, follows, depends)


def tree(world, text, *frames, loose=None):
    """Each mention is two words long."""
    spans = {start: Span((start, start + 1), 0) for each in frames for start in each.roles.values()}
    return tree_of(split(text), Labelling(frames, spans, loose or {}, 0.0), world, Phrases(world))


def test_a_job_waits_for_one_said_later(flat):
    read = tree(flat, "the soup after the kettle", frame(1, "heat", order="after", follows=4), frame(4, "on"))
    assert ground(read, flat).goal == wayword.understand("turn on the kettle, then heat the soup", flat)


def test_the_it_of_unless_is_what_was_said_first(flat):
    said = "bring me the milk unless it is in the fridge, in which case bring me the towel"
    assert wayword.plan(said, flat).goal == "placed(towel, me)"


@pytest.mark.parametrize(("noun", "is_fetched"), [("mug", False), ("banana", True)])
def test_a_condition_may_be_that_there_is_none(flat, noun, is_fetched):
    jobs = frame(1, "fetch", tie="if", depends=4), frame(4, "exist", mood="test not")
    assert bool(wayword.plan(tree(flat, f"the towel failing a {noun}", *jobs), flat).steps) == is_fetched


@pytest.mark.parametrize(
    "frames",
    [
        (frame(1, "put"),),
        (frame(1, "heat"), frame(4, "exist", mood="test")),
        (frame(1, "heat", order="after", follows=4), frame(4, "on", order="after", follows=1)),
    ],
    ids=["nowhere to put it", "a test of nothing", "a circle"],
)
def test_labels_that_clash_make_no_tree(flat, frames):
    with pytest.raises(Malformed):
        tree(flat, "the soup and the kettle", *frames)


def test_close_choices_give_further_labellings_in_order():
    classes = {name: np.zeros((3, len(values)), np.float32) for name, values in CLASSES.items()}
    pointers = {name: np.zeros((3, 3), np.float32) for name in POINTERS}
    for table in (*classes.values(), *pointers.values()):
        table[:, 0] = 30
    classes["act"][1, [CLASSES["act"].index(act) for act in ("none", "off", "on")]] = 0, 30, 29
    classes["tag"][1, CLASSES["tag"].index("begin")] = pointers["object"][1, 1] = 60
    unused = np.zeros(1, np.float32)
    scores = Scores(
        *({name: normalised(each) for name, each in part.items()} for part in (classes, pointers)), *[unused] * 3
    )
    found = list(labellings(["lamp", "of"], scores))
    assert [each.frames[0].act for each in found] == ["off", "on"]
    assert sum(np.exp(each.score) for each in found) == pytest.approx(1, abs=1e-3)


def test_counted_visits_and_reactions_bind_the_plan(flat):
    go = partial(wayword.parse, world=flat)
    twice = wayword.plan(Times(go("go to the study"), 2, 2), flat)
    assert [step.args for step in twice.steps].count(("study",)) == 2
    reaction = wayword.plan(Whenever(go("go to the hall"), go("go to the bathroom"), immediately=True), flat)
    assert [step.args for step in reaction.steps] == [("bathroom",)]


def test_a_room_avoided_on_one_leg_may_be_the_next_stop(flat):
    result = wayword.plan("go to the kitchen avoiding the study, then go to the study", flat)
    assert [step.args[0] for step in result.steps] == ["living room", "kitchen", "study"]


def test_the_checker_reads_a_labelling_in_the_speakers_own_words_for_things(flat):
    frames = frame(1, "go"), frame(4, "go", order="not before", follows=1)
    labelling = Labelling(frames, {start: Span((start, start + 1), 0) for start in (1, 4)}, {}, 0.0)
    said = worded(split("that den then yon loft"), labelling, flat)
    assert said == "go to that den, then go to yon loft (never out of order)"


def test_contractions_come_apart_and_keep_their_places():
    text = "I Can\u2019t find Nora's mug, dont wait"
    assert (
        "|".join(text[word.start : word.end] for word in split(text)) == "I|Ca|n\u2019t|find|Nora|'s|mug|,|do|nt|wait"
    )
