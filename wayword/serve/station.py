"""A conversation whose robot works on in a thread of its own, and whose every turn and step is announced."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wayword.logic.errors import InputError
from wayword.logic.formulas import Fact
from wayword.planning import plan, plan_goal
from wayword.session.conversation import Conversation
from wayword.session.replies import Reply

Json = dict[str, Any]

EVENTS_KEPT = 100
_REST = 5.0  # seconds, before a job that was told to try later is tried again
_TURN_FIRST = 0.05  # seconds at most, so that a stream of turns cannot hold the robot up
_log = logging.getLogger(__name__)


class Station:
    """`pace` is a pause after each step, so that a simulated robot can be watched and interrupted."""

    def __init__(self, chat: Conversation, *, timeout: float, pace: float = 0) -> None:
        self.chat, self.timeout, self._pace = chat, timeout, pace
        self.events: deque[Json] = deque(maxlen=EVENTS_KEPT)
        self._listeners: list[Callable[[Json], None]] = []
        self._announcing = threading.Lock()
        self._rest = threading.Condition()
        self._turns, self._settled = 1, 0  # the turns that may have made work, and those that it has all been done for
        self._hearing: list[str] = []  # the turns that are not announced yet
        self._closed = threading.Event()
        self._worker = threading.Thread(target=self._work, name="wayword robot", daemon=True)
        self._worker.start()

    def plan(self, text: str, *, answers: Sequence[str] = (), speaker: str | None = None) -> Json:
        """From what is believed now. Nothing moves."""
        world = self.chat.world.with_speaker(speaker) if speaker else self.chat.world
        return plan(text, world, timeout=self.timeout, answers=answers).to_json()

    def plan_goal(self, goal: str) -> Json:
        return plan_goal(goal, self.chat.world, timeout=self.timeout).to_json()

    def say(self, text: str, *, speaker: str | None = None, wait: float = 0) -> Json:
        """The reply comes at once, or after the work if that ends within `wait` seconds."""
        since: list[Json] = []
        stop_listening = self.listen(since.append)
        try:
            reply = self._heard(text, speaker)
            if not wait or reply["status"] != "running":
                return reply
            turn = self._wake()
            with self._rest:
                self._rest.wait_for(lambda: self._settled >= turn, wait)
        finally:
            stop_listening()
        work = [event for event in since if not event["said"] or event["status"] == "paused"]
        latest = {name: work[-1][name] for name in ("status", "message", "options", "jobs")} if work else {}
        return {**reply, **latest, "steps": [step for event in work for step in event["steps"]]}

    def stop(self, *, speaker: str | None = None) -> Json:
        return self._replied(self.chat.stop(speaker=speaker), "stop", speaker)

    def resume(self) -> Json:
        return self._replied(self.chat.resume(0), "go on", None)

    def cancel(self, job: int) -> Json:
        return self._replied(self.chat.cancel(job), f"cancel job {job}", None)

    def update(self, facts: Sequence[tuple[Sequence[str], bool | float]]) -> Json:
        changes: Mapping[Fact, bool | float] = {tuple(fact): value for fact, value in facts}
        self.chat.update(changes)
        return self._replied(Reply("told", "Noted.", jobs=self.chat.jobs), "update", None)

    def listen(self, listener: Callable[[Json], None]) -> Callable[[], None]:
        """The listener must be quick. Gives the function that removes it."""
        with self._announcing:
            self._listeners.append(listener)

        def remove() -> None:
            with self._announcing:
                self._listeners.remove(listener)

        return remove

    def close(self) -> None:
        """A robot is never left moving with nobody to hear a stop."""
        if self._closed.is_set():
            return
        self._closed.set()
        if any(job.state == "running" for job in self.chat.jobs):
            self.chat.stop(words="shut down")
        self._wake()
        self._worker.join(_REST)
        self.chat.close()

    def _heard(self, text: str, speaker: str | None) -> Json:
        self._hearing.append(text)
        try:
            return self._replied(self.chat.say(text, steps=0, speaker=speaker), text, speaker)
        finally:
            with self._rest:
                self._hearing.remove(text)
                self._rest.notify_all()

    def _replied(self, reply: Reply, said: str, speaker: str | None) -> Json:
        self._announce(reply, said, speaker)
        self._wake()
        return reply.to_json()

    def _announce(self, reply: Reply, said: str = "", speaker: str | None = None) -> None:
        with self._announcing:
            number = self.events[-1]["id"] + 1 if self.events else 1
            texts = list(reply.step_texts)
            self.events.append({"id": number, "said": said, "speaker": speaker, **reply.to_json(), "step_texts": texts})
            for listener in self._listeners:
                listener(self.events[-1])

    def _wake(self) -> int:
        with self._rest:
            self._turns += 1
            self._rest.notify_all()
            return self._turns

    def _work(self) -> None:
        is_put_off = False
        while not self._closed.is_set():
            with self._rest:
                self._rest.wait_for(lambda: self._turns > self._settled, _REST if is_put_off else None)
                turn = self._turns
            is_put_off = self._drive()
            with self._rest:
                self._settled = turn
                self._rest.notify_all()

    def _drive(self) -> bool:
        """Until there is no step to take. True if a job is then still waiting to be tried again."""
        while not self._closed.wait(self._pace if any(job.state == "running" for job in self.chat.jobs) else 0):
            jobs = self.chat.jobs
            try:
                reply = self.chat.advance(1)
            except Exception as error:  # the user's driver may raise anything, and the console must hear of it
                _log.error("the robot failed: %s", error, exc_info=not isinstance(error, InputError))
                reply = Reply(
                    "paused", f"I have stopped, because the robot failed: {error}", jobs=self.chat.stop().jobs
                )
            if reply.steps or reply.jobs != jobs:
                with self._rest:  # a turn is announced before the step that follows from it
                    self._rest.wait_for(lambda: not self._hearing, _TURN_FIRST)
                self._announce(reply)
            if not reply.steps and all(job.state != "running" for job in reply.jobs):
                return reply.status == "running"
        return False
