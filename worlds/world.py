"""A world: a domain, its objects, and what is true of them now."""

from __future__ import annotations

import math
import os
import re
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from itertools import compress
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Definition, Total
from wayword.logic.errors import InputError, suggestion
from wayword.logic.facts import Facts
from wayword.logic.formulas import CLOCK, Atom, Fact, Formula, Step
from wayword.logic.truth import Trace, ground
from wayword.worlds import invariants
from wayword.worlds.domain import Domain, GroundAction
from wayword.worlds.profile import Profile

if TYPE_CHECKING:
    import networkx as nx

    from wayword.worlds.house.spec import Skill

_TIME_OF_DAY = re.compile(r"\s*([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?\s*")


def seconds_of_day(text: str) -> float | None:
    """Of "08:30" or "08:30:15"; None for any other text."""
    found = _TIME_OF_DAY.fullmatch(text)
    return None if found is None else int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3] or 0)


@dataclass(frozen=True, slots=True)
class Entity:
    """What language can say of an object, besides its facts."""

    type: str
    aka: tuple[str, ...] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, repr=False)
class World:
    domain: Domain
    objects: Mapping[str, str]  # name -> type in the domain
    facts: Facts
    functions: Mapping[Fact, float] | None = None  # the values that costs refer to; None where every step costs 1
    entities: Mapping[str, Entity] = field(default_factory=dict)
    rules: tuple[str, ...] = ()
    lexicon_source: str | None = None
    name: str = field(default="world", compare=False)
    parser_source: str | None = field(default=None, compare=False, kw_only=True)  # a learned parser's folder
    verbs: tuple[str, ...] = field(default=(), compare=False, kw_only=True)  # defined in English since it was loaded
    profile: Profile = field(default=Profile(), compare=False, kw_only=True)
    numbers: Mapping[Fact, float] = field(default_factory=dict, kw_only=True)  # the quantities that steps change
    clock: float = field(default=0.0, compare=False, kw_only=True)  # seconds since a midnight; it runs past the next
    clock_is_set: bool = field(default=False, compare=False, kw_only=True)  # otherwise `at_present` sets it
    # What is prepared once. The worlds that follow from this one share it, so it holds nothing that a step changes.
    shared: dict[Any, Any] = field(default_factory=dict, compare=False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {len(self.entities or self.objects)} objects>"

    def _repr_html_(self) -> str:
        """For notebooks. Pictures lie a layer above, so they are found by name when asked for."""
        return str(import_module("wayword.pictures").Picture(self)._repr_html_())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "shared": {}}

    @staticmethod
    def from_networkx(graph: nx.Graph[Any]) -> World:
        from wayword.worlds.formats.graphs import from_networkx

        return from_networkx(graph)

    @staticmethod
    def from_problem(problem: Any) -> World:
        """The world of a unified-planning `Problem`, whose goal is not read."""
        from wayword.worlds.pddl.unified_planning_problem import from_problem

        return from_problem(problem)

    @cached_property
    def graph(self) -> nx.Graph[Any]:
        from wayword.worlds.formats.graphs import to_networkx

        return to_networkx(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        from wayword.worlds.formats import save_world

        save_world(self, path)

    @property
    def definitions(self) -> Mapping[str, Definition]:
        return self.domain.derived

    @property
    def totals(self) -> Mapping[str, Total]:
        return self.domain.totals

    @property
    def skills(self) -> tuple[Skill, ...]:
        """The actions that the world's file adds to the built-in ones."""
        return ()

    @property
    def whole_domain(self) -> Domain:
        """With every action and predicate that a goal may name: for checking names, not for planning."""
        return self.domain

    def for_goal(self, goal: Formula) -> Self:
        """The same world, with the actions that are only taken when a goal asks for them, such as `lead`."""
        return self

    def spelt_out(self, goal: Formula) -> Formula:
        """The goal to plan for and to judge by, in the world that `for_goal` gives."""
        return goal

    def number(self, quantity: Fact) -> float | None:
        if quantity == (CLOCK.name,):
            return self.clock
        return self.numbers.get(quantity, (self.functions or {}).get(quantity))

    def with_now(self, now: str) -> Self:
        """With the clock set to a time of day, such as "08:30"."""
        seconds = seconds_of_day(now) if isinstance(now, str) else None
        if seconds is None:
            raise InputError(f"the time must be given as HH:MM, from 00:00 to 23:59, not {str(now)[:60]!r}")
        return replace(self, clock=seconds, clock_is_set=True)

    def at_present(self) -> Self:
        """With the machine's time of day, unless the clock has been set."""
        if self.clock_is_set:
            return self
        now = time.localtime()
        return replace(self, clock=float(now.tm_hour * 3600 + now.tm_min * 60 + now.tm_sec))

    def with_speaker(self, name: str) -> Self:
        """With "me" standing for that person, who may be called by another name (`aka`) or in any letter case."""
        has_people = self.profile.person in self.domain.predicates and self.entities
        people = [fact[1] for fact in self.facts.of(self.profile.person)] if has_people else list(self.objects)
        wanted = str(name).strip().lower()
        called = [person for person in people if person.lower() == wanted] or [
            person for person in people if has_people and wanted in map(str.lower, self.entities[person].aka)
        ]
        called = [name] if name in called else called
        if len(called) > 1:
            raise InputError(f"the speaker {name!r} could be {' or '.join(called[:5])}; give the person's own name")
        if not called:
            raise InputError(f"the speaker {name!r} is not a person in this world{suggestion(str(name), people)}")
        return replace(self, profile=replace(self.profile, speaker=called[0]))

    def pose(self, step: Step) -> dict[str, float] | None:
        """Where a step that travels should end, for a navigation stack: x, y and, where known, yaw and floor."""
        return None

    def members(self, type_name: str) -> Collection[str]:
        """The objects of a type or of its subtypes, in the world's order."""
        members: Collection[str] | None = self.shared.get(("members", type_name))
        if members is None:
            kinds = {kind for kind in {*self.objects.values()} if type_name in self.domain.supertypes(kind)}
            members = dict.fromkeys(compress(self.objects, map(kinds.__contains__, self.objects.values())))
            self.shared["members", type_name] = members
        return members

    def is_person(self, name: str) -> bool:
        return (self.profile.person, name) in self.facts

    def holder(self, thing: str) -> str | None:
        """What the thing is directly in, on or with; None for a held thing, a room or a door."""
        facts = self.facts.matching(self.profile.placed, 0, thing) if self.profile.has_holders else ()
        return next((fact[2] for fact in facts), None)

    def holders(self, thing: str) -> list[str]:
        """Innermost first; the last is a room unless the thing is carried."""
        holder = self.holder(thing)
        return [] if holder is None else [holder, *self.holders(holder)]

    def preposition(self, thing: str, holder: str) -> str:
        """Whether the thing is, or would be, in, on or with the holder."""
        return "in"

    def holds(self, formula: Formula, deadline: Deadline | None = None) -> bool:
        return Trace(self, deadline).holds(formula)

    def changed(self, changes: Mapping[Fact, bool | float]) -> Self:
        """With those facts set or cleared, or numbers set. Raises InputError for a change that cannot be so."""
        facts, numbers = _checked(self, changes)
        return replace(self._with_facts(facts), numbers={**self.numbers, **numbers})

    def _with_facts(self, changes: Mapping[Fact, bool]) -> Self:
        for fact in changes:
            if fact[0] in self.domain.derived:
                raise refusal(fact, "it follows from other facts; change those")
        world = self.updated(changes)
        if any(fact[0] in self.domain.static and (fact in self.facts) != changes[fact] for fact in changes):
            return replace(world, facts=Facts(world.facts), shared={})  # what was prepared rests on the static facts
        return world

    def updated(self, changes: Mapping[Fact, bool]) -> Self:
        """With those facts set, unchecked and as they are: for changes that come from the domain's own actions."""
        return replace(self, facts=self.facts.changed(changes))

    def cost(self, action: GroundAction) -> float | None:
        """None if the cost refers to a value that the world does not give: such a step cannot be taken."""
        if self.functions is None:
            return 1
        schema, total = self.domain.actions[action.name], 0.0
        for term in schema.cost:
            if isinstance(term, Atom):
                binding = {var.name: arg for (var, _), arg in zip(schema.parameters, action.args, strict=True)}
                if (value := self.functions.get(ground(term, binding))) is None:
                    return None
                total += value
            else:
                total += term
        return total

    def clash(self, literals: Iterable[Formula]) -> bool:
        """True only if the ground literals can never hold together. Other formulas among them are passed over."""
        return invariants.clash(self, *invariants.split(literals))

    def confined(self, kept: Iterable[Formula]) -> Callable[[Fact, bool], bool] | None:
        """A test that is false only if a fact can never have a value, while these formulas are true of every state."""
        return None

    def undoes(self, later: Formula, earlier: Formula) -> bool:
        """Whether someone who asks for the later literal would not expect the earlier one to last."""
        return self.clash([later, earlier]) or invariants.displaces(self, later, earlier)

    def tidiness(self, goal: Formula, objects: Collection[str]) -> list[Formula]:
        """What a plan that handles these objects should also meet, unless the goal needs otherwise."""
        return self.profile.tidiness(self, goal, objects) if self.profile.tidiness else []


def _checked(world: World, changes: Mapping[Fact, bool | float]) -> tuple[dict[Fact, bool], dict[Fact, float]]:
    """The changes of fact, and those of number. Raises InputError for one that means nothing in this world."""
    if not isinstance(changes, Mapping):
        raise InputError(f"changes are a mapping such as {{('open', 'fridge'): True}}, not a {type(changes).__name__}")
    predicates = world.whole_domain.predicates
    facts: dict[Fact, bool] = {}
    numbers: dict[Fact, float] = {}
    for fact, value in changes.items():
        if not isinstance(fact, tuple) or not fact or not all(isinstance(word, str) for word in fact):
            raise InputError(f"a fact is a tuple of names, such as ('open', 'fridge'), and {fact!r:.80} is not")
        if fact in world.numbers:
            if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
                raise refusal(fact, f"its value must be a number, not {value!r:.60}")
            numbers[fact] = float(value)
            continue
        name, *args = fact
        if name not in predicates:
            known = [*predicates, *{quantity[0] for quantity in world.numbers}]
            raise refusal(fact, f"this world has no predicate {name!r}{suggestion(name, known)}")
        if len(args) != len(predicates[name]):
            raise refusal(fact, f"{name} takes {len(predicates[name])} argument(s), not {len(args)}")
        for arg, (_, kind) in zip(args, predicates[name], strict=True):
            if arg not in world.objects:
                raise refusal(fact, f"there is nothing called {arg!r}{suggestion(arg, world.objects)}")
            if kind not in world.domain.supertypes(world.objects[arg]):
                raise refusal(fact, f"{arg!r} is a {world.objects[arg]}, and {name} needs a {kind} there")
        if isinstance(value, str) or not hasattr(value, "real") or value not in (True, False):
            raise refusal(fact, f"its value must be the bool True or False, not {value!r:.60}")
        facts[fact] = bool(value)
    return facts, numbers


def refusal(fact: Fact, cause: str) -> InputError:
    words = [word[:60] if word.isprintable() else repr(word[:60]) for word in fact]
    return InputError(f"cannot change {words[0]}({', '.join(words[1:])}): {cause}")
