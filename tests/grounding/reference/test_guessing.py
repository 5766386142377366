import pytest

import wayword
from tests.grounding.reference.meanings import meant
from wayword.grammar.parsing import parse
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Unmatched
from wayword.worlds.lexicon.vocabulary import lexicon_of


@pytest.mark.parametrize(
    ("words", "things"),
    [
        ("something to drink", {"pepsi", "juice"}),
        ("the jam", {"jam jar"}),
        ("a soft drink", {"pepsi"}),
        ("a can of pepsi", {"pepsi"}),
        ("a drink without caffeine", {"juice"}),
        ("a piece of fruit", {"papaya", "orange"}),
        ("the snacks", {"pretzel"}),
        ("a healthy snack", {"papaya", "orange"}),
        ("a salty snack", {"pretzel"}),
        ("something to write with", {"crayon"}),
        ("something to write on", {"notepad"}),
        ("something to eat with", {"fork", "spoon"}),
        ("something to wipe the hatch with", {"rag"}),
        ("something to open the loft door with", {"loft key"}),
        ("a musical instrument", {"mandolin"}),
    ],
)
def test_what_the_catalogue_states_is_acted_on(hostel, words, things):
    assert meant(f"bring me {words}", hostel) == things


@pytest.mark.parametrize(
    ("words", "thing"),
    [
        ("the laptop", "computer"),
        ("the butter", "peanut butter"),
        ("the teaspoon", "spoon"),
        ("the blue rag", "rag"),
        ("the sorbet on the freezer", "sorbet"),
        ("the fork next to the spoon", "fork"),
    ],
)
def test_what_is_not_stated_is_confirmed(hostel, words, thing):
    assert meant(f"bring me {words}", hostel, "confirm") == {thing}


@pytest.mark.parametrize("words", ["the banana", "the red crate", "the fork in the freezer", "crate 9"])
def test_what_is_surely_absent_is_impossible(hostel, words):
    assert wayword.plan(f"bring me {words}", hostel).status == "impossible"


@pytest.mark.parametrize("words", ["the nurse", "the fork drawer tray", "the spoon of the fern"])
def test_what_may_be_there_under_other_words_is_not(hostel, words):
    assert wayword.plan(f"go to {words}", hostel).status in ("not_understood", "question")


def test_what_is_someone_elses_is_surely_not_mine(hostel):
    with pytest.raises(Unmatched) as absence:
        ground(next(parse("bring me my notepad", lexicon_of(hostel))), hostel)
    assert absence.value.certain


DOMAIN = """(define (domain larder) (:predicates (inside ?a ?b))
(:action stow :parameters (?a ?b) :effect (inside ?a ?b)))"""
PROBLEM = "(define (problem p) (:domain larder) (:objects food_leek jar_n_01_1 onion_veg xpotatox) (:init))"


def test_a_noun_is_found_inside_a_pddl_name(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "problem.pddl").write_text(PROBLEM)
    world = wayword.load_world(tmp_path / "problem.pddl", domain=tmp_path / "domain.pddl")
    assert meant("put the leek in the jar", world) == {"food_leek", "jar_n_01_1"}
    assert meant("put the onion in the jar", world) == {"onion_veg", "jar_n_01_1"}
    assert wayword.plan("put the potato in the jar", world).status in ("not_understood", "question")
    assert wayword.plan("put the carrot in the jar", world).status == "impossible"
