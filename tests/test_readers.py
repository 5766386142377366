"""A trained model as one more reader inside `plan`, here with a stand-in that proposes what it is told to."""

import subprocess
import sys
from dataclasses import dataclass, field

import pytest

import wayword
from wayword.logic.formulas import Atom
from wayword.readers import Proposal

HOUSE = {
    "rooms": ["hall", "study", "kitchen", "lounge"],
    "passages": [["hall", "study"], ["study", "kitchen"], ["hall", "lounge"], ["lounge", "kitchen"]],
    "robot": {"in": "hall"},
}
WORLD = wayword.load_world(HOUSE)
ODD = "mosey over to the zorbery"


@dataclass
class Told:
    confidence: float = 0.99
    doubts: tuple = ()
    heard: list = field(default_factory=list)

    def propose(self, text, world, limits, deadline):
        self.heard.append(text)
        return Proposal(Atom("robot_in", ("kitchen",)), "Go to the kitchen.", self.confidence, self.doubts)


def rooms(result):
    return [step.args[0] for step in result.steps]


def test_a_sure_proposal_is_planned():
    result = wayword.plan(ODD, WORLD, reader=Told())
    assert (result.status, result.goal, result.reading) == ("plan", "robot_in(kitchen)", "Go to the kitchen.")


@pytest.mark.parametrize("reader", [Told(0.8), Told(doubts=("I guessed.",))])
def test_a_doubtful_proposal_is_confirmed(reader):
    result = wayword.plan(ODD, WORLD, reader=reader)
    assert (result.status, result.steps, rooms(result.answer("yes"))[-1]) == ("question", (), "kitchen")
    assert "That is a guess." in wayword.plan(ODD, WORLD, reader=reader, guess=True).reading


@pytest.mark.parametrize("confidence", [0.01, float("nan")])
def test_a_faint_proposal_is_not_offered(confidence):
    assert wayword.plan(ODD, WORLD, reader=Told(confidence), guess=True).status == "not_understood"


@pytest.mark.parametrize("text", ["go to the study", "where are you?", "stay out of the study", "thanks", "stop"])
def test_what_the_grammar_reads_whole_stays_its_own(text):
    reader = Told()
    assert wayword.plan(text, WORLD, reader=reader) == wayword.plan(text, WORLD)
    assert not reader.heard


@pytest.mark.parametrize(("banned", "other"), [("study", "lounge"), ("lounge", "study")])
@pytest.mark.parametrize("form", ["{}, but stay out of the {}", "Don't go into the {1}. {0}", "{} and avoid the {}."])
def test_a_prohibition_binds_the_plan_and_is_kept_from_the_reader(form, banned, other):
    reader = Told()
    result = wayword.plan(form.format(ODD, banned), WORLD, reader=reader, guess=True)
    assert (rooms(result), reader.heard[0].strip(".")) == ([other, "kitchen"], ODD)
    assert banned in result.reading


@pytest.mark.parametrize("text", [f"don't {ODD}", f"{ODD} but not past the frob", f"{ODD}, keeping clear of frobs"])
def test_a_prohibition_that_is_not_understood_is_never_guessed_past(text):
    reader = Told()
    assert not wayword.plan(text, WORLD, reader=reader, guess=True).steps
    assert not reader.heard


def test_standing_rules_bind_and_no_plan_is_no_proof():
    result = wayword.plan(ODD, wayword.load_world(HOUSE | {"rules": ["never go into the kitchen"]}), reader=Told())
    assert result.status == "not_understood"
    assert "never go into the kitchen" in result.message


@pytest.mark.parametrize("text", [f"thanks for that {ODD} yesterday", f"did you {ODD}?"])
def test_what_may_be_no_request_is_not_acted_on(text):
    assert wayword.plan(text, WORLD, reader=Told()).status != "plan"


def test_a_file_that_is_no_reader_is_refused(tmp_path):
    (tmp_path / "notes").write_text("not a model")
    for name, cause in ("notes", "not a model saved by wayword"), ("absent", "no such file"), ("", "a folder"):
        with pytest.raises(wayword.InputError, match=cause):
            wayword.plan(ODD, WORLD, reader=tmp_path / name)


def test_planning_without_a_reader_imports_no_torch():
    script = (
        "import sys, wayword as w; w.plan('go to the hall', w.load_world('flat')); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
