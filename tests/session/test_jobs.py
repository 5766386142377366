"""Several orders, several speakers, news, and steps that fail for a reason."""

import pytest

import wayword
from tests.session.ward import WARD, Orderly, states
from wayword.robot import Failure


@pytest.fixture
def chat():
    return wayword.Conversation(WARD)


def test_a_second_order_waits_its_turn(chat):
    chat.say("take the blanket to Omar", steps=1)
    assert states(chat.say("turn on the lamp", steps=0)) == ["running", "waiting"]
    reply = chat.advance()
    assert (reply.status, reply.message, states(reply)) == ("done", "Done.", ["done", "done"])
    assert str(reply.steps[-1]) == "switch_on(lamp)" and chat.world.holder("blanket") == "Omar"


def test_an_urgent_order_goes_first_and_the_other_resumes_where_it_was(chat):
    chat.say("turn on the lamp, then turn it off, then take the book to Omar", steps=6)
    steps = list(map(str, chat.say("urgent: bring me the blanket").steps))
    assert steps.index("give(blanket, me)") < steps.index("give(book, Omar)")
    assert "switch_on(lamp)" not in steps


@pytest.mark.parametrize("again", ["bring me a towel", "another one"])
def test_the_same_order_twice_is_two_jobs(chat, again):
    chat.say("bring me a towel", steps=1)
    chat.say(again)
    assert sum(chat.world.holder(f"towel{n}") == "me" for n in (1, 2, 3)) == 2


def test_a_later_job_does_not_take_what_an_earlier_one_delivered(chat):
    chat.say("put a towel on the bed")
    chat.say("put a towel on the desk")
    assert {"bed", "desk"} <= {chat.world.holder(f"towel{n}") for n in (1, 2, 3)}


def test_a_waiting_job_is_cancelled_or_changed_by_describing_it(chat):
    for order in "take the blanket to Omar", "put the book on the bed", "turn on the fan":
        chat.say(order, steps=0)
    chat.say("cancel the blanket", steps=0)
    reply = chat.say("put the book on the shelf instead")
    assert states(reply) == ["cancelled", "done", "done"]
    assert (chat.world.holder("blanket"), chat.world.holder("book")) == ("shelf", "shelf")


def test_cancelling_one_of_two_things_keeps_the_other(chat):
    chat.say("bring me the blanket and the book", steps=0)
    chat.say("forget the blanket")
    assert (chat.world.holder("blanket"), chat.world.holder("book")) == ("shelf", "me")


def test_a_cancelled_job_is_never_called_done(chat):
    chat.say("take the blanket to Omar", steps=1)
    assert "Done" not in chat.say("never mind").message + chat.advance().message


def test_a_failure_is_reported_though_a_later_job_is_done(chat):
    chat.say("turn on the lamp", steps=1)
    chat.say("bring me the blanket, but stay out of the store", steps=0)
    reply = chat.say("turn on the fan")
    assert (reply.status, states(reply)) == ("impossible", ["done", "failed", "done"])
    assert "store" in reply.message


def test_waiting_jobs_share_a_trip(chat):
    chat.say("turn on the fan", steps=1)
    chat.say("take the blanket to Maria", steps=0)
    reply = chat.say("put a towel on the bed")
    assert list(map(str, reply.steps)).count("go(store)") == 1
    assert states(reply) == ["done"] * 3 and chat.world.holder("blanket") == "Maria"


def test_a_job_for_later_lets_another_go_first(chat):
    chat.say("turn on the lamp at 9:00", steps=0)
    steps = list(map(str, chat.say("bring me the book").steps))
    assert steps.index("give(book, me)") < steps.index("switch_on(lamp)")
    assert chat.world.clock >= 9 * 3600


def test_me_and_it_follow_the_speaker(chat):
    chat.say("bring me the book", speaker="Omar", steps=0)
    chat.say("this is Maria, bring me the blanket")
    reply = chat.say("put it on the desk", speaker="Omar")
    assert [job.speaker for job in reply.jobs] == ["Omar", "Maria", "Omar"]
    assert (chat.world.holder("book"), chat.world.holder("blanket")) == ("desk", "Maria")


def test_a_waiting_job_is_asked_about_at_once(chat):
    chat.say("turn on the fan", steps=1)
    assert [option.id for option in chat.say("bring me the cup", steps=1).options] == ["cup1", "cup2"]
    assert chat.say("the blue one").status == "done"
    assert chat.world.holder("cup2") == "me"


