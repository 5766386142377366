"""The house world: rooms, passages, things and one robot, on the domain in domain.pddl."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Self, cast

from wayword.logic.errors import InputError, suggestion
from wayword.logic.facts import Facts
from wayword.logic.formulas import DAY, TRUE, Fact, Formula, Step
from wayword.worlds import invariants
from wayword.worlds.domain import Domain
from wayword.worlds.house import laws, requests
from wayword.worlds.house.actions import FEATURES, features_of, house_domain
from wayword.worlds.house.facts import house_facts, house_numbers
from wayword.worlds.house.numbers import FULL
from wayword.worlds.house.spec import OUT_OF_ORDER, STATES, TRAITS, HouseSpec, Lift, Passage, Skill, Thing
from wayword.worlds.profile import Profile
from wayword.worlds.world import World, refusal

__all__ = ["STATES", "TRAITS", "House", "HouseSpec", "Passage", "Thing", "build_house", "house_domain"]

PROFILE = Profile(has_rooms=True, has_holders=True, has_hands=True, has_house_words=True, tidiness=laws.tidiness)


@dataclass(frozen=True, repr=False)
class House(World):
    loaded: HouseSpec = field(kw_only=True, compare=False)  # as it was built; `spec()` gives it as it is now
    profile: Profile = field(default=PROFILE, compare=False, kw_only=True)
    features: frozenset[str] = field(default=frozenset(), compare=False, kw_only=True)  # of the house itself
    acts: frozenset[str] = field(default=frozenset(), compare=False, kw_only=True)  # features taken in for a goal

    def __eq__(self, other: object) -> bool:
        """What was taken in for a goal is no part of a house's state."""
        return isinstance(other, House) and World.__eq__(self.for_goal(TRUE), other.for_goal(TRUE))

    @property
    def skills(self) -> tuple[Skill, ...]:
        return self.loaded.skills

    @property
    def whole_domain(self) -> Domain:
        return house_domain(self.features.union(FEATURES), self.skills)

    def for_goal(self, goal: Formula) -> Self:
        acts, changes = requests.requested(self, goal)
        if acts == self.acts and not changes:
            return self
        domain = house_domain(self.features | acts, self.skills)
        return replace(self, domain=domain, facts=self.facts.changed(changes), acts=acts)

    def spelt_out(self, goal: Formula) -> Formula:
        return requests.spelt_out(self, goal) if "lead" in self.acts or "sprung doors" in self.features else goal

    def holder(self, thing: str) -> str | None:
        for fact in self.facts.matching("placed", 0, thing):
            return fact[2]
        return self.facts.of("robot_in")[0][1] if self.acts and ("leading", thing) in self.facts else None

    def preposition(self, thing: str, holder: str) -> str:
        if (loaded := self.loaded.things.get(thing)) and loaded.holder == holder:
            return loaded.preposition
        if ("person", holder) in self.facts:
            return "with"
        return "on" if ("surface", holder) in self.facts and ("container", holder) not in self.facts else "in"

    def pose(self, step: Step) -> dict[str, float] | None:
        if step.action not in ("go", "ride", "follow") or not step.args:
            return None
        target = step.args[-1]
        attributes = self.entities[target].attributes if target in self.entities else {}
        stated = [value for key in ("pose", "position") if isinstance(value := attributes.get(key), tuple)]
        if not stated or (step.action == "follow" and len(step.args) < 2):
            return None
        if target in self.loaded.things and self.holder(target) != self.loaded.things[target].holder:
            return None  # it has been moved from where the file puts it
        names = ("x", "y", "yaw") if stated[0] is attributes.get("pose") else ("x", "y")
        floor = self.entities[[target, *self.holders(target)][-1]].attributes.get("floor")
        return dict(zip(names, stated[0], strict=False)) | ({"floor": floor} if isinstance(floor, int | float) else {})

    def spec(self) -> HouseSpec:
        loaded, facts = self.loaded, self.facts
        states = (*loaded.states, OUT_OF_ORDER)

        def stated(name: str, before: Collection[str]) -> dict[str, bool]:
            return {state: (state, name) in facts for state in states if state in before or (state, name) in facts}

        def now(name: str, thing: Thing) -> Thing:
            holder = self.holder(name)
            preposition = self.preposition(name, holder) if holder else "in"
            next_to = tuple(fact[2] for fact in facts.matching("next_to", 0, name))
            return Thing(
                thing.entity, thing.traits, holder, preposition, stated(name, thing.states), thing.key, next_to
            )

        def only(predicate: str) -> str | None:
            return next((fact[1] for fact in facts.of(predicate)), None)

        rooms = {name: stated(name, loaded.room_states.get(name, ())) for name in loaded.rooms}
        return replace(
            loaded,
            doors={name: now(name, door) for name, door in loaded.doors.items()},
            things={name: now(name, thing) for name, thing in loaded.things.items()},
            room_states={name: room for name, room in rooms.items() if room},
            robot_in=facts.of("robot_in")[0][1],
            robot_at=only("robot_at"),
            leading=only("leading"),
            ajar=only("held_open"),
            called=only("lift_waiting"),
            battery=self.numbers.get(("battery",)),
            now=self.clock % DAY if self.clock_is_set else None,
            speaker=self.profile.speaker,
            rules=self.rules,
        )

    def changed(self, changes: Mapping[Fact, bool | float]) -> Self:
        house = super().changed(changes)
        if ("battery",) in changes and not 0 <= house.numbers["battery",] <= FULL:
            raise refusal(("battery",), "it is a percentage, from 0 to 100")
        return house

    def _with_facts(self, changes: Mapping[Fact, bool]) -> Self:
        from wayword.worlds.house.changes import changed

        return cast(Self, changed(self, changes))

    def moved(self, thing: str, holder: str) -> Self:
        """Someone has put the thing, with its contents, in a room, or in, on or with another thing."""
        return self.changed({("placed", thing, holder): True})

    def with_attribute(self, name: str, key: str, value: object) -> House:
        """As if the file gave a room or a thing that key; None takes the key away. This builds the house anew."""
        from wayword.worlds.formats.faults import Fault
        from wayword.worlds.formats.writing import world_data
        from wayword.worlds.house.schema import read_house

        data = world_data(self)
        sections = [data["rooms"], data["things"], data.get("lifts", {})]
        sections.append({passage["door"]: passage for passage in data["passages"] if "door" in passage})
        details = next((section[name] for section in sections if name in section), None)
        if details is None:
            raise InputError(f"there is nothing called {name!r}{suggestion(str(name), self.entities)}")
        details[key] = value
        try:
            return self.rebuilt(read_house(data, self.name))
        except Fault as fault:
            raise InputError(str(fault)) from None

    def rebuilt(self, spec: HouseSpec) -> House:
        """The house of that spec, with the words, the speaker and the clock of this one."""
        return replace(
            build_house(spec),
            lexicon_source=self.lexicon_source,
            parser_source=self.parser_source,
            verbs=self.verbs,
            profile=self.profile,
            clock=self.clock,
            clock_is_set=self.clock_is_set,
        )

    def clash(self, literals: Iterable[Formula]) -> bool:
        true, false = invariants.split(literals)
        return laws.clash(self, true, false) or laws.locks_in_its_key(self, true, false)

    def confined(self, kept: Iterable[Formula]) -> Callable[[Fact, bool], bool] | None:
        from wayword.worlds.house.confines import Confines

        return None if self.acts & laws.MOVING_PEOPLE else Confines(self, kept).allows

    def undoes(self, later: Formula, earlier: Formula) -> bool:
        return laws.clash(self, *invariants.split([later, earlier])) or laws.displaces(self, later, earlier)


