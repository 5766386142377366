import json
import subprocess
import sys

import pytest

from wayword.grammar.compiled import COMPILED, Vocabulary, expanded
from wayword.grammar.compiling import compile_grammar


@pytest.fixture(scope="module")
def fresh():
    return json.loads(json.dumps(compile_grammar()))


def test_the_compiled_file_is_that_of_the_rules_and_words(fresh):
    is_current = json.loads(COMPILED.read_text("utf-8")) == fresh
    assert is_current, "run: python -m wayword.grammar.compiling"


def test_the_count_of_shift_reduce_conflicts(fresh):
    """Each is settled by shifting, which attaches a phrase to what is nearest. A new one may hide a reading."""
    assert fresh["conflicts"] == 448


def test_every_terminal_that_has_words_is_used(fresh):
    used = {symbol for _, symbols, *_ in fresh["rules"] for symbol in symbols}
    assert set(fresh["terminals"]["english"]) - used == {
        "SPELLING",
        "TIMES",
        "TIMES_BOUND",
        "TIMES_BOUND_AFTER",
        "UNIT",
        "REPAIR",
    }  # the scanner reads these


def test_a_template_stands_for_each_choice_in_each_group():
    assert expanded("go | (| please) <verb> (it | them)", {"verb": "drop | put down"})[:4] == [
        "go",
        "drop it",
        "drop them",
        "put down it",
    ]


def test_the_phrases_at_a_word_are_found_shortest_first():
    words = ["put", "it", "on", "top", "of", "the", "box"]
    found = [each for each in Vocabulary("english").phrases_at(words, 2) if each[0] == "PREPOSITION"]
    assert found == [("PREPOSITION", "on", 1), ("PREPOSITION", "on", 3)]


def test_parsing_compiles_nothing():
    code = "import sys, wayword; wayword.parse('open the fridge', wayword.load_world('flat')); print(*sys.modules)"
    assert "wayword.grammar.compiling" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
