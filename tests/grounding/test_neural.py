"""The shipped model, through the public API, on sentences that the grammar refuses."""

import json
import subprocess
import sys

import pytest

import wayword
from wayword.grammar import parsing
from wayword.grammar.refusal import NotUnderstood
from wayword.worlds.lexicon.vocabulary import lexicon_of

INVENTED = """
rooms: [atrium, zorn bay]
passages: [[atrium, zorn bay]]
things:
  quibble: {in: atrium, traits: [portable]}
  vask: {in: zorn bay, traits: [container]}
robot: {in: atrium}
"""


@pytest.fixture(scope="module")
def flat():
    return wayword.load_world("flat")


@pytest.mark.parametrize(
    ("free", "plain"),
    [
        ("would you be a dear and lug the umbrella over to Nora, ta", "bring the umbrella to Nora"),
        ("um so the uh the apple goes in the bin", "put the apple in the bin"),
        ("Nora could really use the towel, she's freezing", "bring the towel to Nora"),
        ("kill the television, I can't hear myself think", "turn off the television"),
        ("put the bread on the desk, no sorry, on the sofa", "put the bread on the sofa"),
        ("grab me the red mug, oops, the blue one", "bring me the blue mug"),
        ("that glass is filthy, give it a scrub", "wash the glass"),
        ("erm don't you dare open the fridge, just get me the apple", "never open the fridge and bring me the apple"),
        (
            "before you nuke the soup, um, switch on the kettle",
            "switch on the kettle, then heat the soup",
        ),
        (
            "uh chuck the apple in the bin unless the fridge is shut",
            "put the apple in the bin unless the fridge is shut",
        ),
    ],
)
def test_free_english_means_what_plain_english_does(flat, free, plain):
    with pytest.raises(NotUnderstood):
        next(parsing.parse(free, lexicon_of(flat)))
    result = wayword.plan(free, flat)
    assert (result.status, result.goal) == ("plan", wayword.plan(plain, flat).goal)


@pytest.mark.parametrize(
    "text",
    [
        "the price of oil fell again last week",
        "what a lovely sofa that is",
        "um could you iron the towel",
        "repair the kettle and then bring me the apple",
        "bring me the apple at five o'clock",
        "give Nora the towel if she seems tired",
        "um, wash the glass if the television sounds off",
        "do not stop going to the study",
        "put the towel on the sofa if you think it's valuable",
        "the television and the kettle should not both be off",
        "slice the bread and heat the soup. Or just bring me the apple.",
        "don't open the fridge, turn on the kettle or enter the study",
        "visit two of the study, the kitchen and the bathroom",
        "visit the study and the kitchen, starting with the kitchen",
        "if you pass the study, turn off the television",
        "if any of the mugs is dirty, wash it",
        "go to the study first and the kitchen last, and visit the bathroom",
        "go to the kitchen via the study and back via the hall",
        "you can use the hall, but go to the kitchen",
        "just keep pacing between the hall and the study all night",
    ],
)
def test_what_cannot_be_done_as_said_is_refused(flat, text):
    assert wayword.plan(text, flat).status == "not_understood"


def test_in_case_is_no_condition(flat):
    assert wayword.plan("bring me the towel in case the television is off", flat).goal in (None, "placed(towel, me)")


def test_a_last_job_is_not_dropped_from_a_choice(flat):
    assert wayword.plan("bring me the apple or heat the soup and bring it to me", flat).status != "plan"


def test_a_ban_that_waits_for_a_job_may_ask_for_both(flat):
    result = wayword.plan("don't give Nora the bread until you have sliced it", flat)
    assert result.status == "question"
    assert [
        result.answer(each.id).world.holds(wayword.understand("give Nora the bread", flat)) for each in result.options
    ] == [True, False]


def test_a_prohibition_behind_a_reason_shapes_the_plan(flat):
    result = wayword.plan("someone's napping in the study, so steer clear of it and fetch me the apple", flat)
    assert result.status == "plan"
    assert all(step.args != ("study",) for step in result.steps)


