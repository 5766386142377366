"""The listener's lessons and network, at a size that trains in a moment."""

import random

import numpy as np
import torch

from wayword.grounding.listening.listener import HARMLESS, KEPT, REMARK, Details, Pieces, load_listener
from wayword.grounding.neural.tokenizing import words_of
from wayword.learning.parser.listener.corruptions import corrupted
from wayword.learning.parser.listener.fitting import batched, loss
from wayword.learning.parser.listener.from_frames import parser_lessons
from wayword.learning.parser.listener.from_sentences import Teacher
from wayword.learning.parser.listener.lessons import less_harmless, marked_words, tidied, unmarked
from wayword.learning.parser.listener.network import FROZEN_LAYERS, Network
from wayword.learning.parser.listener.sentences import NO_REQUEST, Group, held_out_groups, training_groups
from wayword.learning.parser.listener.shipped import save
from wayword.learning.training import Schedule, train

GROUP = Group(
    "close the gate",
    (
        ("R", "[ok, ]shut the gate[, the dog's loose]"),
        ("X", "close the gate {at dusk}"),
        ("T", "thanks for closing the gate"),
    ),
)


def test_brackets_mark_words():
    words, marks = marked_words("[um] shut it{, if it's dry}")
    assert [word.text for word in words] == ["um", "shut", "it", ",", "if", "it's", "dry"]
    assert marks == [HARMLESS, KEPT, KEPT, *[REMARK] * 4]
    assert less_harmless("[ok, ]shut it {now}[, ta]") == "shut it now"


def test_the_corpus_is_large_and_varied_and_the_held_out_groups_are_apart():
    groups, (calibration, test) = set(training_groups()), held_out_groups()
    codes = [code for group in groups for code, _ in group.lines]
    assert len(codes) > 25_000
    assert sum(code in NO_REQUEST for code in codes) > len(codes) / 4
    assert calibration and test and groups.isdisjoint(calibration + test)


def test_a_line_that_does_not_mean_the_plain_one_never_agrees_with_it():
    lessons = [each for seed in range(30) for each in Teacher([GROUP]).lessons(GROUP, random.Random(seed))]
    pairs = [each for each in [*lessons, *parser_lessons(GROUP)] if each.reading == GROUP.plain]
    verdicts = {("dusk" in each.text or "thanks for" in each.text, each.agrees) for each in pairs}
    assert verdicts == {(True, False), (False, True)}


def test_a_corruption_changes_the_reading():
    plain = "never open the gate, then put the red pail in the shed"
    found = {corrupted(plain, plain, ["wash the car"], random.Random(seed)) for seed in range(60)}
    assert plain not in found
    assert {"open the gate, then put the red pail in the shed", "never open the gate"} <= found


def test_a_small_listener_learns_and_is_exported(tmp_path):
    vocabulary = load_listener().details.vocabulary[:3000]
    lessons = list(Teacher([GROUP]).lessons(GROUP, random.Random(0)))
    losses = []
    network = train(
        lambda: Network(len(vocabulary), layers=FROZEN_LAYERS + 1),
        lambda chance: batched(lessons, Pieces(vocabulary), chance),
        loss,
        Schedule(8, 3e-4),
        report=lambda progress: losses.append(progress.loss),
    )
    assert losses[-1] < losses[0]
    save(network, Details(vocabulary, []), tmp_path)
    words = words_of(tidied(unmarked(GROUP.lines[0][1])))
    encoded = Pieces(vocabulary).encode(words, GROUP.plain)
    odds = network(torch.tensor([encoded.pieces]), torch.tensor([encoded.sides]), torch.zeros(1, 1).long())[2]
    assert np.isclose(load_listener(tmp_path).agreement(words, GROUP.plain), odds.sigmoid().item(), atol=0.05)
