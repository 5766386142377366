"""What is believed of a world that is only partly seen."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from wayword.logic.errors import InputError
from wayword.logic.facts import Facts
from wayword.logic.formulas import TRUE, Atom, Exists, Fact, Formula, Var, all_of, any_of
from wayword.logic.readings import CLOCK_KEY
from wayword.worlds.house.model import House, HouseSpec, Passage, Thing, build_house
from wayword.worlds.live.robot import Observation, Sight
from wayword.worlds.world import Entity, World

_BATTERY = ("battery",)
_HOLDER_TRAITS = ("surface", "container", "person")
_CLOCK_SLACK = 5  # seconds; each correction of the clock has the plan checked again


def first_belief(known: World | None, seen: Observation) -> Belief:
    if isinstance(seen, Sight) and (known is None or isinstance(known, House)):
        nothing = HouseSpec({seen.room: Entity(seen.room)}, (), {}, {}, seen.room)
        belief: Belief = HouseBelief(known or build_house(nothing))
    elif known is not None:
        belief = Belief(known)
    else:
        raise InputError("a robot that reports facts needs a world to start from")
    belief.see(seen)
    belief.restart()
    return belief


def differences(before: World, now: World) -> dict[Fact, bool]:
    """The facts that differ, each with its value now."""
    if before.facts is now.facts:
        return {}
    true = set(now.facts)
    return {fact: fact in true for fact in sorted(true.symmetric_difference(before.facts))}


class Belief:
    """Of a world whose objects are all known."""

    def __init__(self, world: World) -> None:
        self.world = replace(world.at_present(), clock_is_set=True)
        self._dawn = time.monotonic() - self.world.clock  # when the world's clock stood at 0
        self.start = self.world  # as it was when the job began, with what has been found since as it was first seen
        self.limits: Formula = TRUE

    def restart(self) -> None:
        self.start = self.world

    def rewind(self, start: World) -> None:
        """Take up a job that began earlier."""
        self.start = replace(start, verbs=self.world.verbs)

    @property
    def numbers(self) -> dict[Fact, float]:
        return {**self.world.numbers, CLOCK_KEY: self.world.clock}

    def expect(self, changes: Mapping[Fact, bool], numbers: Mapping[Fact, float] | None = None) -> None:
        self.world = self.world.updated(changes) if changes else self.world
        if numbers:
            values = {**self.numbers, **numbers}
            clock = values.pop(CLOCK_KEY)
            self.world = replace(self.world, numbers=values, clock=clock)

    def hear(self, news: Callable[[World], World]) -> dict[Fact, bool]:
        """Take in what someone else knows. Returns the beliefs that it overturns."""
        before, self.world = self.world, news(self.world)
        return differences(before, self.world)

    def lose(self, thing: str) -> dict[Fact, bool]:
        """It is not where it was believed to be. Returns the beliefs that this overturns."""
        return {}

    def _keep_time(self) -> None:
        """The clock is reckoned from the steps' durations, but never falls behind the real time that has passed."""
        if (clock := float(int(time.monotonic() - self._dawn))) > self.world.clock + _CLOCK_SLACK:
            self.world = replace(self.world, clock=clock)

    def see(self, seen: Observation) -> dict[Fact, bool]:
        """Take in an observation. Returns the beliefs that it overturns."""
        self._keep_time()
        if not isinstance(seen, Mapping):
            raise InputError(
                f"observe() gave a {type(seen).__name__}; it must give a mapping of facts or, in a house, a Sight"
            )
        surprises = {fact: value for fact, value in seen.items() if (fact in self.world.facts) != value}
        for predicate, *args in surprises:
            parameters = self.world.domain.predicates.get(predicate)
            if parameters is None or len(parameters) != len(args) or not all(arg in self.world.objects for arg in args):
                raise InputError(f"the robot reports {predicate}({', '.join(args)}), which is no fact of this world")
        self.expect(surprises)
        if any(fact[0] in self.world.domain.static for fact in surprises):
            self.world = replace(self.world, facts=Facts(self.world.facts), shared={})
        return surprises

    def leads(self, *, again: bool) -> list[Formula]:
        """Goals that would show an unknown place or, `again`, one where beliefs may be stale. Best first."""
        return []

    def places_of(self, name: str) -> list[str]:
        """The object and all that it is believed to be in."""
        return [name]

    @property
    def lost(self) -> frozenset[str]:
        """The things that were not where they were believed to be, and have not been seen since."""
        return frozenset()

    def without_lost(self) -> World:
        return self.world


