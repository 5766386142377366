"""What has happened since a goal was begun, and how it ended."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from wayword.logic.formulas import TRUE, Fact, Formula, Step
from wayword.logic.truth import Trace
from wayword.worlds.live.robot import Failure
from wayword.worlds.world import World

OUTSIDE = Step("")  # stands in the history for a change that was not this goal's doing


@dataclass(frozen=True, slots=True)
class Aim:
    """A goal, as far as it can be told from what has been seen."""

    goal: Formula
    complete: bool = True  # if not, the goal lacks something yet to be found, and only its prohibitions count
    survey: bool = False  # it speaks of all things of a kind, so every place must be seen first
    preferred: Formula = TRUE  # to be met as well, if it can be
    any_will_do: bool = False  # it asks for "a" thing, so one not yet seen might serve


Goal: TypeAlias = Formula | Callable[[World], Aim]  # the function is asked again whenever new things are seen


class Moment(NamedTuple):
    step: Step
    changes: Mapping[Fact, bool]
    numbers: Mapping[Fact, float] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Attempt:
    step: Step
    worked: bool
    probes: Fact | None = None  # the fact that the step was taken to check
    failure: Failure | None = None  # why it did not work, if the robot said


@dataclass(frozen=True, slots=True)
class Progress:
    """Enough to take a goal up again after other work."""

    start: World
    moments: list[Moment] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)

    def trace(self) -> Trace:
        trace = Trace(self.start)
        for moment in self.moments:
            trace.extend(*moment)
        return trace


@dataclass(frozen=True, slots=True)
class Done:
    """The goal is met, as far as the robot has seen."""

    unchecked: tuple[Fact, ...] = ()  # facts that it rests on, which cannot be seen and could not be probed


@dataclass(frozen=True, slots=True)
class Stuck:
    """No proof that the goal is impossible, but nothing is left to try. With no cause, the aim is incomplete."""

    failing: tuple[Attempt, ...] = ()  # the last attempt at each step that was given up
    lost: tuple[str, ...] = ()  # the things that have gone, and are in no place that could be searched
    out_of_steps: bool = False
