import pytest

import wayword
from wayword.logic.errors import InputError
from wayword.worlds.house.catalogue import entry
from wayword.worlds.lexicon.knowledge import kinds
from wayword.worlds.lexicon.knowledge.measures import degrees
from wayword.worlds.lexicon.knowledge.tables import lines, wordings
from wayword.worlds.lexicon.vocabulary import lexicon_of


def everyday_types():
    rows = (line.split("|")[0] for line in lines("everyday.txt") if line and line[0] != "#")
    return {name.strip(" *") for row in rows for each in row.split(",") for name in each.split("/") if "~" not in name}


def test_every_everyday_type_is_known_in_words_that_can_be_said():
    known = {name: kinds.known(name) for name in everyday_types()}
    assert len(known) > 1500 and [name for name, each in known.items() if each is None] == []
    assert {word for each in known.values() for word in each.properties} <= set(wordings()["properties"])
    assert {use for each in known.values() for use in each.uses} <= {*wordings()["uses"], *wordings()["tools"]}


def test_wordnet_is_sorted_for_bisection():
    table = lines("wordnet.txt")
    assert len(table) > 5000 and table == sorted(table)


def test_properties_are_inherited_unless_denied():
    assert {"sweet", "fizzy", "caffeinated"} <= kinds.known("cola").properties
    assert "sweet" not in kinds.known("diet coke").properties
    assert "eat" not in kinds.known("salt").uses


def test_a_listed_type_takes_nothing_from_wordnet():
    assert "rodent" not in kinds.known("mouse").callings
    assert "furniture" in kinds.known("davenport").callings | kinds.known("davenport").perhaps


def test_a_word_with_other_meanings_joins_no_synonyms():
    assert "bin" not in kinds.known("wrapper").callings and "litter" not in kinds.known("bin").callings


def test_knowledge_gives_no_traits():
    assert "person" in kinds.known("midwife").callings and entry("midwife") is None


def test_degrees_are_spelt_as_in_english():
    assert [degrees()[word] for word in ("biggest", "heavier", "widest", "lowest")] == ["big", "heavy", "wide", "low"]


def test_a_lexicon_gives_phrases_to_say(tmp_path):
    path = tmp_path / "words.yaml"
    path.write_text("phrases:\n  your name | who you are: I am Pip.\n")
    lexicon = lexicon_of(wayword.load_world("flat", lexicon=path))
    assert lexicon.phrase("what your name is") == "I am Pip." and lexicon.phrase("a joke") is None
    path.write_text("phrases:\n  a joke: [1]\n")
    with pytest.raises(InputError, match="expected text"):
        wayword.load_world("flat", lexicon=path)