class HouseBelief(Belief):
    """A lost thing stays in the world, so that goals can name it, but is nowhere."""

    world: House
    start: House

    def __init__(self, house: House) -> None:
        super().__init__(house)
        self._lost: frozenset[str] = frozenset()
        self._looked_in: set[str] = set()  # since a thing was last lost
        self._known_places = {fact[2] for fact in house.facts.of("placed")}
        self._keys = {name: thing.key for name, thing in _fittings(house.loaded) if thing.key}

    @property
    def lost(self) -> frozenset[str]:
        return self._lost

    def without_lost(self) -> House:
        if not self._lost:
            return self.world
        spec, house = self.world.spec(), self.world
        kept = {
            name: thing for name, thing in spec.things.items() if self._lost.isdisjoint([name, *house.holders(name)])
        }
        return self._build(replace(spec, things=kept))

    def restart(self) -> None:
        self.start = self.world = self.without_lost()
        self._lost = frozenset()

    def rewind(self, start: World) -> None:
        super().rewind(start)
        if not self.world.objects.keys() <= start.objects.keys():
            self._add_to_start(self.world.spec())

    def hear(self, news: Callable[[World], World]) -> dict[Fact, bool]:
        lost = self._lost
        changes = super().hear(news)
        self._lost = frozenset(name for name in lost if self.world.holder(name) is None)
        return changes

    def lose(self, thing: str) -> dict[Fact, bool]:
        house = self.world
        if ("portable", thing) not in house.facts and not house.is_person(thing):
            return {}
        outside, inside = house.holders(thing), [thing, *(fact[1] for fact in house.facts.matching("in", 1, thing))]
        gone = [("placed", thing, *outside[:1]), *(("in", name, holder) for name in inside for holder in outside)]
        changes = dict.fromkeys([fact for fact in [*gone, ("robot_at", thing)] if fact in house.facts], False)
        if outside:
            self._lost |= {thing}
            self._looked_in = {outside[0]}
            self.expect(changes)
        return changes if outside else {}

    def see(self, seen: Observation) -> dict[Fact, bool]:
        if not isinstance(seen, Sight):
            return super().see(seen)
        self._keep_time()
        if seen.battery is not None and _BATTERY in self.world.numbers:
            self.expect({}, {_BATTERY: seen.battery})
        before, surprises, self.limits = self.world, {}, seen.limits
        missing = {fact[1] for place in seen.looked_in for fact in before.facts.matching("placed", 1, place)}
        missing = missing.union(fact[1] for fact in before.facts.of("holding")).difference(seen.things)
        if missing:
            self._looked_in.clear()
        if missing or not self._agrees(seen):
            self._take_in(seen, missing)
            believed, now = set(before.facts), set(self.world.facts)
            believed.update(self._first_seen(before))
            surprises = {fact: fact in now for fact in sorted(believed ^ now)}
            if before.objects == self.world.objects and before.domain.static.isdisjoint(f[0] for f in surprises):
                self.world = replace(before.updated(surprises), loaded=self.world.loaded)  # keeps what was prepared
        self._looked_in.update(seen.looked_in, [seen.room])
        if seen.at:  # whatever the robot says, there is no better view to be had of what is open and in reach
            near = [seen.at, *(fact[1] for fact in self.world.facts.matching("in", 1, seen.at))]
            self._looked_in.update(name for name in near if self.world.holds(self._lead(name)))
        self._known_places |= self._looked_in
        return surprises

    def leads(self, *, again: bool) -> list[Formula]:
        house, place = self.world, Var("place")
        unseen = [name for name in house.entities if name not in (self._looked_in if again else self._known_places)]
        rooms = tuple(name for name in unseen if house.objects[name] == "room")
        holders = [name for name in unseen if any((trait, name) in house.facts for trait in _HOLDER_TRAITS)]
        leads = {name: lead for name in holders if not house.holds(lead := self._lead(name))}
        (_, room), *_ = house.facts.of("robot_in")
        here = [lead for name, lead in leads.items() if ("in", name, room) in house.facts]
        entered = [Exists(place, rooms, Atom("robot_in", (place,)))] if rooms else []
        return [any_of(group) for group in (here, [*entered, *leads.values()]) if group]

    def places_of(self, name: str) -> list[str]:
        return [name, *self.world.holders(name)]

    def _first_seen(self, before: House) -> Iterator[Fact]:
        """What the start now says of the objects that have only just been found."""
        if before.objects.keys() != self.start.objects.keys():
            yield from (fact for fact in self.start.facts if any(name not in before.objects for name in fact[1:]))

    def _lead(self, holder: str) -> Formula:
        opened = [Atom("open", (holder,))] if ("openable", holder) in self.world.facts else []
        return all_of([Atom("in_reach", (holder,)), *opened])

    def _agrees(self, seen: Sight) -> bool:
        house, facts = self.world, self.world.facts
        return (
            ("robot_in", seen.room) in facts
            and [fact[1] for fact in facts.of("robot_at")] == ([seen.at] if seen.at else [])
            and seen.hands in (None, house.loaded.hands)
            and all(room in house.objects for room in seen.rooms)
            and all(_way_through(passage) in facts for passage in seen.passages)
            and all(
                name in house.objects
                and name not in self._lost
                and thing.holder == house.holder(name)
                and thing.key in (None, self._keys.get(name))
                and all(thing.states.get(state, False) == ((state, name) in facts) for state in house.loaded.states)
                and set(thing.next_to) == {fact[2] for fact in facts.matching("next_to", 0, name)}
                for name, thing in _fittings(seen)
            )
        )

    def _take_in(self, seen: Sight, missing: set[str]) -> None:
        spec, first = self.world.spec(), self.start.spec()
        named = [seen.room, *(room for passage in seen.passages for room in passage.between)]
        rooms = {
            **spec.rooms,
            **{r: seen.rooms.get(r, Entity(r)) for r in [*named, *seen.rooms] if r not in spec.rooms},
        }
        passages = tuple({frozenset(each.between): each for each in [*spec.passages, *seen.passages]}.values())
        _check(seen, rooms, spec)
        self._keys |= {name: thing.key for name, thing in _fittings(seen) if thing.key}
        self._lost = (self._lost | missing).difference(seen.things)
        doors, things = {**spec.doors, **seen.doors}, {**spec.things, **seen.things}
        hands = seen.hands or spec.hands
        for name, thing in spec.things.items():
            if name in self._lost:
                things[name] = replace(thing, holder=seen.room, next_to=())
            elif name not in seen.things:
                beside = tuple(other for other in thing.next_to if other not in seen.things and other not in missing)
                things[name] = replace(thing, next_to=beside)
        now = replace(spec, rooms=rooms, passages=passages, doors=doors, things=things, hands=hands)
        house = self._build(replace(now, robot_in=seen.room, robot_at=seen.at))
        inside = [fact[1] for name in self._lost for fact in house.facts.matching("in", 1, name)]
        nowhere = [("in", name, seen.room) for name in [*self._lost, *inside]]
        self.world = house.updated(dict.fromkeys([*nowhere, *(("placed", x, seen.room) for x in self._lost)], False))
        if house.objects.keys() != self.start.objects.keys() or len(passages) > len(first.passages):
            self._add_to_start(now)

    def _add_to_start(self, now: HouseSpec) -> None:
        """What has been found since is taken to have been there all along."""
        first, start = self.start.spec(), self.start
        found = {name: thing for name, thing in now.things.items() if name not in first.things}
        doors, things = {**now.doors, **first.doors}, {**first.things, **found}
        then = replace(first, rooms=now.rooms, passages=now.passages, doors=doors, things=things, hands=now.hands)
        self.start = replace(self._build(then), clock=start.clock)

    def _build(self, spec: HouseSpec) -> House:
        def keyed(things: Mapping[str, Thing]) -> dict[str, Thing]:
            """A lock has a key only once that key has been seen."""
            keys = {name: key for name in things if (key := self._keys.get(name)) in spec.things}
            return {name: replace(thing, key=keys.get(name)) for name, thing in things.items()}

        return self.world.rebuilt(replace(spec, doors=keyed(spec.doors), things=keyed(spec.things)))


