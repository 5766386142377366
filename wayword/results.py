"""The answer to an instruction."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from wayword.grammar.generate.from_formulas import Wording
from wayword.grounding.exact import agreement
from wayword.grounding.outcomes import Talk
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, Step
from wayword.logic.instructions import Clause, Description
from wayword.logic.text import show
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World

Status = Literal["plan", "told", "question", "impossible", "not_understood", "timeout"]


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    text: str


YES_OR_NO = (Option("yes", "yes, do that"), Option("no", "no, that is not what I meant"))


@dataclass(frozen=True)
class Result:
    status: Status
    message: str
    start: World = field(repr=False)  # the world before the plan
    world: World = field(repr=False)  # and after it
    instruction: Clause | None = field(default=None, repr=False)
    formula: Formula | None = field(default=None, repr=False)  # what the words ask for
    rules: Formula | None = field(default=None, repr=False)  # what the world's standing rules add to that
    reading: str = ""
    steps: tuple[Step, ...] = ()
    actions: tuple[GroundAction, ...] = field(default=(), repr=False)  # the steps as the domain has them
    cost: float = 0
    starts: tuple[float, ...] = field(default=(), repr=False, compare=False)  # the clock at each step's start
    options: tuple[Option, ...] = ()
    value: bool | float | list[str] | None = None  # the answer that was `told`
    proposed: Result | None = field(default=None, repr=False)  # what "yes" gives, in a question that confirms
    changes: tuple[str, ...] = ()  # from `adapt`: how the instruction differs from its source
    seconds: float = field(default=0.0, compare=False)
    talk: Talk = field(default_factory=Talk, repr=False, compare=False)
    resume: Callable[[str], Result] | None = field(default=None, repr=False, compare=False)
    poses: Mapping[Step, dict[str, float]] = field(default_factory=dict, repr=False, hash=False)

    def pose(self, step: Step) -> dict[str, float] | None:
        """Where a step that travels should end, or where a trained reader has a `put` set its thing down."""
        return self.poses.get(step) or self.start.pose(step)

    @property
    def goal(self) -> str | None:
        """The logical form, as text that `plan_goal` reads back."""
        return None if self.formula is None else show(self.formula)

    @property
    def meanings(self) -> dict[Description, tuple[str, ...]]:
        """The objects that each role's description in `instruction` was taken to mean."""
        return {description: tuple(map(str, names)) for description, names in self.talk.meanings}

    def answer(self, answer: str) -> Result:
        """Answers a question with an option's id or in English ("the red one"), and goes on."""
        if self.resume is None:
            raise InputError(f"there is no question to answer: the status is {self.status!r}")
        return self.resume(answer)

    def step_texts(self) -> list[str]:
        wording = Wording(self.start, Namer(Scene(self.start)).short)
        return [wording.step(step) for step in self.steps]

    def _repr_html_(self) -> str:
        from wayword.pictures import Picture

        return Picture(self)._repr_html_()

    def steps_as_json(self) -> list[dict[str, Any]]:
        """Where time means something, each has the seconds to its `start`; and its `time` and `pose` if known."""
        listed: list[dict[str, Any]] = [{"action": step.action, "args": list(step.args)} for step in self.steps]
        spells = zip(self.steps, pairwise([*self.starts, self.world.clock]), strict=False)
        takes_time = any(step.action != "go" and not math.isclose(end - start, 1) for step, (start, end) in spells)
        is_timed = self.start.clock_is_set or takes_time  # a passage's length alone is only a cost
        for entry, start in zip(listed, self.starts if is_timed else (), strict=False):
            entry["start"] = round(start - self.starts[0], 3)
            if self.start.clock_is_set:
                entry["time"] = time.strftime("%H:%M:%S", time.gmtime(start))
        for entry, step in zip(listed, self.steps, strict=True):
            if pose := self.pose(step):
                entry["pose"] = pose
        return listed

    def to_json(self) -> dict[str, Any]:
        answer: dict[str, Any] = {"status": self.status, "message": self.message, "seconds": round(self.seconds, 6)}
        if self.status in ("plan", "impossible", "timeout"):
            answer["goal"] = self.goal
        if self.reading:
            answer["reading"] = self.reading
        if self.changes:
            answer["changes"] = list(self.changes)
        if self.status == "plan":
            answer["steps"] = self.steps_as_json()
            answer["cost"] = self.cost
        if self.status == "told":
            answer["value"] = self.value
        if self.proposed:
            answer["proposed"] = {"goal": None, "reading": self.proposed.reading, "steps": []} | self.proposed.to_json()
            del answer["proposed"]["seconds"]
        if self.status == "question":
            answer["options"] = [{"id": option.id, "text": option.text} for option in self.options]
        return answer


def to_confirm(result: Result) -> Result:
    """A doubtful reading is offered if it has a plan. That it has none proves nothing about what was meant."""
    world = result.start
    if result.status == "impossible":
        message = f"I am not sure what you mean. My best reading has no plan: {result.reading} {result.message}"
        return Result("not_understood", message, world, world)
    if result.status not in ("plan", "told"):
        return result
    return Result(
        "question",
        f"Is this what you mean? {result.reading}",
        world,
        world,
        result.instruction,
        options=YES_OR_NO,
        proposed=result,
        resume=partial(_confirmed, result),
    )


def _confirmed(proposed: Result, answer: str) -> Result:
    world = proposed.start
    agrees = agreement(answer, world)
    if agrees is None:
        raise InputError(f"the answer {answer!r} fits none of the options: yes, no")
    return proposed if agrees else Result("not_understood", "Then please put it another way.", world, world)
