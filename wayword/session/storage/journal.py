"""What a conversation writes to its state file, and how it goes on from that after a crash."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from wayword.planner.execution.progress import Attempt, Moment
from wayword.session.dispatcher import REMEMBERED
from wayword.session.hearing.turns import Turns
from wayword.session.jobs import Job
from wayword.worlds.live.robot import Sight
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.session.storage.store import Entry, Store


class Journal:
    """With no `path`, nothing is kept."""

    _turns: Turns

    def __init__(self, path: str | os.PathLike[str] | None, world: World, *, is_simulated: bool) -> None:
        self._world, self._is_simulated = world, is_simulated
        self._entries: list[Entry] = []
        self._intent: tuple[int, Moment] | None = None  # the job and the step that the robot may be in the middle of
        self._store: Store | None = None
        if path is not None:
            from wayword.session.storage.store import Store

            self._store = Store(path, world)

    def belief(self) -> World:
        return replace(self._store.belief(), rules=self._world.rules) if self._store else self._world

    def attach(self, turns: Turns) -> None:
        """Takes up what was stored. The robot has observed by now."""
        self._turns, store = turns, self._store
        if store is None:
            return
        dispatcher = turns.dispatcher
        dispatcher.run.rules += store.value("rules", [])
        dispatcher.spared, turns.effects.speaker = store.value("spared", []), store.value("speaker")
        dispatcher.jobs = store.jobs(REMEMBERED)
        dispatcher.next_id = 1 + max((job.id for job in dispatcher.jobs), default=0)
        turns.robot.is_stopped = store.value("is_stopped", False)
        intent = store.value("intent")
        for job in dispatcher.open:
            job.state = "paused" if job.state == "paused" else "waiting"
            if intent and intent[0] == job.id:
                self._resolve(job, intent[1])
            dispatcher.review(job)
        self.note(None, "start", None, f"{len(dispatcher.open)} open job(s)")

    def note(self, speaker: str | None, kind: str, job: Job | None, text: str) -> None:
        if self._store:
            self._entries.append((speaker, kind, job.id if job else None, text))

    def save(self) -> None:
        turns = self._turns
        dispatcher, jobs = turns.dispatcher, sorted(turns.dispatcher.touched, key=lambda job: job.id)
        if self._store:
            world = dispatcher.run.executor.world
            for job in jobs:
                if job.state != job.logged_state:
                    job.logged_state = job.state
                    self.note(job.task.speaker, f"job {job.state}", job, job.message or job.text)
            values = {
                "rules": turns.effects.rulebook.added,
                "verbs": world.verbs,
                "spared": dispatcher.spared,
                "speaker": turns.effects.speaker,
                "is_stopped": turns.robot.is_stopped,
                "intent": self._intent,
            }
            self._store.save(values, self._entries, jobs, world)
            self._entries = []
        dispatcher.touched.clear()

    def save_stop(self, speaker: str | None, words: str) -> None:
        """From any thread."""
        if self._store:
            self._store.save({"is_stopped": True}, [(speaker, "stop", None, words)])

    def save_intent(self, moment: Callable[[], Moment], job: Job | None) -> None:
        if self._store and job and not self._is_simulated:
            self._intent = job.id, moment()
            self.save()

    def clear_intent(self) -> None:
        self._intent = None

    def close(self) -> None:
        if self._store:
            self._store.close()

    def _resolve(self, job: Job, moment: Moment) -> None:
        """A step that was under way counts as taken if its effects are seen. If they cannot be, a person decides."""
        executor, progress = self._turns.dispatcher.run.executor, job.progress
        assert progress is not None
        seen = self._turns.robot.observe()
        if moment.changes and all((fact in executor.world.facts) == so for fact, so in moment.changes.items()):
            progress.moments.append(moment)
            progress.attempts.append(Attempt(moment.step, True))
        elif not moment.changes or not (isinstance(seen, Sight) or moment.changes.keys() & seen.keys()):
            job.state = "paused"
            job.message = f"I was cut off in the step {moment.step}, and cannot tell whether it was done."