def _way_through(passage: Passage) -> Fact:
    return ("doorway", passage.door, *passage.between) if passage.door else ("doorless", *passage.between)


def _fittings(source: Sight | HouseSpec) -> Iterator[tuple[str, Thing]]:
    yield from source.doors.items()
    yield from source.things.items()


def _check(seen: Sight, rooms: Mapping[str, Entity], known: HouseSpec) -> None:
    for name, thing in seen.things.items():
        holders = [name]
        while (holder := seen.things[holders[-1]].holder) in seen.things and holder not in holders:
            holders.append(str(holder))
        if holder is not None and holder not in rooms:
            cause = "is inside it" if holder in holders else "it does not report"
            raise InputError(f"the robot reports {name!r} in {holder!r}, which {cause}")
        if unseen := set(thing.next_to).difference(seen.things):
            raise InputError(f"the robot reports {name!r} next to {min(unseen)!r}, which it does not report")
    for passage in seen.passages:
        if passage.door and passage.door not in seen.doors and passage.door not in known.doors:
            raise InputError(f"the robot reports a passage through {passage.door!r}, but not that door")
    if seen.at and seen.at not in seen.things and seen.at not in known.things:
        raise InputError(f"the robot reports that it is at {seen.at!r}, which it does not report")
    hands = seen.hands or known.hands
    if (held := sum(thing.holder is None for thing in seen.things.values())) > hands:
        raise InputError(f"the robot reports {held} things with no holder, but can hold only {hands}")
