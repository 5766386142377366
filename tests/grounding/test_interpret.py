"""The one reader with its shipped networks, through the public API."""

import json
import subprocess
import sys
import time

import pytest

import wayword
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.interpret import may_mean_stop
from wayword.grounding.listening import listener
from wayword.grounding.listening.linking import links

INVENTED = """
rooms: [atrium, zorn bay]
passages: [[atrium, zorn bay]]
things:
  quibble: {in: atrium, traits: [portable]}
  vask: {in: zorn bay, traits: [container]}
robot: {in: atrium}
"""

PAILS = {f"pail{size}": {"in": "shed", "size": size, "traits": ["portable"]} for size in (1, 2)}
SHED = {"rooms": ["shed"], "things": {"me": {"type": "person", "in": "shed"}, **PAILS}, "robot": {"in": "shed"}}


@pytest.fixture(scope="module")
def flat():
    return wayword.load_world("flat")


def test_a_ban_that_waits_for_a_job_may_ask_for_both(flat):
    result = wayword.plan("don't give Nora the bread until you have sliced it", flat)
    assert result.status == "question"
    assert [
        result.answer(each.id).world.holds(wayword.understand("give Nora the bread", flat)) for each in result.options
    ] == [True, False]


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
    result = wayword.plan("right, er, put the quibble in the vask, cheers", wayword.load_world(tmp_path / "world.yaml"))
    assert result.goal == "placed(quibble, vask)"


def test_visits_are_counted(flat):
    result = wayword.plan("you need at least two separate visits to the study", flat, answers=["yes"])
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
assert wayword.plan("um, the glass could do with washing, it's filthy", world, answers=["yes"]).status == "plan"
assert "onnxruntime" in sys.modules and "spacy" not in sys.modules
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


def test_a_confirmation_proposes_what_yes_gives_and_no_gives_nothing(flat):
    asked = wayword.plan("mend the kettle and then bring me the apple", flat)
    answer = asked.to_json()
    assert [option["id"] for option in answer["options"]] == ["yes", "no"]
    assert "mend the kettle" in asked.message
    assert not asked.steps and asked.world.facts == flat.facts
    agreed = asked.answer("yes please").to_json()
    assert agreed["goal"] == "placed(apple, me)"
    assert all(answer["proposed"][key] == agreed[key] for key in ("goal", "reading", "steps"))
    assert asked.answer("no").status == "not_understood"
    with pytest.raises(wayword.InputError, match="yes, no"):
        asked.answer("purple")
    with pytest.raises(NotUnderstood, match="not sure"):
        wayword.parse("mend the kettle and then bring me the apple", flat)


def test_a_doubtful_reading_is_never_called_impossible(flat):
    assert wayword.plan("um, bring me the banana, I'm starving", flat).status == "impossible"
    assert wayword.plan("mend the kettle and then bring me the banana", flat).status == "not_understood"


def test_a_question_is_told_with_or_without_fillers(flat):
    for text in "is the television on?", "erm, is the television on, by any chance?":
        answer = wayword.plan(text, flat).to_json()
        assert (answer["status"], answer["value"]) == ("told", True)


def test_an_unknown_word_is_linked_to_a_known_one_and_confirmed(flat):
    assert "laptop" in links("ipad", flat, listener.load_listener())
    result = wayword.plan("bring me the larges pail", wayword.load_world(SHED))
    assert result.proposed.goal == "placed(pail2, me)"
    assert 'I took "larges" to mean' in result.message


def test_a_refusal_says_what_kind_of_thing_was_heard(flat):
    assert "someone else" in wayword.plan("my brother is going to wash the glass", flat).message


def test_a_stop_is_heard_in_any_wording():
    assert may_mean_stop("whoa whoa whoa, not another inch") > 0.5 > may_mean_stop("fetch the doorstop")


def test_loading_the_networks_does_not_count_against_the_timeout(flat, monkeypatch):
    real = listener.load_listener

    def slowly():
        time.sleep(1.5)
        return real()

    monkeypatch.setattr(listener, "load_listener", slowly)
    assert wayword.plan("bring me the apple, I skipped breakfast", flat, timeout=1.4).status == "plan"
