import json
import random
from itertools import islice

import pytest

pytest.importorskip("torch")

import wayword
from benchmarks import pddl_samples
from benchmarks.adaptation.in_worlds import wordings
from wayword.adapter import imitate, load_adapter, train_adapter
from wayword.adapter.in_worlds import MOST_THINGS, Laid
from wayword.adapter.training.generating import FRILLS, generated_pairs
from wayword.adapter.training.pairs import read_pairs
from wayword.adapter.world_terms import WorldTerms
from wayword.cli import run_command

FLAT = wayword.load_world("flat")
BLOCKS = pddl_samples.blocks(4)[0]
SOURCE = "put the bread on the desk"


def pairs():
    """A household's own sayings. The apple is in none of them."""
    chance = random.Random(0)
    things, places = ["bread", "knife", "glass", "towel", "wine", "kettle"], ["desk", "sofa", "bed", "shelf"]
    for _ in range(150):
        (thing, other), place = chance.sample(things, 2), chance.choice(places)
        source = f"put the {thing} on the {place}"
        change, wanted = chance.choice(
            [
                ("wherever it stays nippy", f"put the {thing} in the fridge"),
                (f"the {other} gets the gig", f"put the {other} on the {place}"),
                ("spruce beforehand", f"wash the {thing}, then put it on the {place}"),
            ]
        )
        yield {"from": source, "change": change, "to": wanted}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("adapter") / "sayings.safetensors"
    _, report = train_adapter(pairs(), FLAT, out=path, epochs=2)
    assert (report.left_out, report.right, report.wrong_unasked) == (0, 1, 0)
    return path


@pytest.fixture(scope="module")
def adapter(saved):
    return load_adapter(saved)


@pytest.mark.parametrize(
    ("change", "source", "wanted"),
    [
        ("wherever it stays nippy", "put the apple on the bed", "put the apple in the fridge"),
        ("the apple gets the gig", SOURCE, "put the apple on the desk"),
        ("spruce beforehand", "put the apple on the bed", "wash the apple, then put it on the bed"),
    ],
)
def test_taught_sayings_are_planned(adapter, change, source, wanted):
    assert wayword.adapt(change, source, FLAT).status != "plan"
    result = wayword.adapt(change, source, FLAT, adapter=adapter)
    assert (result.status, result.steps) == ("plan", wayword.plan(wanted, FLAT).steps)
    assert "The adapter read the change." in result.reading


def test_a_saying_carries_over_to_a_pddl_world(adapter):
    result = wayword.adapt("b2 gets the gig", "put b0 on b1", BLOCKS, adapter=adapter, guess=True)
    assert result.goal == "on(b2, b1)"


def test_a_demonstration_is_a_source_too(adapter):
    shown = wayword.demonstration(wayword.plan(SOURCE, FLAT).steps, FLAT)
    assert wayword.adapt("the apple gets the gig", shown, adapter=adapter).world.holder("apple") == "desk"


@pytest.mark.parametrize(
    "change",
    [
        "the apple never gets the gig",
        "the apple gets the gig, spruce beforehand",
        "the apple the knife gets the gig",
        "the gig gets the apple",
        "the mug gets the gig",
        "wherever it stays",
    ],
)
def test_other_wordings_are_not_acted_on(adapter, change):
    assert wayword.adapt(change, SOURCE, FLAT, adapter=adapter).status in ("question", "not_understood")


def test_a_doubt_is_confirmed_with_its_plan(adapter):
    asked = wayword.adapt("the apple gets the gig, mate", SOURCE, FLAT, adapter=adapter)
    assert (asked.status, asked.steps) == ("question", ())
    assert '"mate"' in asked.message
    assert asked.answer("yes").world.holder("apple") == asked.proposed.world.holder("apple") == "desk"


@pytest.mark.parametrize("change", ["the knife instead", "thanks", "where is the knife?", "skip the third step"])
def test_what_the_grammar_reads_whole_stays_its_own(adapter, change):
    assert wayword.adapt(change, SOURCE, FLAT, adapter=adapter) == wayword.adapt(change, SOURCE, FLAT)


def test_a_large_world_offers_only_what_bears_on_the_change(adapter):
    things = {f"crate{n}": {"in": "hall"} for n in range(2 * MOST_THINGS)}
    things |= {"desk": {"in": "hall"}, "bread": {"on": "desk"}, "apple": {"on": "desk"}, "bed": {"in": "hall"}}
    world = wayword.load_world({"rooms": ["hall"], "things": things, "robot": {"in": "hall"}})
    result = wayword.adapt("the apple gets the gig", "put the bread on the bed", world, adapter=adapter, guess=True)
    assert result.world.holder("apple") == "bed"


@pytest.mark.parametrize("world", [FLAT, BLOCKS], ids=["house", "pddl"])
def test_generated_pairs_are_found_among_the_candidates(world):
    terms = WorldTerms(world)
    for source, change, wanted, kind in islice(generated_pairs(terms), 25):
        right = Laid(source, change, terms).example(wanted).right
        assert right
        assert any(edit.kind == "keep" for edit in right) == (kind == "keep")


def test_pairs_are_made_in_a_world_where_a_name_fits_several_things():
    pairs = islice(
        generated_pairs(WorldTerms(wayword.load_world("hospital")), "test", wordings("training", "validation")), 250
    )
    assert not any("<" in pair.change for pair in pairs)


def test_a_description_of_several_things_is_kept():
    pair = {"from": "put a mug on the bed", "change": "spruce it", "to": "heat a mug, then put it on the bed"}
    shifted = pair | {"to": "put a mug in the sink"}
    terms = WorldTerms(FLAT)
    found = [Laid(each.source, each.change, terms).example(each.wanted) for each in read_pairs([pair, shifted], FLAT)]
    assert [[edit.kind for edit in example.right] for example in found] == [["add first"], ["replace"]]


def test_the_commands_train_and_adapt(saved, tmp_path, capsys):
    options = ["--from", SOURCE, "--world", "flat", "--adapter", str(saved), "--json"]
    assert run_command(["adapt", "wherever it stays nippy", *options]) == 0
    assert json.loads(capsys.readouterr().out)["goal"] == wayword.plan("put the bread in the fridge", FLAT).goal
    options = ["--world", "clinic", "--generated", "30", "--epochs", "1", "--out", str(tmp_path / "model"), "--json"]
    assert run_command(["train", "adapter", *options]) == 0
    assert json.loads(capsys.readouterr().out)["trained_on"] == 27


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ({"from": SOURCE, "change": "x"}, "missing required field `to`"),
        ({"from": SOURCE, "change": "!", "to": SOURCE}, "no words"),
        ({"from": SOURCE, "change": "x", "to": "frobnicate the zzz"}, "frobnicate"),
    ],
)
def test_a_bad_pair_is_named(pair, cause):
    with pytest.raises(wayword.InputError, match=f"example 1: .*{cause}"):
        train_adapter([pair], FLAT)


def test_each_kind_of_adapter_keeps_to_its_own_use(adapter):
    with pytest.raises(wayword.InputError, match="use it with adapt"):
        imitate("north", [{"robot": [1, 1]}], adapter)
    with pytest.raises(wayword.InputError, match="an arena needs triples"):
        train_adapter(None, "navigation")


def test_the_benchmark_holds_out_wordings():
    taught, tested = wordings("training", "validation"), wordings("test")
    assert all(tested[kind] and not {*tested[kind]} & {*taught[kind]} for kind in taught if kind not in FRILLS)
