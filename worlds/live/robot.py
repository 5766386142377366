"""All that a robot must offer to be run: observe and act."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol, TypeAlias

from wayword.logic.formulas import TRUE, Fact, Formula, Step
from wayword.worlds.house.model import Passage, Thing
from wayword.worlds.world import Entity


@dataclass(frozen=True, slots=True)
class Sight:
    """What a robot in a house sees now. What it leaves out is believed to be as it was."""

    room: str
    at: str | None = None
    things: Mapping[str, Thing] = field(default_factory=dict)  # each with its holder in sight too; and all it holds
    looked_in: tuple[str, ...] = ()  # the rooms and things of which `things` lists all that is directly in or on them
    doors: Mapping[str, Thing] = field(default_factory=dict)
    passages: tuple[Passage, ...] = ()
    rooms: Mapping[str, Entity] = field(default_factory=dict)  # a room that is only named has its name as its type
    hands: int | None = None
    limits: Formula = TRUE  # prohibitions that stand for what this robot cannot do, though the house domain can
    battery: float | None = None  # in percent; if not given, it is reckoned from the world's `drain`


Observation: TypeAlias = Sight | Mapping[Fact, bool]  # in a PDDL world: the facts seen to be true or false


class Failure(StrEnum):
    """Why a step did not work. `act` may return one of these, or its text."""

    BLOCKED = "blocked"  # not tried again: another way is sought
    REFUSED = "refused"  # someone said no: the job ends, and nothing is tried in its place
    MISSING = "missing"  # the step's thing is not there, and is looked for
    TRY_LATER = "try later"  # the job is set aside for a while


def outcome_of(answer: object) -> tuple[bool, Failure | None]:
    """Whether the step worked and, if the robot said so, why not. A text is never taken for success."""
    if isinstance(answer, str):
        return False, next((each for each in Failure if each == answer.lower().replace("_", " ")), None)
    return bool(answer), None


class Robot(Protocol):
    """It may also have `cancel()`, which is called from any thread to cut the present step short."""

    def observe(self) -> Observation: ...

    def act(self, step: Step) -> bool | str:
        """Try one step, and say whether it worked or, with a `Failure`, why not."""
