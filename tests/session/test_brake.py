import threading

import pytest

import wayword
from tests.session.ward import WARD, Orderly, states


class Driving(Orderly):
    """Its first step goes on until it is cancelled or let through."""

    def __init__(self):
        super().__init__()
        self.moving, self.over = threading.Event(), threading.Event()

    def act(self, step):
        if not self.moving.is_set():
            self.moving.set()
            assert self.over.wait(30)
            if self.cancels:
                return False
        return super().act(step)

    def cancel(self):
        super().cancel()
        self.over.set()


@pytest.fixture
def under_way():
    robot, replies = Driving(), []
    chat = wayword.Conversation(WARD, robot)
    worker = threading.Thread(target=lambda: replies.append(chat.say("take the book to Omar")))
    worker.start()
    assert robot.moving.wait(30)

    def ended():
        worker.join(30)
        return replies[0]

    yield chat, robot, ended
    robot.over.set()
    worker.join(30)


@pytest.mark.parametrize(
    "words", ["stop", "STOP!!", "emergency stop", "stop moving", "freeze", "stop you daft tin can"]
)
def test_a_stop_from_another_thread_cancels_the_step(under_way, words):
    chat, robot, ended = under_way
    assert chat.say(words).status == "paused"
    assert (ended().status, robot.done) == ("paused", []) and robot.cancels
    assert (chat.advance().status, robot.done) == ("paused", [])
    assert chat.say("go on").status == "done"


def test_turns_are_taken_in_mid_step(under_way):
    chat, robot, ended = under_way
    assert chat.say("where is the blanket?").status == "told"
    assert states(chat.say("turn on the lamp")) == ["running", "waiting"]
    robot.over.set()
    assert (ended().status, robot.done[-1], robot.cancels) == ("done", "switch_on(lamp)", 0)


def test_an_order_after_a_stop_does_not_restart_what_was_stopped():
    chat = wayword.Conversation(WARD)
    chat.say("take the book to Omar", steps=1)
    chat.say("stop")
    reply = chat.say("turn on the lamp")
    assert (reply.status, states(reply), chat.world.holder("book")) == ("paused", ["paused", "done"], "desk")
    assert chat.resume().status == "done"


def test_what_may_be_a_ban_pauses_the_work():
    chat = wayword.Conversation(WARD)
    chat.say("take the book to Omar", steps=1)
    reply = chat.say("don't you dare frobnicate the wug")
    assert (reply.status, reply.steps, chat.is_stopped) == ("paused", (), True)


def test_a_stop_on_the_way_is_an_order():
    chat = wayword.Conversation(WARD)
    assert chat.say("stop at the desk, then turn on the lamp").status == "done"


def test_an_order_beside_a_stop_waits_and_then_comes_first():
    chat = wayword.Conversation(WARD)
    chat.say("take the book to Omar", steps=1)
    reply = chat.say("stop and turn on the lamp")
    assert (reply.status, reply.steps) == ("paused", ())
    steps = list(map(str, chat.say("go on").steps))
    assert steps.index("switch_on(lamp)") < steps.index("give(book, Omar)")


def test_a_new_order_cuts_a_wait_short():
    class Patient(Driving):
        def act(self, step):
            return (Driving if step.action == "wait" else Orderly).act(self, step)

    robot = Patient()
    chat = wayword.Conversation(WARD, robot)
    worker = threading.Thread(target=chat.say, args=["turn on the lamp at 9:00"])
    worker.start()
    assert robot.moving.wait(30)
    chat.say("bring me the book")
    worker.join(30)
    assert robot.done.index("give(book, me)") < robot.done.index("switch_on(lamp)")
