import io
from pathlib import Path

import pytest

import wayword
from wayword.cli import run_command
from wayword.teaching import teach_by_description

LESSONS = [
    ("pick up the red mug", "you glorped the red mug"),
    ("put it on the sofa", "you blicked the mug po the sofa"),
    ("pick up the bread", "you just glorped the bread"),
    ("put the bread on the desk", "you blicked the bread po the desk"),
    ("pick up the red mug", "you glorped the mug."),
    ("put it on the shelf", "you blicked the mug po the shelf"),
]
TURNS = [turn for order, description in LESSONS for turn in (order, description, "yes")]


def chatted(*turns, **options):
    chat = wayword.Conversation(wayword.load_world("flat"), **options)
    return chat, [chat.say(turn) for turn in turns][-1]


def is_offer(reply):
    return reply.status == "question" and not reply.steps and "your earlier words" in reply.message


@pytest.mark.parametrize("guess", [False, True])
def test_described_words_carry_over_to_other_things_and_are_confirmed(guess, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chat, reply = chatted(*TURNS, "blick the blue mug po the sofa", guess=guess)
    assert is_offer(reply) and chat.world.holder("mug2") == "desk"
    assert chat.say("yes").status == "done" and chat.world.holder("mug2") == "sofa"
    assert is_offer(chat.say("glorp the blue mug")) and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("order", "said", "meant"),
    [
        ("go to the sofa", "moseyed to the sofa", "go to the sofa"),
        ("wash the red mug", "sudsed the red mug", "wash the red mug"),
        ("open the fridge", "glorped the fridge", "open the fridge"),
        ("bring me the bread", "schlepped me the bread", "bring the bread to me"),
    ],
)
def test_a_description_is_asked_about(order, said, meant):
    assert chatted(order, f"you {said}")[1].message == f'Is "{said}" your way of saying "{meant}"?'


def test_a_rewording_that_is_done_and_acknowledged_is_offered_but_not_yet_saved(tmp_path):
    chat, reply = chatted("kro dax", "open the fridge", "thanks")
    assert '"kro dax" to mean "open the fridge"' in reply.message
    assert chat.save_words(tmp_path / "words.yaml") is None and not list(tmp_path.iterdir())
    chat.say("close the fridge")
    assert is_offer(chat.say("Kro dax.")) and chat.say("yes").status == "done"
    assert ("open", "fridge") in chat.world.facts and chat.save_words(tmp_path / "words.yaml").descriptions == 1


@pytest.mark.parametrize(
    "turns",
    [
        ["kro dax", "open the fridge", "where is the bread?"],
        ["kro dax", "open the fridge", "go to the study", "thanks"],
        ["kro dax", "open the fridge and go to the study", "thanks"],
        ["open the fridge", "kro dax", "thanks"],
        ["kro dax", "open the fridge", "thanks", "kro dax", "no"],
        ["open the fridge", "you kro dax", "no"],
        ["open the fridge", "you didn't kro dax", "yes"],
    ],
)
def test_what_is_no_lesson(turns):
    assert not is_offer(chatted(*turns, "kro dax")[1])


def test_words_that_name_another_thing_are_no_lesson():
    assert "way of saying" not in chatted("open the fridge", "you glorped the kettle")[1].message
    assert "to mean" not in chatted("glorp the kettle", "open the fridge", "thanks")[1].message


def test_a_robot_at_work_pauses_while_it_asks():
    chat, _ = chatted("kro dax", "open the fridge", "thanks")
    chat.say("put the red mug in the sink", steps=1)
    reply = chat.say("kro dax")
    assert (reply.status, reply.steps) == ("paused", ())


def test_chat_saves_lessons_that_teach_description_carries_on_from(tmp_path, monkeypatch):
    out, turns = str(tmp_path / "words.yaml"), ["To air up, open the fridge", *TURNS, "To seal up, close the fridge"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(turns).encode())))
    assert run_command(["chat", "--world", "flat", "--out", out]) == 0
    world = wayword.load_world("flat", lexicon=out)
    assert wayword.plan("blick the blue mug po the sofa", world).world.holder("mug2") == "sofa"
    assert "seal up" in Path(out).read_text() and "air up" in Path(out).read_text()
    assert teach_by_description(lambda _: None, world, out=out, episodes=1).descriptions == len(LESSONS)
