"""Random shifts: several speakers, cancellations, urgent orders, stops, failing steps, updates and restarts.

The checks use the true house and their own record, never the conversation's belief.
"""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import wayword
from tests.session.ward import WARD, Orderly

SPEAKERS = st.sampled_from(["me", "Maria", "Omar"])
THINGS = st.sampled_from(["blanket", "book", "cup1", "towel1"])
PLACES = st.sampled_from(["desk", "shelf", "bed"])
PACE = st.integers(0, 4)


class Shift(RuleBasedStateMachine):
    chat = None

    @initialize(seed=st.integers(0, 999))
    def begin(self, seed):
        self.folder = tempfile.TemporaryDirectory()
        self.robot = Orderly(failure_rate=0.1, seed=seed)
        self.wanted = {}  # for each job, the fact that it asks for and its value
        self.met, self.ended, self.told = set(), {}, ""
        self.banned, self.is_stopped, self.next_answer = set(), False, None
        self.restart()

    def observe(self):
        return self.robot.observe()

    def act(self, step):
        assert not self.is_stopped, f"{step} follows a stop"
        assert not (step.action == "go" and step.args[0] in self.banned), f"{step} breaks a rule"
        if step.action == "give":
            assert (("placed", *step.args), True) in self.wanted.values(), f"nobody asked for {step}"
        answer, self.next_answer = self.next_answer, None
        worked = answer or self.robot.act(step)
        self.note_truth()
        return worked

    def note_truth(self):
        facts = self.robot.house.world.facts
        self.met |= {job for job, (fact, value) in self.wanted.items() if (fact in facts) == value}

    def heard(self, reply):
        self.told += " ".join([reply.message, *reply.changes])
        for job in reply.jobs:
            if job.state in ("done", "cancelled", "failed"):
                self.ended[job.id] = job
                assert job.state != "done" or job.id in self.met, f"{job} is not done"
        if reply.message == "Done.":
            assert all(job.id in self.ended for job in reply.jobs)
        return reply

    def order(self, words, speaker, is_urgent, pace, fact, value=True):
        number = len(self.wanted) + 1
        self.wanted[number], self.is_stopped = (fact, value), False
        self.note_truth()
        reply = self.heard(self.chat.say(f"{'urgent: ' * is_urgent}{words}", speaker=speaker, steps=pace))
        assert (reply.jobs[-1].id, reply.jobs[-1].speaker) == (number, speaker)

    @rule(thing=THINGS, speaker=SPEAKERS, is_urgent=st.booleans(), pace=PACE)
    def fetch(self, thing, speaker, is_urgent, pace):
        self.order(f"bring me {thing}", speaker, is_urgent, pace, ("placed", thing, speaker))

    @rule(thing=THINGS, place=PLACES, speaker=SPEAKERS, pace=PACE)
    def place(self, thing, place, speaker, pace):
        self.order(f"put {thing} on the {place}", speaker, False, pace, ("placed", thing, place))

    @rule(device=st.sampled_from(["lamp", "fan"]), is_on=st.booleans(), is_urgent=st.booleans(), pace=PACE)
    def switch(self, device, is_on, is_urgent, pace):
        words = f"turn {'on' if is_on else 'off'} the {device}"
        self.order(words, "me", is_urgent, pace, ("switched_on", device), is_on)

    @precondition(lambda self: self.wanted.keys() - self.ended.keys())
    @rule(data=st.data())
    def cancel_one(self, data):
        if jobs := [job.id for job in self.chat.jobs if job.state in ("waiting", "running", "paused")]:
            self.heard(self.chat.cancel(data.draw(st.sampled_from(jobs))))

    @rule(words=st.sampled_from(["stop", "emergency stop", "hold it"]), speaker=SPEAKERS)
    def stop(self, words, speaker):
        self.is_stopped = True
        assert self.heard(self.chat.say(words, speaker=speaker)).status == "paused"

    @rule(pace=PACE)
    def go_on(self, pace):
        self.is_stopped = False
        self.heard(self.chat.say("go on", steps=pace))

    @rule(pace=PACE, answer=st.sampled_from([None, None, "blocked", "refused", "try later"]))
    def work(self, pace, answer):
        self.next_answer = answer
        self.heard(self.chat.advance(pace))

    @rule(room=st.sampled_from(["lift", "stairs", "store"]))
    def ban(self, room):
        self.banned.add(room)
        self.heard(self.chat.say(f"never enter the {room}", steps=0))

    @rule(thing=THINGS, place=PLACES)
    def move(self, thing, place):
        self.robot.house.move(thing, place)
        self.note_truth()
        self.chat.update({("placed", thing, place): True})

    @rule()
    def restart(self):
        self.chat = wayword.Conversation(WARD, self, state=Path(self.folder.name) / "shift.db", timeout=10)

    @invariant()
    def no_job_is_lost(self):
        if self.chat:
            assert self.wanted.keys() <= self.ended.keys() | {job.id for job in self.chat.jobs}

    def teardown(self):
        if self.chat is None:
            return
        self.is_stopped = False
        for _ in range(10):
            for job in self.chat.jobs:
                if job.state == "paused" and job.message.endswith("Shall I still do it?"):
                    self.heard(self.chat.say("yes", speaker=job.speaker))
            self.heard(self.chat.resume())
        assert self.ended.keys() == self.wanted.keys()
        assert all(job.message in self.told for job in self.ended.values() if job.state == "failed")
        self.chat.close()
        self.folder.cleanup()


TestShift = Shift.TestCase
TestShift.settings = settings(stateful_step_count=14, max_examples=settings().max_examples // 3)
