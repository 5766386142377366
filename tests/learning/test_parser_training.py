import json
import random

import msgspec
import pytest
import torch

import wayword
from wayword.grounding.neural.labels import CLASSES, POINTERS
from wayword.grounding.neural.onnx_model import SHIPPED, load_model
from wayword.learning.parser import exporting
from wayword.learning.parser.corpus import lang2ltl
from wayword.learning.parser.corpus.drafting import Draft
from wayword.learning.parser.corpus.generating import Generator
from wayword.learning.parser.corpus.notation import sections
from wayword.learning.parser.corpus.nouns import Nouns

THINGS = {
    "apple": "apple",
    "bread": "bread",
    "knife": "knife",
    "umbrella": "umbrella",
    "towel": "towel",
    "red mug": "mug1",
}
BEGIN = CLASSES["tag"].index("begin")


@pytest.fixture(scope="module")
def vocabulary():
    return load_model().details.vocabulary


def test_generated_examples_are_seeded_and_their_roles_point_at_mentions(vocabulary):
    generator = Generator(vocabulary)
    first, again = ([generator.example(chance) for _ in range(300)] for chance in (random.Random(1), random.Random(1)))
    assert first == again
    roles = slice(POINTERS.index("object"), POINTERS.index("refers") + 1)
    targets = [(each, target) for each in first for row in each.pointers for target in row[roles] if target > 0]
    assert len(targets) > 300
    assert all(each.classes[target][0] == BEGIN for each, target in targets)


def test_every_written_sentence_gives_each_of_its_jobs_a_word_of_its_own(vocabulary):
    nouns, chance = Nouns(vocabulary, held_out=False), random.Random(0)
    for pattern in sections()["written"]:
        draft = Draft(nouns, chance, held_out=True, pattern=pattern)
        assert bool(draft.jobs) == bool(pattern.relations), pattern.source


def test_whole_nouns_and_patterns_are_held_out(vocabulary):
    chance = random.Random(0)
    seen, unseen = (
        {Nouns(vocabulary, held_out=held).draw("word", chance) for _ in range(20)} for held in (False, True)
    )
    assert not seen & unseen
    assert len({pattern.source for patterns in sections().values() for pattern in patterns if pattern.held_out}) > 10


def test_a_route_is_labelled_from_its_formula(vocabulary):
    utterance = lang2ltl.Utterance("make a single trip to b once you saw a", "sequenced_visit", ("a", "b"), "F & a F b")
    example = lang2ltl.example(utterance, Nouns(vocabulary, held_out=False), random.Random(0))
    later, earlier = (place for place, row in enumerate(example.classes) if row[0] == BEGIN)
    assert example.pointers[later][POINTERS.index("follows")] == earlier


def test_the_network_comes_back_from_its_file():
    model, (network, _) = load_model(), exporting.load(SHIPPED)
    words, marks = ["um", "wash", "the", "mug"], [0, 0, 0, 1]
    absent = [False] * len(model.details.kinds)
    classes = network.eval()(*(torch.tensor([row]) for row in (*model.pieces.encode(words, marks), absent)))[0]
    tags = (classes[0, 1:, : len(CLASSES["tag"])] / model.details.temperature).softmax(-1)
    assert torch.allclose(tags, torch.tensor(model.scores(words, marks, absent).classes["tag"][1:]).exp(), atol=0.1)


def test_a_new_verb_is_learnt_from_goals_plans_and_plain_english(tmp_path):
    world = wayword.load_world("flat")
    pairs = [
        {"text": f"{ask}blorp the {said}", "goal": f"placed({name}, me)"}
        for said, name in THINGS.items()
        for ask in ("", "please ")
    ]
    pairs[0] = {"text": "blorp the apple", "plain": "bring me the apple"}
    pairs += [{"text": "the umbrella, snaffle it", "plan": [["go", "umbrella"], ["pick", "umbrella"]]}]
    epochs = []
    report = wayword.train_parser(pairs, world, tmp_path / "model", progress=epochs.append)
    assert (report.trained_on, report.held_out, len(epochs)) == (10, 3, 6)
    assert report.right > report.right_before
    assert wayword.plan("blorp the milk", world).status in ("not_understood", "question")
    tuned = wayword.load_world("flat", model=tmp_path / "model")
    assert wayword.plan("blorp the milk", tuned).goal == "placed(milk, me)"
    assert wayword.plan("um give the glass a quick scrub", tuned, answers=["yes"]).goal == "clean(glass)"
    assert wayword.plan("should I blorp the milk?", tuned).status == "not_understood"

    # The first release saved the same file, less the list of taught words.
    network, details = exporting.load(tmp_path / "model")
    exporting.save(network, msgspec.structs.replace(details, taught=None), tmp_path)
    assert wayword.plan("blorp the milk", wayword.load_world("flat", model=tmp_path)).goal == "placed(milk, me)"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"text": "hi"}, 'line 1: give one of "goal", "plan" and "plain"'),
        ({"text": "hi", "goal": "clean(teapot)"}, "line 1: .*teapot"),
        ({"text": "hi", "plan": [["pick", "wine"]]}, "line 1: .*item 1"),
        ({"text": "hi", "goal": "clean(glass)"}, "at least 10 different sentences"),
    ],
)
def test_bad_pairs_are_named(tmp_path, line, cause):
    (tmp_path / "pairs.jsonl").write_text(json.dumps(line))
    with pytest.raises(wayword.InputError, match=cause):
        wayword.train_parser(tmp_path / "pairs.jsonl", wayword.load_world("flat"), tmp_path / "model")
    assert not (tmp_path / "model").exists()
