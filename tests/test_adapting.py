import json
import subprocess
import sys
from pathlib import Path

import pytest

import wayword
from benchmarks.pddl_samples import gripper
from wayword.cli import run_command
from wayword.logic.formulas import Step
from wayword.logic.text import read
from wayword.worlds.formats.loading import world_from_data

FLAT = wayword.load_world("flat")
TWO_STEPS = "put the red mug on the counter and the towel on the sofa"


def test_the_result_says_what_changed():
    result = wayword.adapt("use the desk instead of the sofa, then turn on the kettle", TWO_STEPS, FLAT)
    assert result.changes == (
        '"put the towel on the sofa" became "put the towel on the desk"',
        'added "turn on the kettle"',
    )
    assert result.to_json()["changes"] == list(result.changes)


@pytest.mark.parametrize(
    ("answer", "goal"),
    [
        ("step2", "placed(mug1, counter) and placed(towel, desk)"),
        ("the towel", "placed(mug1, counter) and placed(towel, desk)"),
        ("the first", "placed(mug1, desk) and placed(towel, sofa)"),
        ("both", "placed(mug1, desk) and placed(towel, desk)"),
    ],
)
def test_a_change_that_fits_two_places_is_asked_about(answer, goal):
    question = wayword.adapt("on the desk instead", TWO_STEPS, FLAT)
    assert [option.id for option in question.options] == ["step1", "step2", "all"]
    assert question.answer(answer).goal == goal


def test_an_answer_that_fits_no_option_is_refused():
    with pytest.raises(wayword.InputError, match="step1, step2, all"):
        wayword.adapt("on the desk instead", TWO_STEPS, FLAT).answer("the kettle")


def test_guessing_takes_the_first_place():
    result = wayword.adapt("on the desk instead", TWO_STEPS, FLAT, guess=True)
    assert result.goal == "placed(mug1, desk) and placed(towel, sofa)"


def test_a_question_about_the_new_thing_keeps_the_changes():
    result = wayword.adapt("the book instead", "bring me the bread", FLAT, answers=["the yellow one"])
    assert (result.goal, len(result.changes)) == ("placed(book2, me)", 1)


@pytest.mark.parametrize(
    ("change", "source", "word"),
    [("the aplpe instead", "bring me the bread", "aplpe"), ("the apple instead", "bring me the braed", "braed")],
)
def test_a_slip_in_either_text_is_mended_and_shown(change, source, word):
    result = wayword.adapt(change, source, FLAT, answers=["yes"])
    assert result.goal == "placed(apple, me)"
    assert word in result.reading
    assert result.changes


def test_the_reading_lists_the_words_that_were_not_used():
    assert 'I passed over "um"' in wayword.adapt("um, the apple instead", "bring me the bread", FLAT).reading


def test_a_guess_about_the_source_is_confirmed():
    source = wayword.plan("bring me the white bread", FLAT)
    result = wayword.adapt("the apple instead", source)
    assert (result.status, result.proposed.goal) == ("question", "placed(apple, me)")
    assert result.answer("no").status == "not_understood"


def test_a_question_is_answered_and_moves_nothing():
    result = wayword.adapt("where is it?", "bring me the milk", FLAT)
    assert (result.status, result.value, result.steps) == ("told", ["fridge"], ())


def test_the_time_limit_covers_the_reading_too():
    assert wayword.adapt("the apple instead", "bring me the bread", FLAT, timeout=1e-9).status == "timeout"


def test_a_demonstration_keeps_its_temporary_steps():
    steps = wayword.plan("turn on the kettle, then bring me the bread, then turn off the kettle", FLAT).steps
    result = wayword.adapt("the apple instead of the bread", wayword.demonstration(steps, FLAT))
    deeds = [str(step) for step in result.steps if step.action not in ("go", "pick")]
    assert deeds == ["switch_on(kettle)", "give(apple, me)", "switch_off(kettle)"]


def test_an_earlier_result_keeps_its_answers_and_starts_from_its_start():
    earlier = wayword.plan("put the mug in the sink", FLAT).answer("mug2")
    changed = wayword.adapt("on the bed instead", earlier)
    assert (changed.goal, changed.start) == ("placed(mug2, bed)", FLAT)
    assert wayword.adapt("no, the other one", changed).goal == "placed(mug1, bed)"


def test_an_impossible_instruction_can_be_mended():
    assert wayword.adapt("the red one", "bring me the purple mug", FLAT).goal == "placed(mug1, me)"


def test_a_goal_is_a_source():
    result = wayword.adapt("the blue one", read("placed(mug1, sink) and always not robot_in(bedroom)"), FLAT)
    assert result.goal == "placed(mug2, sink) and always not robot_in(bedroom)"


