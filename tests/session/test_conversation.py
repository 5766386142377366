import io
import json

import pytest

import wayword
from benchmarks.pddl_samples import gripper
from wayword.cli import run_command
from wayword.logic.formulas import Step
from wayword.planner.simulation import SimulatedHouse

FLAT = wayword.load_world("flat")


@pytest.fixture
def chat():
    return wayword.Conversation(FLAT)


def talk(chat, *turns):
    return [chat.say(turn) for turn in turns][-1]


def test_state_and_pronouns_carry_over(chat):
    assert talk(chat, "pick up the red mug", "wash it", "put it on the bed", "put the towel there too").status == "done"
    assert chat.world.holds(wayword.understand("the red mug should be clean and on the bed", FLAT))


def test_a_question_is_answered(chat):
    assert [option.id for option in chat.say("put the mug in the sink").options] == ["mug1", "mug2"]
    assert chat.say("the one on the desk").status == "done"
    assert chat.world.holder("mug2") == "sink"


def test_a_question_can_be_left_for_another_instruction(chat):
    assert talk(chat, "put the mug in the sink", "open the fridge").steps[-1] == Step("open", ("fridge",))


def test_where_things_are(chat):
    assert chat.say("where is my book?").message == "Your book is on the sofa in the living room."
    assert talk(chat, "bring it to me", "where is it?").message == "Your book is with you in the living room."
    assert chat.say("where are you?").message == "I am in the living room."
    assert chat.say("where is the piano?").message == "I know of no piano."


def test_a_rule_binds_until_it_is_lifted(chat):
    assert chat.say("never go into the study").status == "told"
    assert Step("go", ("study",)) not in chat.say("go to the kitchen").steps
    assert "study" in chat.say("bring me the laptop").message
    assert chat.say("you may go into the study").status == "done"
    assert (chat.world.holder("laptop"), chat.world.rules) == ("me", FLAT.rules)


def test_a_rule_of_the_world_cannot_be_lifted(chat):
    assert chat.say("you can put the laptop in the sink").status == "impossible"
    assert chat.world.rules == FLAT.rules


def test_a_correction_in_mid_plan_puts_the_wrong_thing_back(chat):
    assert chat.say("put the red mug in the sink", steps=3).status == "running"
    assert chat.say("no, the blue one").status == "done"
    assert (chat.world.holder("mug1"), chat.world.holder("mug2")) == ("shelf", "sink")


def test_a_correction_keeps_what_is_done(chat):
    chat.say("go to the bathroom, then bring me the bread", steps=0)
    while Step("go", ("bathroom",)) in chat.plan:
        chat.advance(1)
    assert Step("go", ("bathroom",)) not in chat.say("the apple instead of the bread").steps
    assert chat.world.holder("apple") == "me"


def test_not_that_way(chat):
    chat.say("go to the kitchen", steps=1)
    assert [step.args[0] for step in chat.say("not that way").steps] == ["hall", "living room", "kitchen"]


def test_stop_and_go_on(chat):
    chat.say("bring me the milk", steps=2)
    stopped = chat.say("stop")
    assert (stopped.status, stopped.steps) == ("paused", ())
    assert chat.say("go on").status == "done"
    assert chat.world.holder("milk") == "me"


def test_stop_put_it_back(chat):
    chat.say("bring me the milk", steps=7)
    assert chat.world.holder("milk") is None
    assert chat.say("stop, put it back").status == "done"
    assert chat.world.holder("milk") == "fridge"
    assert ("open", "fridge") not in chat.world.facts


def test_undo(chat):
    talk(chat, "turn off the television and put the glass on the sofa", "undo that")
    assert chat.world.holder("glass") == "coffee table"
    assert ("switched_on", "television") in chat.world.facts


def test_a_correction_finds_an_earlier_job_and_the_present_one_is_finished(chat):
    chat.say("put the red mug on the sofa")
    chat.say("bring me the bread", steps=1)
    assert chat.say("sorry, I meant the blue mug").status == "done"
    assert [chat.world.holder(name) for name in ("mug1", "mug2", "bread")] == ["shelf", "sofa", "me"]


