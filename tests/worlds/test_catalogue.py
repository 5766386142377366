import json
from importlib.resources import files

import pytest

from wayword.worlds.house.catalogue import ENTRIES, entry
from wayword.worlds.house.model import TRAITS


def test_every_name_is_listed_once_with_real_traits():
    groups = json.loads(files("wayword.worlds.house").joinpath("catalogue.json").read_bytes())
    names = [name for group in groups for synonyms in group["types"] for name in synonyms.split("/")]
    assert sum(not name.startswith("~") for name in names) == len(ENTRIES) > 500
    assert all(known.traits <= set(TRAITS) for known in ENTRIES.values())


def test_synonyms_hold_both_ways_unless_a_word_has_another_meaning():
    assert "couch" in entry("sofa").synonyms and "sofa" in entry("couch").synonyms
    assert "rubbish" in entry("bin").synonyms and "bin" not in entry("rubbish").synonyms
    assert "roll" in entry("bun").synonyms and entry("roll") is None


def test_kinds_and_traits():
    assert entry("apple").kind_of == ("fruit", "food")
    assert entry("apple").traits == {"portable", "sliceable"}
    assert entry("fridge").traits == {"container", "cools"}


@pytest.mark.parametrize("spelling", ["trash_can", "TrashCan", "Trash-can", " trash  can"])
def test_spelling_does_not_matter(spelling):
    assert entry(spelling) is ENTRIES["trash can"]


@pytest.mark.parametrize(
    ("compound", "kind", "traits"),
    [
        ("bread knife", "knife", {"portable", "cuts"}),
        ("slice of bread", None, None),
        ("bottle of water", "bottle", {"portable"}),
        ("oak coffee table", "coffee table", {"surface"}),
        ("boxes", "box", {"portable", "container"}),
        ("toy truck", "toy", {"portable"}),
        ("toy chest", "chest", {"container"}),
        ("flux capacitor", None, None),
        ("", None, None),
    ],
)
def test_a_compound_is_a_kind_of_its_head_noun(compound, kind, traits):
    known = entry(compound)
    assert (known and (known.kind_of[0], known.traits)) == (kind and (kind, traits))
