import sqlite3

import pytest

import wayword
from tests.session.ward import WARD, Orderly, states
from wayword.robot import SimulatedHouse


class PowerCut(BaseException):
    pass


class Doomed(Orderly):
    """The program dies just after the robot has taken the step that begins with `last`."""

    last = None

    def act(self, step):
        worked = super().act(step)
        if self.last and str(step).startswith(self.last):
            self.last = None
            raise PowerCut
        return worked


@pytest.fixture
def file(tmp_path):
    return tmp_path / "shift.db"


def test_jobs_rules_verbs_and_news_outlast_the_program(file):
    with wayword.Conversation(WARD, state=file) as chat:
        for turn in "never enter the lift", "To prep, turn on the lamp", "the blanket is on the bed now":
            assert chat.say(turn).status == "told"
        chat.say("turn on the fan, then turn it off, then bring me the book", steps=6)
        chat.say("bring me the blanket", speaker="Maria", steps=0)
    with wayword.Conversation(WARD, state=file) as chat:
        steps = list(map(str, chat.say("prep").steps))
        assert [chat.world.holder(name) for name in ("book", "blanket")] == ["me", "Maria"]
    assert "switch_on(lamp)" in steps and not {"switch_on(fan)", "go(lift)", "go(store)"} & {*steps}
    log = sqlite3.connect(file).execute("SELECT speaker, kind, text FROM log").fetchall()
    assert ("Maria", "said", "bring me the blanket") in log and (None, "step", "give(blanket, Maria)") in log


def test_a_stop_outlasts_the_program(file):
    with wayword.Conversation(WARD, state=file) as chat:
        chat.say("take the book to Omar", steps=1)
        chat.stop()
    with wayword.Conversation(WARD, state=file) as chat:
        assert (chat.advance().status, chat.resume().status) == ("paused", "done")


def test_what_was_found_is_not_searched_for_again(file):
    robot = SimulatedHouse(WARD)
    with wayword.Conversation(robot.floor_plan(), robot, state=file) as chat:
        chat.say("find the blanket, then go to the station")
    with wayword.Conversation(SimulatedHouse(WARD).floor_plan(), robot, state=file) as chat:
        assert chat.world.holder("blanket") == "shelf"


@pytest.mark.parametrize(
    ("order", "step", "then"),
    [("bring me a towel", "give(", ["done"]), ("tell Maria that lunch is ready", "say(", ["paused"])],
)
def test_a_step_that_was_cut_off_is_not_repeated_blindly(file, order, step, then):
    robot = Doomed()
    robot.last = step
    with pytest.raises(PowerCut):
        wayword.Conversation(WARD, robot, state=file).say(order)
    with wayword.Conversation(WARD, robot, state=file) as chat:
        assert states(chat.advance()) == then
    assert sum(done.startswith(step) for done in robot.done) == 1


def test_a_file_that_does_not_fit_is_refused_and_left_alone(file):
    file.write_text("shopping list, and long enough to be taken for the header of a database " * 3)
    with pytest.raises(wayword.InputError, match=r"shift\.db: .* not a database"):
        wayword.Conversation(WARD, state=file)
    assert file.read_text().startswith("shopping")
    file.unlink()
    first = wayword.Conversation(WARD, state=file)
    with pytest.raises(wayword.InputError, match="another world"):
        wayword.Conversation(wayword.load_world("flat"), state=file)
    wayword.Conversation(WARD, state=file).close()
    with pytest.raises(wayword.InputError, match="taken this state file over"):
        first.say("turn on the lamp")
    sqlite3.connect(file).execute("PRAGMA user_version = 99")
    with pytest.raises(wayword.InputError, match="version 99"):
        wayword.Conversation(WARD, state=file)
