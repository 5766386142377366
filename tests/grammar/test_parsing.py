import pytest

import wayword
from wayword.grammar.generate.from_trees import say
from wayword.grammar.parsing import MAX_CHARACTERS, MAX_WORDS, NotUnderstood, parse
from wayword.logic.instructions import Unsettled, outline
from wayword.worlds.lexicon.vocabulary import lexicon_of


@pytest.fixture(scope="module")
def house():
    return wayword.load_world("flat")


def first(text, world):
    return next(parse(text, lexicon_of(world)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Could you please turn the lamp off?", "turn off(object: the lamp)"),
        ("Give Nora her book.", "give(to: Nora, object: the book [belongs to him])"),
        ("wash both mugs", "wash(object: the 2 mug)"),
        ("wash every mug except the red one", "wash(object: all mug [not is the one [red]])"),
        ("go to the room where Nora is", "go(to: the room [Nora in it])"),
        ("open the fridge after washing a mug", "in order: wash(object: a mug) open(object: the fridge)"),
        (
            "never open the fridge or enter the study",
            "never: either: open(object: the fridge) enter(object: the study)",
        ),
        ("open the fridge unless it is open", "if: be(it [open]) otherwise: open(object: the fridge)"),
        ("the kettle should be on", "be(the kettle [on])"),
        ("wash and slice the apple", "together: wash(object: the apple) slice(object: it)"),
    ],
)
def test_trees(house, text, expected):
    assert " ".join(outline(first(text, house)).split()) == expected


def test_a_doubtful_attachment_is_left_for_the_world_to_settle(house):
    text = "put the mug on the desk in the sink"
    assert isinstance(first(text, house), Unsettled)
    assert outline(wayword.parse(text, house)) == "put(object: the mug [on the desk], in: the sink)"


@pytest.mark.parametrize(
    "text",
    [
        "put two clean mugs on Nora's desk",
        "bring the book that is not green to me, then go to the kitchen",
        "if the fridge is open, close it; otherwise turn on the kettle",
        "never enter the study until you have the knife",
        "wash all the mugs except the blue mug",
        "keep the bedroom door closed",
        "go to the room that contains the bed",
        "make sure that the lamps are not on",
    ],
)
def test_a_tree_said_in_english_reads_back_as_itself(house, text):
    tree = first(text, house)
    assert first(say(tree), house) == tree


@pytest.mark.parametrize(
    ("text", "pointed_at"),
    [
        ("", "empty"),
        ("put the mug in the zorb", "zorb"),
        ("put the mug", "put"),
        ("open the fridge and", "and"),
        ("patrol the hall", "endless"),
        ("the lamp is on", "lamp"),
        ("bring me the knife, the bread", "list"),
        ("don't turn the television off, just the lamp", "lamp"),
        ("put the knife in the sink and on the desk", "put"),
        ("bring me some books", "how many"),
    ],
)
def test_a_sentence_is_taken_whole_or_not_at_all(house, text, pointed_at):
    with pytest.raises(NotUnderstood, match=pointed_at):
        first(text, house)


@pytest.mark.parametrize(
    "text",
    [
        "a" * (MAX_CHARACTERS + 1),
        "go " * (MAX_WORDS + 1),
        "find the mug" + " on the desk" * 100,
        "if the lamp is on " * 300 + "open the fridge",
        "find " + "Nora's " * 500 + "mug",
    ],
    ids=["characters", "words", "attachments", "conditions", "possessives"],
)
def test_limits_are_stated(house, text):
    with pytest.raises(NotUnderstood, match="limit"):
        first(text, house)