def test_the_reading_shows_corrections_and_what_was_passed_over(flat):
    reading = wayword.plan("tkae the umbrela to Nora because it is raining", flat).reading
    assert 'I read "tkae" as "take".' in reading
    assert 'I read "umbrela" as "umbrella".' in reading
    assert '"because it is raining"' in reading


def test_an_ambiguous_thing_is_still_asked_about(flat):
    result = wayword.plan("erm grab us the mug would ya", flat)
    assert {option.id for option in result.options} == {"mug1", "mug2"}
    assert result.answer("the blue one").goal == "placed(mug2, me)"


def test_nouns_that_no_training_had(tmp_path):
    (tmp_path / "world.yaml").write_text(INVENTED)
    result = wayword.plan(
        "right, er, bung the quibble in the vask, cheers", wayword.load_world(tmp_path / "world.yaml")
    )
    assert result.goal == "placed(quibble, vask)"


def test_visits_are_counted(flat):
    result = wayword.plan("you need at least two separate visits to the study", flat)
    assert [step.args for step in result.steps].count(("study",)) == 2


def test_a_bare_prohibition_until_an_arrival_goes_there(flat):
    result = wayword.plan("avoid the study until you reach the kitchen", flat)
    assert [step.args[0] for step in result.steps] == ["living room", "kitchen"]


@pytest.mark.parametrize(
    "text", ["um " * 300, "\x00\x07 er", "\u0130" * 40, "?!", "a" * 590, "\U0001f916 " * 200, "\ud800 um"]
)
def test_junk_is_refused(flat, text):
    assert wayword.plan(text, flat).status == "not_understood"


def test_a_folder_with_no_model_is_an_error(tmp_path):
    with pytest.raises(wayword.InputError, match=r"no parser\.onnx"):
        wayword.load_world("flat", model=tmp_path)
    (tmp_path / "parser.onnx").write_bytes(b"not a model")
    with pytest.raises(wayword.InputError, match="damaged"):
        wayword.load_world("flat", model=tmp_path)


def test_the_grammar_loads_no_model_and_the_model_needs_no_torch():
    script = """
import sys
sys.modules["torch"] = None
import wayword
world = wayword.load_world("flat")
assert wayword.plan("wash the glass", world).status == "plan"
assert not {"spacy", "onnxruntime"} & set(sys.modules)
assert wayword.plan("um give the glass a quick scrub", world).status == "plan"
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_guess_links_loose_words_to_the_kinds_in_a_world_of_chores(tmp_path):
    things = {kind: {"in": "kitchen"} for kind in ("garbage can", "fridge", "microwave", "lettuce", "mug")}
    (tmp_path / "world.json").write_text(
        json.dumps({"rooms": ["kitchen"], "things": things, "robot": {"in": "kitchen"}})
    )
    (tmp_path / "words.yaml").write_text("version: 1\nverbs:\n  examine:\n    ?x under ?y: holding(?x) and near(?y)\n")
    world = wayword.load_world(tmp_path / "world.json", lexicon=tmp_path / "words.yaml")
    result = wayword.plan("Put a chilled head of cabbage in the trash.", world, guess=True)
    assert ("placed", "lettuce", "garbage can") in result.world.facts
    assert ("cold", "lettuce") in result.world.facts
    assert "to mean lettuce" in result.reading
    assert (
        "one chore"
        not in wayword.plan("put the mug in the fridge but never open the microwave", world, guess=True).reading
    )


@pytest.mark.parametrize(
    "text",
    [
        "the towel on the bed - Nora wants it, take it over",
        "dont hand Nora the apple before you've switched the telly off, but do both",
    ],
)
def test_a_job_is_neither_made_up_nor_lost(text):
    result = wayword.plan(text, wayword.load_world("flat"))
    assert result.status != "plan" or any(fact[2] == "Nora" for fact in result.world.facts.of("placed"))


def test_nearest_to_someone_is_not_taken_as_nearest_to_the_robot():
    assert wayword.plan("bring me the mug nearest to me", wayword.load_world("flat")).status != "plan"
