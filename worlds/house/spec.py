"""A house as checked, plain data: what a file states, with every default filled in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wayword.logic.formulas import Atom, Formula, Var
from wayword.worlds.world import Entity

TRAITS = ("portable", "surface", "container", "person", "washes", "heats", "cools", "cuts", "sliceable", "charges")
STATES = ("open", "locked", "switched_on", "clean", "hot", "cold", "sliced")
OUT_OF_ORDER = "out_of_order"  # stated like a state, but no step changes it
SKILL_VARIABLES = (Var("x"), Var("y"))


@dataclass(frozen=True, slots=True)
class Thing:
    """A thing, or a door, which has no holder and always states `open`."""

    entity: Entity
    traits: tuple[str, ...] = ()
    holder: str | None = None  # None for what the robot holds or wears
    preposition: str = "in"  # or "on", or "with"
    states: Mapping[str, bool] = field(default_factory=dict)  # those that are stated
    key: str | None = None
    next_to: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Passage:
    between: tuple[str, str]
    door: str | None = None
    length: float = 1
    attributes: Mapping[str, Any] = field(default_factory=dict)
    one_way: bool = False
    self_closing: bool = False  # of its door
    blocked: bool = False

    @property
    def directions(self) -> tuple[tuple[str, str], ...]:
        return (self.between,) if self.one_way else (self.between, self.between[::-1])


@dataclass(frozen=True, slots=True)
class Lift:
    entity: Entity
    stops: tuple[str, ...]  # the rooms that it opens onto
    call_seconds: float = 1
    floor_seconds: float = 1  # of a ride, for each floor
    out_of_order: bool = False


@dataclass(frozen=True, slots=True)
class Skill:
    """One of the robot's own actions. Its formulas are about ?x and ?y."""

    name: str
    kinds: tuple[tuple[str, ...], ...]  # for each argument, the types that it may have
    needs: Formula
    gives: tuple[tuple[Atom, bool], ...] = ()  # with none, the skill is an event
    seconds: float = 1
    aka: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[Var, ...]:
        return SKILL_VARIABLES[: len(self.kinds)]

    @property
    def guards(self) -> tuple[str, ...]:
        """For each argument, the static predicate that holds of the objects of its types."""
        return tuple(f"{self.name}_{key}" for key in ("of", "with")[: len(self.kinds)])


@dataclass(frozen=True, slots=True)
class HouseSpec:
    """No two of its rooms, things, doors and lifts share a name."""

    rooms: Mapping[str, Entity]
    passages: tuple[Passage, ...]
    doors: Mapping[str, Thing]
    things: Mapping[str, Thing]
    robot_in: str
    robot_at: str | None = None
    hands: int = 1
    rules: tuple[str, ...] = ()
    name: str = "house"
    skills: tuple[Skill, ...] = ()
    lifts: Mapping[str, Lift] = field(default_factory=dict)
    room_states: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)  # those that are stated
    wearing: tuple[str, ...] = ()
    leading: str | None = None
    ajar: str | None = None  # the self-closing door that the robot has just opened
    called: str | None = None  # the lift that waits for it
    payload: float | None = None  # kg
    battery: float | None = None  # percent
    drain: float = 0  # percent for each unit of length
    speed: float = 1
    now: float | None = None  # seconds after midnight; None where the machine's clock is used
    speaker: str = "me"

    @property
    def states(self) -> tuple[str, ...]:
        """The built-in states, then those that skills give."""
        given = (atom.predicate for skill in self.skills for atom, _ in skill.gives)
        return tuple(dict.fromkeys([*STATES, *given]))

    @property
    def held(self) -> list[str]:
        return [name for name, thing in self.things.items() if thing.holder is None and name not in self.wearing]
