"""How far the robot and each thing can ever get in a house, while some prohibitions are kept.

A thing leaves its place only by being carried, and is carried only where the robot can go with it. That is plain to
see, but follows from the actions only by way of every nest of containers that the thing could be put in.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from wayword.logic.formulas import And, Atom, Compare, Does, Fact, Formula, Not
from wayword.worlds.house.numbers import LOAD, PAYLOAD

if TYPE_CHECKING:
    from wayword.worlds.house.model import House

_APPLIANCES = {"clean": "washes", "hot": "heats", "cold": "cools"}
_SLACK = 1e-6  # more than comparisons allow for rounding


class Confines:
    """For a house in which nobody is led or followed. Each answer errs, if at all, towards what is possible."""

    def __init__(self, house: House, kept: Iterable[Formula]) -> None:
        """`kept` is true of every state. What is not of a known form is passed over."""
        self._house, self._facts = house, house.facts
        self._given = {atom.predicate for skill in house.skills for atom, _ in skill.gives}
        self._denied: set[tuple[object, ...]] = set()  # facts and steps
        self._barred: dict[object, set[object]] = defaultdict(set)  # thing -> rooms that it is never carried in
        self._shut: dict[object, set[object]] = defaultdict(set)  # thing -> what is shut whenever it is carried
        self._payload: float | None = None
        for formula in kept:
            self._take_in(formula)
        self._start = self._facts.of("robot_in")[0][1]
        self._unlocked: set[str] = set()
        self._carried_in: dict[str, Collection[str]] = {}
        while True:
            self._exits = self._open_ways()
            self._rooms = self._spread(self._start, ())
            self._carried_in.clear()
            if not (doors := set(self._unlockable())):
                break
            self._unlocked |= doors

    def allows(self, fact: Fact, value: bool) -> bool:
        """False only if the fact never has that value."""
        predicate, *args = fact
        if (fact in self._facts) == value or predicate in self._given:
            return True
        if predicate in ("in", "placed"):
            return self._reaches(*args) if value else bool(self._carrying(args[0]))
        if not value:
            return True
        if predicate == "robot_in":
            return args[0] in self._rooms
        if predicate in ("holding", "carried"):
            return bool(self._carrying(args[0]))
        if predicate == "next_to":
            return self._reaches(*args) or self._reaches(*args[::-1])
        if predicate in _APPLIANCES:
            return any(self._meets(args[0], tool) for _, tool in self._facts.of(_APPLIANCES[predicate]))
        if predicate == "sliced":
            return any(self._meets(knife, args[0]) for _, knife in self._facts.of("cuts"))
        return True

    def _take_in(self, formula: Formula) -> None:
        match formula:
            case Not(Atom(name, args)):
                self._denied.add((name, *args))
            case Not(Does(action, args)):
                self._denied.add(("does", action, *args))
            case Not(And((Atom("carried", (thing,)), Atom("robot_in", (room,))))):
                self._barred[thing].add(room)
            case Not(And((Atom("carried", (thing,)), Atom("open", (str(box),))))) if ("openable", box) in self._facts:
                self._shut[thing].add(box)
            case Compare(left, "<=", right) if (left, right) == (LOAD, PAYLOAD):
                self._payload = self._house.number((PAYLOAD.name,))

    def _reaches(self, thing: str, other: str) -> bool:
        return thing != other and self._meets(thing, other)

    def _meets(self, thing: str, other: str) -> bool:
        """Whether the thing can be carried in a room in which the other is, or which it is."""
        rooms, outermost = self._carrying(thing), [other, *self._house.holders(other)][-1]
        return outermost in rooms or any(room in rooms for room in self._carrying(other))

    def _carrying(self, thing: str) -> Collection[str]:
        """The rooms in which the robot may be with the thing."""
        if thing not in self._carried_in:
            *links, outermost = [thing, *self._house.holders(thing)]
            barred = self._barred.get(thing, ())
            rooms: Collection[str] = ()
            if ("holding", outermost) in self._facts:
                rooms = self._spread(self._start, barred)
            elif self._house.objects.get(outermost) != "room":  # as a badge that is worn, it may be anywhere
                rooms = self._rooms
            elif outermost in self._rooms and outermost not in barred and self._may_lift(thing, links):
                rooms = self._spread(outermost, barred)
            self._carried_in[thing] = rooms
        return self._carried_in[thing]

    def _may_lift(self, thing: str, links: list[str]) -> bool:
        """Itself, or with one of its holders."""
        weight = self._house.number(("weight", thing)) or 0
        if ("carried", thing) in self._denied or (self._payload is not None and weight > self._payload + _SLACK):
            return False
        sealed = [depth for depth, link in enumerate(links) if link in self._shut.get(thing, ())]
        return any(
            ("portable", link) in self._facts and self._denied.isdisjoint([("holding", link), ("does", "pick", link)])
            for link in links[max(sealed, default=0) :]  # to take it out, the box would have to be open
        )

    def _spread(self, start: str, barred: Collection[object]) -> Collection[str]:
        reached, pending = {start}, [start]
        for room in pending:
            for other in self._exits.get(room, ()):
                if other not in reached and other not in barred:
                    reached.add(other)
                    pending.append(other)
        return reached

    def _open_ways(self) -> dict[str, list[str]]:
        facts, exits = self._facts, defaultdict(list)
        doorways = [fact for name in ("doorway", "sprung_doorway") for fact in facts.of(name) if self._opens(fact[1])]
        for *_, source, target in [*facts.of("doorless"), *facts.of("lift_link"), *doorways]:
            if ("robot_in", target) not in self._denied:
                exits[source].append(target)
        return exits

    def _opens(self, door: str) -> bool:
        states = [("open", door), *[("held_open", door)] * (("self_closing", door) in self._facts)]
        if any(state in self._facts for state in states) or not self._given.isdisjoint(("open", "locked")):
            return True
        if self._denied.issuperset(states) or ("does", "open", door) in self._denied:
            return False
        return ("locked", door) not in self._facts or door in self._unlocked

    def _unlockable(self) -> Iterator[str]:
        for _, door, key in self._facts.of("key_of"):
            if ("locked", door) in self._facts and door not in self._unlocked:
                sides = [room for _, _, room in self._facts.matching("door_of", 0, door)]
                if ("wears", key) in self._facts or any(room in self._carrying(key) for room in sides):
                    yield door
