"""A conversation with a robot at work: any thread may speak, stop it, or let it work on."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Self

from wayword.grammar.generate.from_trees import sentence
from wayword.grammar.parsing import parse_utterances
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.questions import to_the_speaker
from wayword.logic.deadline import OutOfTime
from wayword.logic.formulas import Fact, Step
from wayword.logic.utterances import Answer, Signal, SmallTalk
from wayword.planning import DEFAULT_TIMEOUT, checked_timeout, checked_world
from wayword.session.brake import BrakedRobot, Halted, has_stop_word, may_mean_stop
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.turns import Turns
from wayword.session.jobs import Job, JobStatus
from wayword.session.replies import GO_ON, Reply
from wayword.session.run import Run
from wayword.session.storage.journal import Journal
from wayword.teaching.words.by_description import Taught
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.live.robot import Robot
from wayword.worlds.world import World

_ENDED_SHOWN = 10  # jobs


class _Obedient:
    """A robot in a world that is just as it is believed to be."""

    def observe(self) -> Mapping[Fact, bool]:
        return {}

    def act(self, step: Step) -> bool:
        return True


class Conversation:
    """With no `robot`, every step simply works. `guess` takes the likeliest reading instead of asking.

    With `state`, all that is accepted is in that SQLite file before it is acknowledged, and is taken up from there.
    """

    def __init__(
        self,
        world: World,
        robot: Robot | None = None,
        *,
        guess: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
        state: str | os.PathLike[str] | None = None,
    ) -> None:
        checked_timeout(timeout)
        self._lock = threading.Lock()  # over all but the brake; it is free while the robot moves
        self._working = threading.Lock()
        self._robot = BrakedRobot(robot or _Obedient(), self._lock)
        self._journal = Journal(state, checked_world(world), is_simulated=robot is None)
        self._run = Run(self._robot, self._journal.belief(), guess=guess, timeout=timeout)
        self._dispatcher = Dispatcher(self._run)
        self._turns = Turns(self._dispatcher, self._robot)
        self._journal.attach(self._turns)
        self._jobs: tuple[JobStatus, ...] = ()
        self._save()

    @property
    def world(self) -> World:
        """As it is believed to be now, with the rules added so far."""
        return self._turns.world()

    @property
    def jobs(self) -> tuple[JobStatus, ...]:
        """Those that are open, and the latest that have ended."""
        if not self.is_stopped:
            return self._jobs
        return tuple(replace(job, state="paused") if job.state in ("waiting", "running") else job for job in self._jobs)

    @property
    def is_stopped(self) -> bool:
        return self._robot.is_stopped

    @property
    def plan(self) -> tuple[Step, ...]:
        """The steps to come, for the job in hand."""
        with self._lock:
            return self._run.plan() if self._dispatcher.settle() else ()

    def say(self, text: str, *, steps: int | None = None, speaker: str | None = None) -> Reply:
        """Take in one turn, then let the robot work: to the end, or for at most `steps` steps.

        `speaker` is the person whom "me" stands for in this turn.
        """
        if not isinstance(text, str):
            raise TypeError(f"what is said must be text, not {type(text).__name__}")
        stops = self._robot.stops
        with self._held(may_mean_stop(text)):
            stopping = self._stops_in(text) if may_mean_stop(text) else []
            if stopping and all(stopping):
                return self.stop(speaker=speaker, words=text)
            stops = self._robot.stop_after(stops) if any(stopping) else stops
            heard = self._act(lambda: self._turns.hear(text, speaker, stops), speaker, text)
        if heard.status != GO_ON.status:
            return heard
        worked = self.advance(steps)
        return replace(worked, changes=heard.changes + worked.changes, reading=heard.reading)

    def stop(self, *, speaker: str | None = None, words: str = "stop") -> Reply:
        """No step begins after this, and the robot's `cancel()` is called. It waits for no plan and no step."""
        self._robot.stop()
        self._journal.save_stop(speaker, words)
        return Reply("paused", "Stopped.", reading="Stop.", jobs=self.jobs)

    def resume(self, steps: int | None = None) -> Reply:
        """Lift a stop, and work on."""
        stops = self._robot.stops
        self._act(lambda: self._turns.effects.resume(stops), None, "go on")
        return self.advance(steps)

    def cancel(self, job: int, *, speaker: str | None = None) -> Reply:
        """Cancel the job that has this id. The robot takes no step."""
        reply = self._act(lambda: self._turns.effects.cancel_by_id(job), speaker, f"cancel job {job}")
        return replace(reply, status="told", message="Cancelled.")

    def update(self, changes: Mapping[Fact, bool | float]) -> None:
        """Facts and numbers that have changed, checked as by `World.changed`. Plans and answers use them at once."""
        with self._lock:
            self._run.update(changes)
            self._journal.note(None, "update", None, repr(dict(changes)))
            self._save()

    def advance(self, steps: int | None = None) -> Reply:
        """Let the robot work on, unless it has been stopped. While one thread does so, another's call takes no step."""
        taken: list[tuple[Step, str]] = []
        if self._working.acquire(blocking=False):
            try:
                self._work(steps, taken)
            finally:
                self._working.release()
        with self._lock:
            reply = self._outcome()
            self._save()
        texts = tuple(text for _, text in taken)
        return replace(reply, steps=tuple(step for step, _ in taken), step_texts=texts, jobs=self.jobs)

    def save_words(self, out: str | os.PathLike[str]) -> Taught | None:
        """Add the speakers' own words that they have confirmed to a lexicon file. None if there is nothing new."""
        with self._lock:
            return self._turns.lessons.notebook().save(self.world, out)

    def close(self) -> None:
        self._journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _held(self, is_held: bool) -> Iterator[None]:
        self._robot.hold(is_held)
        try:
            yield
        finally:
            self._robot.hold(-is_held)

    def _stops_in(self, text: str) -> list[bool]:
        """Which of its parts are a stop. By the grammar alone and with no lock, so a slow plan delays nothing."""
        try:
            said, passed_over = next(parse_utterances(text, lexicon_of(self._run.executor.start)))
        except NotUnderstood:
            return [has_stop_word(text), False]
        stopping = [each == Signal("stop") for each in said if not isinstance(each, SmallTalk | Answer)]
        return stopping + [False] * any(" " in text[start:end].strip() for start, end in passed_over)

    def _act(self, turn: Callable[[], Reply], speaker: str | None, text: str) -> Reply:
        with self._lock:
            try:
                reply = turn()
            except NotUnderstood as failure:
                reply = Reply("not_understood", str(failure))
            except OutOfTime:
                reply = Reply("timeout", f"No answer within {self._run.terms.timeout:g} seconds.")
            self._journal.note(speaker or self._turns.effects.speaker, "said", None, text)
            if reply.status != GO_ON.status:
                self._journal.note(None, reply.status, None, reply.message)
                reply = replace(reply, changes=(*reply.changes, *map(_ending, self._dispatcher.take_ended())))
            self._save()
        return replace(reply, jobs=self.jobs)

    def _work(self, steps: int | None, taken: list[tuple[Step, str]]) -> None:
        run, dispatcher = self._run, self._dispatcher
        dispatcher.wake()
        budget = count() if steps is None else iter(range(steps))
        while self._robot.wait_until_free():
            with self._lock:
                if run.status == "running":
                    run.executor.look()
                if not dispatcher.settle() or next(budget, None) is None:
                    return
                job = dispatcher.current
                self._journal.save_intent(run.executor.next_moment, job)
                with suppress(Halted):
                    if attempt := dispatcher.step():
                        self._journal.note(None, "step" if attempt.worked else "failed step", job, str(attempt.step))
                        text = sentence(to_the_speaker(run.step_text(attempt.step)))
                        taken += [(attempt.step, text)] * attempt.worked
                self._journal.clear_intent()
                self._save()

    def _outcome(self) -> Reply:
        """ "Done." only if every job that has ended since the last reply was done, and none is left undone."""
        dispatcher = self._dispatcher
        is_busy = not self.is_stopped and dispatcher.settle()
        ended = dispatcher.take_ended()
        asking = [job for job in dispatcher.open if job.state == "asking"]
        news = [_ending(job) for job in ended]
        if asking and (asking[-1] is dispatcher.jobs[-1] or not is_busy) and not self.is_stopped:
            halt = asking[-1].task.halt
            return Reply("question", asking[-1].message, options=halt.options if halt else (), changes=tuple(news))
        if self.is_stopped:
            return Reply("paused", " ".join([*news, "Stopped."]))
        if is_busy or dispatcher.queue:
            waits = "Under way." if is_busy else f"{dispatcher.queue[0].message} I will try again."
            return Reply("running", " ".join([*news, waits]))
        for job, (_, choice) in reversed(dispatcher.queries.items()):
            asked = f"On hold until I have an answer: {_named(job)}. {choice.message}"
            return Reply("question", asked, options=choice.options, changes=tuple(news))
        held = [f'On hold until you say "go on": {_named(job)}. {job.message}'.strip() for job in dispatcher.open]
        last = ended or dispatcher.jobs[-1:]
        if failed := [job for job in last if job.state == "failed"]:
            told = [job.message for job in failed] if len(last) == 1 else news
            return Reply(failed[-1].status, " ".join([*told, *held]))
        if held:
            return Reply("paused", " ".join([*news, *held]))
        done = [job for job in last if job.state == "done"]
        if last and not done:
            return Reply("told", "Cancelled." if ended else "There is nothing to do.")
        messages = dict.fromkeys(job.message for job in done if ended)
        cancelled = tuple(_ending(job) for job in ended if job.state == "cancelled")
        return Reply("done", " ".join(messages) or "There is nothing left to do.", changes=cancelled)

    def _save(self) -> None:
        jobs = self._dispatcher.jobs
        recent = [job for job in jobs if not job.is_open][-_ENDED_SHOWN:]
        self._journal.save()
        self._jobs = tuple(job.shown() for job in jobs if job.is_open or job in recent)


def _named(job: Job) -> str:
    return f'job {job.id}, "{job.text}"'


def _ending(job: Job) -> str:
    if job.state == "done":
        return f"Finished {_named(job)}." + f" {job.message}" * (job.message != "Done.")
    return f"{'Cancelled' if job.state == 'cancelled' else 'Gave up'} {_named(job)}. {job.message}".strip()
