"""What the robot answers to a turn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from wayword.logic.formulas import Step
from wayword.results import Option
from wayword.session.jobs import Job, JobStatus

Status = Literal["done", "running", "paused", "told", "question", "impossible", "not_understood", "timeout", "stuck"]


@dataclass(frozen=True, slots=True)
class Reply:
    """`steps` are those that the robot took in this turn. "told" answers a question or confirms a rule."""

    status: Status
    message: str
    steps: tuple[Step, ...] = ()
    step_texts: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    changes: tuple[str, ...] = ()
    reading: str = ""  # what the turn was taken to mean
    jobs: tuple[JobStatus, ...] = ()  # those that are open, and the latest that have ended
    value: bool | float | list[str] | None = None  # the answer to a question about the world

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "message": self.message,
            "reading": self.reading,
            "steps": [{"action": step.action, "args": list(step.args)} for step in self.steps],
            "options": [{"id": option.id, "text": option.text} for option in self.options],
            "changes": list(self.changes),
            "jobs": [job.to_json() for job in self.jobs],
            **({} if self.value is None else {"value": self.value}),
        }


GO_ON = Reply("running", "")  # the turn is taken, and the robot is to work
REWORD = Reply("told", "Then please put it another way.")


@dataclass(frozen=True, slots=True)
class Choice:
    """A question to the speaker. `take` gives what follows from an answer, or None if the text is no answer to it."""

    message: str
    options: tuple[Option, ...]
    take: Callable[[str], Job | Reply | Choice | None]
    about: tuple[Job, ...] = ()  # the jobs that the answer may change, which wait for it
    order: str = ""  # in words, if the question is whether to take it