def build_house(spec: HouseSpec) -> House:
    fittings: dict[str, Thing | Lift] = {**spec.doors, **spec.lifts, **spec.things}
    entities = {**spec.rooms, **{name: fitting.entity for name, fitting in fittings.items()}}
    movable = (thing for thing in spec.things.values() if "portable" in thing.traits or not thing.holder)
    hands = sum(1 for _ in islice(movable, min(spec.hands, len(spec.things))))
    mark = "#"
    while any(f"{mark}{n}" in entities for n in range(hands + 1)):
        mark += "#"
    counts = [f"{mark}{n}" for n in range(hands + 1)]
    objects: dict[str, str] = {}
    kinds: Mapping[str, Iterable[str]] = {
        "room": spec.rooms, "door": spec.doors, "fitting": spec.lifts, "thing": spec.things, "count": counts,
    }  # fmt: skip
    for kind, names in kinds.items():
        objects.update(dict.fromkeys(names, kind))
    features, acts = features_of(spec), frozenset(["lead"] if spec.leading else [])
    numbers: dict[Fact, float] = {} if spec.battery is None else {("battery",): spec.battery}
    return House(
        house_domain(features | acts, spec.skills),
        objects,
        Facts(house_facts(spec, counts)),
        house_numbers(spec),
        entities,
        spec.rules,
        name=spec.name,
        profile=PROFILE if spec.speaker == PROFILE.speaker else replace(PROFILE, speaker=spec.speaker),
        numbers=numbers,
        clock=spec.now or 0.0,
        clock_is_set=spec.now is not None,
        loaded=spec,
        features=features,
        acts=acts,
    )