def test_a_goal_that_has_no_words_is_refused():
    assert (
        wayword.adapt("the blue one", read('placed(mug1, sink) and hands_free("#0")'), FLAT).status == "not_understood"
    )


def test_a_demonstration_gives_its_ends_in_order_and_not_its_means():
    shown = wayword.demonstration(wayword.plan("turn off the television, then bring me the hammer", FLAT).steps, FLAT)
    result = wayword.adapt("the apple instead of the hammer", shown)
    assert result.formula == wayword.understand("turn off the television, then bring me the apple", FLAT)


def test_states_need_not_be_one_step_apart():
    first = wayword.plan("put the red mug on the sofa", FLAT).world
    second = wayword.plan("turn on the kettle", first).world
    result = wayword.adapt("the other way round", wayword.demonstration([first, second], FLAT))
    assert result.formula == wayword.understand("turn on the kettle, then put the red mug on the sofa", FLAT)


@pytest.mark.parametrize(
    ("change", "source", "goal"),
    [
        ("ball2 instead", "move ball1 to b", "at(ball2, b)"),
        ("except ball1", "move all the balls to b", "at(ball0, b) and at(ball2, b)"),
        ("ball0 too", "move ball1 to b", "at(ball1, b) and at(ball0, b)"),
    ],
)
def test_a_pddl_world(change, source, goal):
    assert wayword.adapt(change, source, gripper(3)[0]).goal == goal


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ("two units further left", "cell0_0"),
        ("move it one unit up and one unit to the right", "cell3_1"),
        ("one unit closer to the lamp", "cell3_0"),
        ("on the opposite side of the plant", "cell2_2"),
        ("five units to the left", None),
    ],
)
def test_metric_changes(change, place):
    cells = {
        f"cell{x}_{y}": {"type": "cell", "traits": ["surface"], "position": [x, y]} for x in range(4) for y in range(3)
    }
    things = {**cells, "lamp": {"position": [6, 0]}, "plant": {"position": [2, 1]}}
    things = {name: {**thing, "in": "hall"} for name, thing in things.items()} | {"mug": {"on": "cell1_1"}}
    world = world_from_data({"rooms": ["hall"], "things": things, "robot": {"in": "hall"}}, "grid", Path())
    result = wayword.adapt(change, "put the mug on cell2_0", world)
    assert result.goal == (place and f"placed(mug, {place})")


def test_not_that_way():
    result = wayword.adapt("not that way", "go to the kitchen", FLAT)
    assert result.steps == (Step("go", ("living room",)), Step("go", ("kitchen",)))


@pytest.mark.parametrize(("change", "words"), [("", "empty"), ("do it zorbly", '"zorbly"'), ("no, " * 400, "limit")])
def test_a_refusal_says_why(change, words):
    result = wayword.adapt(change, "bring me the bread", FLAT)
    assert result.status == "not_understood"
    assert words in result.message


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff(go shelf)\r\n(PICK mug1) ; the red one\r\n",
        "go(shelf)\npick(mug1)\n",
    ],
)
def test_a_plan_file_is_a_source(tmp_path, capsys, text):
    (tmp_path / "shown.plan").write_bytes(text.encode())
    arguments = [
        "adapt",
        "the umbrella instead",
        "--from-demo",
        str(tmp_path / "shown.plan"),
        "--world",
        "flat",
        "--json",
    ]
    assert run_command(arguments) == 0
    assert json.loads(capsys.readouterr().out)["goal"] == "holding(umbrella)"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.plan", "(pick mug1)", "item 1: the step pick(mug1) cannot be taken"),
        ("a.plan", "(go shelf)\npick it", "a.plan:2: expected a step"),
        ("a.json", '{"steps": [["go", "shelff"]]}', "no object 'shelff'"),
        ("a.json", '{"states": [[["placed", "mug1"]]]}', "placed takes 2 arguments"),
        ("a.json", "3", "expected a list"),
    ],
)
def test_a_bad_demonstration_names_its_place(tmp_path, capsys, name, text, words):
    (tmp_path / name).write_text(text)
    assert run_command(["adapt", "the blue one", "--from-demo", str(tmp_path / name), "--world", "flat"]) == 2
    assert words in capsys.readouterr().err


def test_planning_does_not_load_the_grammar_of_changes():
    code = "import sys, wayword; wayword.plan('open the fridge', wayword.load_world('flat')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "wayword.grammar.parsing" in loaded
    assert "wayword.grammar.changes.change_parser" not in loaded