def test_questions_about_the_work(chat):
    chat.say("take the blanket to Omar", steps=1)
    chat.say("turn on the lamp", steps=0)
    answers = {
        "what are you doing?": "blanket",
        "what's next?": "lamp",
        "where are you going?": "shelf",
        "how long will it take?": "seconds",
        "did you deliver the blanket?": "not yet",
    }
    for question, word in answers.items():
        reply = chat.say(question)
        assert (reply.status, reply.steps) == ("told", ()) and word in reply.message, reply.message
    chat.advance()
    assert chat.say("did you turn on the lamp?").message.startswith("Yes")
    assert not chat.say("did you turn off the lamp?").message.startswith("Yes")
    assert chat.say("did you turn on the fan?").message.startswith("No")


def test_news_changes_the_plan_at_once(chat):
    chat.say("take the book to Omar", steps=3)
    assert "go(stairs)" in map(str, chat.say("the lift is out of order").steps)
    assert "lift is out of order" in chat.say("why did you go that way?").message
    chat.say("the blanket is on the bed now")
    assert "bed" in chat.say("where is the blanket?").message


def test_a_program_updates_the_belief_and_is_checked(chat):
    chat.update({("placed", "blanket", "desk"): True})
    assert len(chat.say("bring me the blanket").steps) == 4
    with pytest.raises(wayword.InputError, match="piano"):
        chat.update({("placed", "piano", "desk"): True})


def carried_out(order, step, *answers):
    robot = Orderly(answers={step: list(answers)})
    chat = wayword.Conversation(WARD, robot)
    return chat.say(order), robot, chat


def test_a_refusal_is_not_tried_again_or_worked_round():
    reply, robot, _ = carried_out("take the book to Maria", "give(book, Maria)", Failure.REFUSED)
    assert (reply.status, robot.tried[-1]) == ("stuck", "give(book, Maria)")
    assert robot.tried.count("give(book, Maria)") == 1 and "refused" in reply.message


def test_a_blocked_way_is_gone_round_at_once():
    reply, robot, _ = carried_out("take the book to Omar", "go(lift)", "blocked")
    assert (reply.status, robot.tried.count("go(lift)")) == ("done", 1) and "go(stairs)" in robot.done


def test_a_job_that_must_be_tried_later_lets_others_by():
    reply, robot, chat = carried_out("take the book to Maria", "give(book, Maria)", "try later")
    assert (reply.status, states(reply)) == ("running", ["waiting"])
    assert chat.say("turn on the lamp").status == "done"
    assert robot.done.index("switch_on(lamp)") < robot.done.index("give(book, Maria)")


def test_a_missing_thing_is_looked_for():
    class Blind(Orderly):
        def observe(self):
            return {}

    robot = Blind(answers={"pick(towel1)": ["missing"], "pick(towel2)": ["missing"]})
    assert wayword.Conversation(WARD, robot).say("bring me a towel").status == "done"
    assert robot.done[-1] == "give(towel3, me)" and robot.tried.count("pick(towel1)") == 1


def test_a_text_from_act_is_never_success():
    reply, _, _ = carried_out("turn on the lamp", "switch_on(lamp)", *["motor fault"] * 8)
    assert reply.status == "stuck" and "lamp" in reply.message


def test_jobs_are_reordered_and_cancelled_by_their_place(chat):
    for order in "turn on the fan", "turn on the lamp", "bring me the book":
        chat.say(order, steps=0)
    chat.say("cancel the second one", steps=0)
    reply = chat.say("do the book first")
    assert states(reply) == ["done", "cancelled", "done"] and str(reply.steps[-1]) == "switch_on(fan)"


@pytest.mark.parametrize(
    ("words", "ending"), [("cancel the first one", "cancelled done"), ("skip the book", "done cancelled")]
)
def test_the_right_job_is_dropped(chat, words, ending):
    chat.say("bring me the blanket", steps=1)
    chat.say("bring me the book", steps=0)
    assert states(chat.say(words)) == ending.split()


def test_a_whole_order_that_looks_like_a_correction_erases_nothing(chat):
    chat.say("bring me the blanket", steps=1)
    assert states(chat.say("I want the book")) == ["done", "done"]


def test_news_of_unclear_bearing_pauses_a_job_that_needs_the_thing(chat):
    chat.say("bring me the red cup", steps=1)
    assert chat.say("the red cup is cracked").status == "paused"
    assert chat.say("go on").status == "done"


def test_a_closed_room_is_gone_round(chat):
    chat.say("the lift is closed")
    assert "go(stairs)" in map(str, chat.say("turn on the fan").steps)


def test_the_same_with_another_thing_undoes_nothing(chat):
    chat.say("bring me the book")
    assert states(chat.say("the same with the blanket")) == ["done", "done"]
    assert chat.world.holder("book") == chat.world.holder("blanket") == "me"


def test_news_of_an_owner_changes_no_job(chat):
    chat.say("bring me the red cup", steps=0)
    chat.say("the red cup belongs to Omar", steps=0)
    chat.advance()
    assert chat.world.holder("cup1") == "me"
    chat.say("give Omar his cup")
    assert chat.world.holder("cup1") == "Omar"
