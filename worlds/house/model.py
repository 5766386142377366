"""The house world: rooms, passages, things and one robot, on the domain in domain.pddl."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from wayword.logic.facts import Facts
from wayword.logic.formulas import Fact, Formula
from wayword.worlds import invariants
from wayword.worlds.domain import Domain
from wayword.worlds.house import laws as house_sense
from wayword.worlds.pddl.parser import parse_domain
from wayword.worlds.profile import Profile
from wayword.worlds.world import Entity, World

TRAITS = ("portable", "surface", "container", "person", "washes", "heats", "cools", "cuts", "sliceable")
STATES = ("open", "locked", "switched_on", "clean", "hot", "cold", "sliced")
PROFILE = Profile(has_rooms=True, has_holders=True, has_hands=True, has_house_words=True, tidiness=house_sense.tidiness)

_SHOWN_AS = {
    "go_to_room": ("go", 1),
    "go_through_door": ("go", 1),
    "go_to_thing": ("go", 1),
    "pick": ("pick", 1),
    "put": ("put", 2),
    "put_on_floor": ("put", 2),
    "give": ("give", 2),
    "put_next_to": ("put_next_to", 2),
    "put_on_floor_next_to": ("put_next_to", 2),
}


@dataclass(frozen=True, slots=True)
class Thing:
    """A thing, or a door, which has no holder and always states `open`."""

    entity: Entity
    traits: tuple[str, ...] = ()
    holder: str | None = None  # None for what the robot holds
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


@dataclass(frozen=True, slots=True)
class HouseSpec:
    """A checked house, with every default filled in. No two of its rooms, things and doors share a name."""

    rooms: Mapping[str, Entity]
    passages: tuple[Passage, ...]
    doors: Mapping[str, Thing]
    things: Mapping[str, Thing]
    robot_in: str
    robot_at: str | None = None
    hands: int = 1
    rules: tuple[str, ...] = ()
    name: str = "house"


@dataclass(frozen=True, repr=False)
class House(World):
    loaded: HouseSpec = field(kw_only=True, compare=False)  # as it was built; `spec()` gives it as it is now
    profile: Profile = field(default=PROFILE, compare=False, kw_only=True)

    def preposition(self, thing: str, holder: str) -> str:
        if (loaded := self.loaded.things.get(thing)) and loaded.holder == holder:
            return loaded.preposition
        if ("person", holder) in self.facts:
            return "with"
        return "on" if ("surface", holder) in self.facts and ("container", holder) not in self.facts else "in"

    def spec(self) -> HouseSpec:
        def now(name: str, thing: Thing) -> Thing:
            holder = self.holder(name)
            stated = [state for state in STATES if state in thing.states or (state, name) in self.facts]
            return replace(
                thing,
                holder=holder,
                preposition=self.preposition(name, holder) if holder else "in",
                states={state: (state, name) in self.facts for state in stated},
                next_to=tuple(fact[2] for fact in self.facts.matching("next_to", 0, name)),
            )

        return replace(
            self.loaded,
            doors={name: now(name, door) for name, door in self.loaded.doors.items()},
            things={name: now(name, thing) for name, thing in self.loaded.things.items()},
            robot_in=self.facts.of("robot_in")[0][1],
            robot_at=next((fact[1] for fact in self.facts.of("robot_at")), None),
            rules=self.rules,
        )

    def clash(self, literals: Iterable[Formula]) -> bool:
        true, false = invariants.split(literals)
        return house_sense.clash(self, true, false) or house_sense.locks_in_its_key(self, true, false)

    def undoes(self, later: Formula, earlier: Formula) -> bool:
        is_clash = house_sense.clash(self, *invariants.split([later, earlier]))
        return is_clash or house_sense.displaces(self, later, earlier)


@cache
def house_domain() -> Domain:
    text = Path(__file__).with_name("domain.pddl").read_text(encoding="utf-8")
    return replace(parse_domain(text, "domain.pddl"), shown_as=_SHOWN_AS)


def build_house(spec: HouseSpec) -> House:
    fittings = {**spec.doors, **spec.things}
    entities = {**spec.rooms, **{name: thing.entity for name, thing in fittings.items()}}
    hands = min(spec.hands, sum("portable" in thing.traits or not thing.holder for thing in spec.things.values()))
    mark = "#"
    while any(f"{mark}{n}" in entities for n in range(hands + 1)):
        mark += "#"
    counts = [f"{mark}{n}" for n in range(hands + 1)]
    objects: dict[str, str] = {}
    for names, kind in (spec.rooms, "room"), (spec.doors, "door"), (spec.things, "thing"), (counts, "count"):
        objects.update(dict.fromkeys(names, kind))
    lengths: dict[Fact, float] = {}
    for passage in spec.passages:
        lengths["length", *passage.between] = lengths["length", *passage.between[::-1]] = passage.length
    facts = Facts([*_robot_facts(spec, counts), *_passage_facts(spec), *_thing_facts(fittings)])
    return House(house_domain(), objects, facts, lengths, entities, spec.rules, name=spec.name, loaded=spec)


def _robot_facts(spec: HouseSpec, counts: list[str]) -> Iterator[Fact]:
    held = [name for name, thing in spec.things.items() if thing.holder is None]
    yield "robot_in", spec.robot_in
    if spec.robot_at:
        yield "robot_at", spec.robot_at
    yield from (("holding", name) for name in held)
    yield "hands_free", counts[-1 - len(held)]
    yield from (("one_more", *pair) for pair in pairwise(counts))


def _passage_facts(spec: HouseSpec) -> Iterator[Fact]:
    for passage in spec.passages:
        for here, there in passage.between, passage.between[::-1]:
            yield "passage", here, there
            if passage.door is None:
                yield "doorless", here, there
            else:
                yield "doorway", passage.door, here, there
                yield "door_of", passage.door, here


def _thing_facts(things: Mapping[str, Thing]) -> Iterator[Fact]:
    for name, thing in things.items():
        for trait in thing.traits:
            yield trait, name
        for state, value in thing.states.items():
            if value:
                yield state, name
        if "open" in thing.states:
            yield "openable", name
        if "switched_on" in thing.states:
            yield "switchable", name
        if thing.key is not None:
            yield "key_of", name, thing.key
        for other in thing.next_to:
            yield "next_to", name, other
            yield "next_to", other, name
        if (holder := thing.holder) is not None:
            yield "placed", name, holder
        while holder is not None:
            yield "in", name, holder
            holder = things[holder].holder if holder in things else None