def test_an_unclear_correction_is_asked_about(chat):
    chat.say("put the red mug on the counter and the towel on the sofa", steps=0)
    assert chat.say("on the desk instead").status == "question"
    assert chat.say("the towel").status == "done"
    assert (chat.world.holder("mug1"), chat.world.holder("towel")) == ("counter", "desk")


@pytest.mark.parametrize("words", ["I want the apple", "bring me the apple", "and bring me the apple too"])
def test_a_new_instruction_is_no_correction(chat, words):
    talk(chat, "bring me the bread", words)
    assert (chat.world.holder("bread"), chat.world.holder("apple")) == ("me", "me")


def test_what_is_not_understood_interrupts_nothing(chat):
    chat.say("bring me the bread", steps=1)
    plan = chat.plan
    assert chat.say("juggle the marmots").status == "not_understood"
    assert chat.plan == plan != ()


def test_a_pddl_world():
    chat = wayword.Conversation(gripper(3)[0])
    talk(chat, "move ball0 to b", "no, ball1")
    assert [chat.say(f"where is ball{n}?").message for n in (0, 1)] == ["ball0 is at a.", "ball1 is at b."]


def test_a_robot_that_must_look_and_sometimes_fumbles():
    robot = SimulatedHouse(FLAT, failure_rate=0.2)
    chat = wayword.Conversation(robot.floor_plan(), robot)
    assert talk(chat, "put the knife in the sink", "no, on the sofa").status == "done"
    assert robot.world.holder("knife") == "sofa"


def test_the_command(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("go to the kitchen\n\nwhere are you\nquit\ngo to the hall\n"))
    assert run_command(["chat", "--world", "flat", "--steps", "1", "--json"]) == 0
    replies = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [reply["status"] for reply in replies] == ["running", "done", "told"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("who is in the bedroom?", "Nora."),
        ("what's in the sink?", "Nothing."),
        ("how many mugs are there?", "I count two mugs."),
        ("which mugs are clean?", "The blue mug."),
        ("are the mugs dirty?", "No, only the red mug."),
        ("is the fridge open?", "No, the fridge is not open."),
        ("is the television on?", "Yes, the television is on."),
        ("is there any milk left?", "Yes. The milk is in the fridge in the kitchen."),
        ("are you holding anything?", "No."),
        ("which room is Nora in?", "Nora is in the bedroom."),
        ("thanks!", "You are welcome."),
    ],
)
def test_a_question_is_answered_and_moves_nothing(chat, question, answer):
    reply = chat.say(question)
    assert (reply.status, reply.message, reply.steps) == ("told", answer, ())


def test_an_order_that_opens_like_a_question_is_carried_out(chat):
    assert chat.say("could you open the fridge?").steps[-1] == Step("open", ("fridge",))


def test_what_an_answer_names_can_be_pointed_at(chat):
    chat.say("which mugs are clean?")
    assert chat.say("put it on the bed").steps[-1] == Step("put", ("mug2", "bed"))


@pytest.mark.parametrize("turn", ["now the blue one", "do the same with the blue mug"])
def test_the_same_again_takes_nothing_back(chat, turn):
    chat.say("put the red mug in the sink")
    chat.say(turn)
    assert (chat.world.holder("mug1"), chat.world.holder("mug2")) == ("sink", "sink")


def test_it_does_not_reach_past_a_thing_that_was_never_settled(chat):
    chat.say("put the bread on the sofa")
    assert chat.say("pick up the mug").status == "question"
    assert not chat.say("put it down").steps


def test_a_failed_job_can_be_asked_about_and_tried_again(chat):
    refused = chat.say("fetch the wine, but never open the drawer")
    assert chat.say("why not?").message == refused.message
    assert chat.say("try again").status == "impossible"
