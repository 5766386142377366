"""All that a robot must offer to be run: observe and act."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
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


Observation: TypeAlias = Sight | Mapping[Fact, bool]  # in a PDDL world: the facts seen to be true or false


class Robot(Protocol):
    def observe(self) -> Observation: ...

    def act(self, step: Step) -> bool:
        """Try one step, and say whether it worked."""
