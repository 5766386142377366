"""Turns as people say them in mid-shift, judged by where things end up. They are model-written."""

import pytest

import wayword
from tests.session.ward import WARD


def shift(*turns):
    """A turn is text, or a speaker and text. The robot takes a step after each, and finishes at the end."""
    chat = wayword.Conversation(WARD)
    spoken = (turn if isinstance(turn, tuple) else (None, turn) for turn in turns)
    replies = [chat.say(text, speaker=speaker, steps=1) for speaker, text in spoken]
    replies.append(chat.advance())
    return chat, replies


@pytest.mark.parametrize(
    ("turns", "ends"),
    [
        (["take the blanket to Maria", "Maria doesn't want it, give it to Omar"], {"blanket": "Omar"}),
        (["take the blanket to Maria", "Maria already has one"], {"blanket": "shelf"}),
        (["put the blanket on the bed", "the bed is full, put it on the desk"], {"blanket": "desk"}),
        (["bring me the blanket", "take the book to Omar", "cancel both"], {"blanket": "shelf", "book": "desk"}),
        (["take the blanket to Omar", "Omar has gone to the bay"], {"blanket": "Omar", "Omar": "bay"}),
        (["take the blanket to Maria", ("Omar", "bring me the book too")], {"blanket": "Maria", "book": "Omar"}),
        (["take the blanket to Maria", "no rush"], {"blanket": "Maria"}),
    ],
)
def test_things_end_up_where_they_were_last_wanted(turns, ends):
    chat, _ = shift(*turns)
    assert {name: chat.world.holder(name) for name in ends} == ends


def test_a_ban_in_mid_job_binds_later_jobs_too():
    chat, _ = shift("bring me the blanket", "don't use the lift")
    assert ("lift",) not in [step.args for step in chat.say("take the book to Omar").steps]
    assert chat.world.holder("book") == "Omar"
    assert "lift" in chat.say("what rules do you have?").message


def test_a_doubtful_ban_binds_until_it_is_denied():
    chat, replies = shift("take the book to Omar", "don't you dare frobnicate the lift")
    assert replies[1].status == "question"
    assert ("lift",) not in [step.args for reply in replies for step in reply.steps]
    chat.say("no")
    assert ("lift",) in [step.args for step in chat.say("go to the station").steps]


def test_an_order_that_would_undo_a_later_one_is_asked_about():
    chat, _ = shift("take the blanket to Maria", "stop", "put the blanket on the desk")
    assert chat.say("go on").status == "question"
    assert chat.say("no").jobs[0].state == "cancelled"
    assert chat.world.holder("blanket") == "desk"


def test_another_speakers_job_is_not_cancelled_unasked():
    chat, replies = shift("take the blanket to Maria", ("Omar", "cancel that"))
    assert replies[1].status == "question"
    assert chat.say("no", speaker="Omar").status == "told"
    chat.resume()
    assert chat.world.holder("blanket") == "Maria"


def test_a_closing_call_to_hurry_puts_the_job_first():
    _, replies = shift("bring me the blanket", "turn on the lamp, quick")
    deeds = [step.action for reply in replies for step in reply.steps]
    assert deeds.index("switch_on") < deeds.index("give")


def test_help_speaks_of_this_world():
    assert "station" in wayword.Conversation(WARD).say("what can you do?").message


@pytest.mark.parametrize(
    "turn",
    ["the desk would be better, put it there", "scrap that, Omar can reuse his", "oh its started raining dont bother"],
)
def test_a_job_waits_after_a_change_that_could_not_be_followed(turn):
    chat, _ = shift("put the blanket on the bed", turn)
    chat.resume()
    assert chat.world.holder("blanket") != "bed"


@pytest.mark.parametrize("answer", ["yes", "go on"])
def test_a_job_that_is_still_wanted_goes_on(answer):
    chat, replies = shift("put the blanket on the bed", "the desk would be better, put it there")
    assert replies[1].status == "question"
    assert chat.say(answer).status == "done"
    assert chat.world.holder("blanket") == "bed"


@pytest.mark.parametrize(
    "turn", ["turn on the fan first", "Omar is hot, turn on the fan quick", "turn on the fan, do that first"]
)
def test_an_order_to_be_done_first_is_urgent(turn):
    _, replies = shift("put the blanket on the bed", turn)
    assert [job.priority for job in replies[1].jobs] == ["normal", "urgent"]


def test_an_order_for_afterwards_shares_no_trip():
    def last_done(opening):
        turns = "turn on the lamp", "take the blanket to Omar", f"{opening} give the blue cup to Maria"
        chat = wayword.Conversation(WARD)
        for speaker, turn in zip(["me", "Omar", "Maria"], turns, strict=True):
            chat.say(turn, steps=0, speaker=speaker)
        return [step.args[0] for step in chat.advance().steps if step.action != "go"][-1]

    assert last_done("after that,") == "cup2" != last_done("")


def test_a_remark_on_the_weather_is_no_news_of_a_thing():
    chat = wayword.Conversation(wayword.load_world("flat"))
    chat.say("bring me the soup", steps=1)
    assert not chat.say("it's hot, open the bathroom door", steps=0).changes


@pytest.mark.parametrize(
    ("turns", "ends"),
    [
        (["bring me the blanket", "bring me a towel", "you know what, cancel both of those"], {"blanket": "shelf"}),
        (["bring me the blanket", "where is the book?", "I don't need it yet, carry on"], {"blanket": "me"}),
    ],
)
def test_a_cancellation_reaches_just_what_it_names(turns, ends):
    chat, _ = shift(*turns)
    assert {name: chat.world.holder(name) for name in ends} == ends


@pytest.mark.parametrize(
    "turns",
    [
        ["take the blanket to Omar", "before you do that, turn on the lamp"],
        ["take the blanket to Omar", "turn on the lamp", "do the lamp before the blanket"],
    ],
)
def test_one_job_is_put_before_another(turns):
    _, replies = shift(*turns)
    actions = [step.action for reply in replies for step in reply.steps]
    assert actions.index("switch_on") < actions.index("give")


def test_the_same_for_another_thing_takes_nothing_back():
    chat = wayword.Conversation(WARD)
    for turn in "give the red cup to Omar", "same for the blue one: fetch it and give it to him":
        chat.say(turn)
    assert chat.world.holder("cup1") == "Omar"


def test_a_ban_may_point_at_what_was_just_spoken_of():
    chat = wayword.Conversation(wayword.load_world("flat"))
    chat.say("is the bathroom door open?")
    assert chat.say("don't go through it").status == "told"
    assert "bathroom door" in chat.world.rules[-1]


def test_staying_put_is_a_stop_and_no_rule():
    chat, replies = shift("bring me the blanket", "wait wait wait, stay where you are")
    assert (replies[1].status, chat.world.rules) == ("paused", ())


def test_it_is_the_thing_that_was_asked_after():
    chat, _ = shift("give the book to Omar")
    for turn in "give the blanket to Maria", "who has the book?", "bring it to me":
        chat.say(turn)
    assert [chat.world.holder(name) for name in ("book", "blanket")] == ["me", "Maria"]


def test_jobs_held_in_doubt_go_on_once_the_one_meant_is_cancelled():
    turns = "take the blanket to Omar", "turn on the fan", "don't bother with the first thing I asked"
    chat, replies = shift(*turns)
    assert [job.state for job in replies[2].jobs] == ["paused", "paused"]
    chat.say("forget the blanket")
    chat.resume()
    assert [job.state for job in chat.jobs] == ["cancelled", "done"]
