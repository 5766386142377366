"""Questions to a speaker, and the work that waits until they are answered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import listing
from wayword.grounding.exact import agreement
from wayword.results import YES_OR_NO
from wayword.session.brake import BrakedRobot
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.speaker import Speaker
from wayword.session.jobs import Job, State
from wayword.session.replies import GO_ON, REWORD, Choice, Reply

Outcome = Job | Reply | Choice  # a job is one that is now to be worked on
_GO_ON = ("go on", "carry on", "continue")


class Asker:
    def __init__(self, dispatcher: Dispatcher, robot: BrakedRobot) -> None:
        self._dispatcher, self._robot = dispatcher, robot
        self._precaution: tuple[Speaker, int, list[Job]] | None = None  # whose words, which stop, and what it halted
        self._if_unchanged: Choice | None = None  # the last such question

    def offered(self, outcome: Reply | Choice, who: Speaker) -> Reply:
        if isinstance(outcome, Reply):
            return outcome
        who.choice = outcome
        for job in outcome.about:
            self.hold(job, outcome, who.name)
        return Reply("question", outcome.message, options=outcome.options)

    def hold(self, job: Job, choice: Choice, asked: str | None) -> None:
        """The job takes no further step until that speaker has answered, or it has been changed."""
        if job.is_open and job.state != "asking":
            job.message, self._dispatcher.queries[job] = choice.message, (asked, choice)
            self._dispatcher.set_state(job, "paused")

    def answered(self, text: str, who: Speaker, working: Callable[[Outcome], Reply | Choice]) -> Reply | None:
        """None if the text answers nothing that this speaker was asked."""
        waiting = [choice for asked, choice in self._dispatcher.queries.values() if asked == who.name]
        for choice in dict.fromkeys(filter(None, [who.choice, *waiting[-1:]])):
            outcome = choice.take(text) or (REWORD if agreement(text, who.world()) is False else None)
            if outcome is None:
                continue
            who.choice = None if who.choice is choice else who.choice
            self._release(choice, "paused" if outcome is REWORD else "waiting")
            reply = self.offered(working(outcome), who)
            if outcome is not REWORD:
                return self.cleared_up(reply, who, was_held=bool(choice.about))
            is_halted = self._robot.is_stopped or any(job.is_open for job in choice.about)
            return replace(reply, message=reply.message + ' Or say "go on", to leave things as they were.' * is_halted)
        return None

    def pausing(self, reply: Reply, who: Speaker, *, may_be_a_stop: bool = False) -> Reply:
        """Unless the words may have been a stop, the work goes on once they have been cleared up."""
        if self._robot.is_stopped:
            self._precaution = None if may_be_a_stop else self._precaution
            return replace(reply, status="paused", message=f'{reply.message} I am stopped until you say "go on".')
        halted = self._dispatcher.queue
        self._robot.stop()
        self._precaution = None if may_be_a_stop else (who, self._robot.stops, halted)
        note = "I have stopped until that is clear." if reply.options else 'I have stopped, to be safe: say "go on".'
        return replace(reply, status="paused", message=f"{reply.message} {note}")

    def cleared_up(self, reply: Reply, who: Speaker, *, was_held: bool = False) -> Reply:
        """After an answer or a rewording, the jobs that were stopped only to be safe go on."""
        if reply.status not in (GO_ON.status, "told"):
            return reply
        self._release_the_others()
        if self._precaution and self._precaution[:2] == (who, self._robot.stops):
            _, stops, halted = self._precaution
            self._precaution, was_held = None, self._robot.release(stops)
            for job in halted:
                if job.state == "paused" and job not in self._dispatcher.queries:
                    self._dispatcher.set_state(job, "waiting")
        if was_held and reply.status == "told" and self._dispatcher.queue and not self._robot.is_stopped:
            return replace(GO_ON, changes=(*reply.changes, reply.message), reading=reply.reading)
        return reply

    def _release_the_others(self) -> None:
        """Once one of the jobs in doubt has been changed or cancelled, the rest were not meant."""
        if (choice := self._if_unchanged) and len(self._held_by(choice)) < len(choice.about):
            self._release(choice, "waiting")

    def _held_by(self, choice: Choice) -> list[Job]:
        return [job for job, (_, each) in self._dispatcher.queries.items() if each is choice]

    def _release(self, choice: Choice, state: State) -> None:
        for job in self._held_by(choice):
            del self._dispatcher.queries[job]
            job.message = ""
            self._dispatcher.set_state(job, state)

    def ask_if_unchanged(self, reply: Reply, jobs: Sequence[Job], who: Speaker) -> Reply:
        """A job that someone has tried to change is not done as it was, until they say so."""

        def take(text: str) -> Reply | None:
            return GO_ON if agreement(text, who.world()) or text.lower().strip(" .!") in _GO_ON else None

        named = listing([f'"{job.text}"' for job in jobs])
        self._if_unchanged = Choice(f"Shall I still do {named}?", YES_OR_NO, take, tuple(jobs))
        asked = self.offered(self._if_unchanged, who)
        return replace(asked, message=f"{reply.message} {asked.message}", changes=reply.changes)

    def ask_if_still_wanted(self, job: Job, later: Job, who: Speaker) -> None:
        def take(text: str) -> Reply | None:
            if (agrees := agreement(text, who.world())) is False:
                self._dispatcher.end(job, "cancelled", "")
            return None if agrees is None else GO_ON

        question = f'It would undo "{later.text}". Shall I still do it?'
        self.hold(job, Choice(question, YES_OR_NO, take, (job,)), who.name)
