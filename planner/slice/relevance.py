"""Choosing the objects that a goal can need, by chaining back from it through the domain's rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import (
    And,
    Atom,
    Compare,
    Does,
    Equal,
    Eventually,
    Exists,
    Fact,
    ForAll,
    Formula,
    Not,
    Or,
    Scope,
    Var,
    children,
    negate,
    terms,
    walk,
)
from wayword.logic.truth import Binding, Trace, ground, unify
from wayword.planner.analysis.conjuncts import banned_steps, kept_throughout, split
from wayword.planner.analysis.normal_form import rules_of
from wayword.planner.analysis.places import Locator
from wayword.planner.analysis.resources import numeric_needs, tested
from wayword.planner.analysis.travel import Literal
from wayword.planner.instantiate.encoding import event_of
from wayword.planner.slice.achievers import Achievers, Way
from wayword.planner.slice.corridors import Corridors
from wayword.planner.slice.subworld import Slice
from wayword.worlds import invariants
from wayword.worlds.world import World

_LEVELS = 3
_SMALL_WORLD = 30  # objects; with no map to cut down, slicing such a world saves nothing
_FEW = 12
_MAX_DEPTH = 40


def whole(world: World) -> Slice:
    return Slice(world, world.objects)


def slices(goal: Formula, world: World, deadline: Deadline) -> Iterator[Slice]:
    """Ever wider slices. The last is the whole world."""
    locator = Locator(world, deadline)
    size = 0
    for level in range(_LEVELS if locator.travel.edges or len(world.objects) > _SMALL_WORLD else 0):
        part = _Slicer(goal, locator, level, deadline).slice()
        if part.is_whole or (not locator.travel.position and 2 * len(part.objects) > len(world.objects)):
            break
        if len(part.objects) - len(part.passing) > size:
            size = len(part.objects) - len(part.passing)
            yield part
    yield whole(world)


def narrowed(part: Slice, goal: Formula, deadline: Deadline) -> Slice:
    """The slice, as wide as this one, for a part of its goal."""
    return part if part.is_whole else _Slicer(goal, Locator(part.world, deadline), part.level, deadline).slice()


class _Slicer:
    def __init__(self, goal: Formula, locator: Locator, level: int, deadline: Deadline) -> None:
        self._goal, self._locator, self._level, self._deadline = goal, locator, level, deadline
        self._world = world = locator.world
        self._now, self._rules = Trace(world, deadline), rules_of(world.domain)
        demands = list(deadline.watching(split(goal)))
        wishes = sum(not any(kept_throughout([demand])) for demand in demands)
        is_level = locator.travel.position and not locator.travel.edges  # all places are one move apart: few will do
        self._breadth = max(3, min(3 if is_level else 6, _FEW // max(wishes, 1))) * 4**level
        self._claims: list[tuple[Scope, int]] = [
            (part.scope, part.count) if isinstance(part, Exists) else (tuple(map(str, part.args[:1])), 1)
            for demand in deadline.watching(demands)
            for part in walk(demand)
            if isinstance(part, Exists) or (part is demand and isinstance(part, Atom))
        ]
        self._is_short = len(demands) <= 2 * _FEW
        untidy = [] if level else world.tidiness(goal, ())
        shown = {step.action for step in banned_steps(demands + untidy) if not step.args}
        self._banned = {name for name in world.domain.actions if world.domain.signature(name)[0] in shown}
        self._achievers = Achievers(locator, self._breadth, self._banned)
        true, false = invariants.split(kept_throughout(demands))
        self._forbidden = {(fact, False) for fact in true} | {(fact, True) for fact in false}
        self._corridors = Corridors(locator, level, self._forbidden, self._is_hard)
        self._objects = dict.fromkeys(self._rules.constants)
        self._thresholds: set[str] = set()  # places that are needed only to stand in while a gate is opened
        self._barred: list[str] = []  # the subjects of facts that are to stay false
        self._errands = 0  # gates that need some object, such as a key
        self._jobs = 0  # how many of the goal's literals are not yet true
        self._viable: dict[Literal, bool] = {}  # false while it is being pursued, so that no way goes in a circle

    def slice(self) -> Slice:
        world = self._world
        for fact in (fact for name in sorted(self._locator.travel.position) for fact in world.facts.of(name)):
            self._want(fact, True, again=True)
        self._walk(self._goal, {}, True)
        self._add_resources()
        for name in self._barred:  # it may have to be taken out of what is to be carried
            outer = [holder for holder in world.holders(name) if holder in self._objects]
            if any((world.profile.portable, holder) in world.facts for holder in outer):
                self._objects.update(dict.fromkeys([name, *world.holders(name)[:1]]))
        self._connect()
        if self._level:
            self._add_neighbours()
        self._add_counters()
        self._connect()
        on_route = self._corridors.objects()
        passing = on_route.keys() - (self._objects.keys() - self._thresholds) if self._corridors.is_large else ()
        objects = {name: world.objects[name] for name in self._objects | on_route}
        waypoints = self._corridors.waypoints() if self._errands > _FEW // 2 else ()
        return Slice(world, objects, passing, self._corridors.cut_off, waypoints, self._level)

    def _connect(self) -> None:
        while gates := self._corridors.connect():
            for gate in gates:
                self._objects.update(dict.fromkeys(gate[0][1:]))
                known = len(self._objects)
                self._want(*gate, depth=1)
                added = list(islice(reversed(self._objects), len(self._objects) - known))
                if not all(name in self._locator.travel.edges for name in added):
                    self._errands += 1
                elif not self._level:
                    self._thresholds.update(added)

    def _add_resources(self) -> None:
        """What refills a quantity that is tested, such as chargers, and what counts in a sum, such as the load."""
        world, moves = self._world, self._locator.travel.moves
        if not (names := tested(self._goal, world.domain)):
            return
        refills = Achievers(self._locator, _FEW * 4**self._level, self._banned)
        for action in sorted(numeric_needs(self._goal, world.domain)[0] - moves - self._banned):
            self._follow(refills.of_step(world.domain.signature(action)[0], ()), depth=1)
        for total in (total for name, total in world.totals.items() if name in names):
            for binding in self._now.solutions(((total.var, total.type),), total.condition, {}):
                self._objects[binding[total.var.name]] = None
            if world.profile.has_holders:  # a container may have to be emptied
                portable = [name for name in self._objects if (world.profile.portable, name) in world.facts]
                inside = (f[1] for name in portable for f in world.facts.matching(world.profile.inside, 1, name))
                heavy = (name for name in inside if self._now.value(total.amount, {total.var.name: name}))
                self._objects.update(dict.fromkeys(islice(heavy, self._breadth)))

    def _add_counters(self) -> None:
        """A few objects with no place, such as numbers of free hands, come together, and with what frees them."""
        world, locator = self._world, self._locator
        for kind in dict.fromkeys(world.objects[name] for name in self._objects) if locator.travel.edges else ():
            members = world.members(kind)
            if 1 < len(members) <= _FEW and not any(map(locator.place, members)):
                self._objects.update(dict.fromkeys(members))
                for predicate in sorted(world.domain.fluents) if self._jobs > 1 else ():
                    if [declared for _, declared in world.domain.predicates[predicate]] == [kind]:
                        for name in members:
                            self._want((predicate, name), True, depth=1)

    def _walk(self, formula: Formula, binding: Binding, value: bool) -> None:
        self._deadline.check()
        if isinstance(formula, Atom):
            fact = ground(formula, binding)
            if formula.predicate in self._world.domain.static or (fact in self._world.facts) != value:
                self._want(fact, value)
            elif self._is_short and (value or self._level):  # true now, but it may have to be made so again
                self._want(fact, value, again=bool(self._level))
            elif formula.predicate in self._rules.derived:
                self._want(fact, value)
            elif not value and self._is_short:
                self._barred += fact[1:2]
        elif isinstance(formula, Does):
            if value:
                self._follow(self._achievers.of_step(*event_of(formula, binding)))
        elif isinstance(formula, Compare):
            self._objects.update(dict.fromkeys(ground(Atom("", terms(formula)), binding)[1:]))
        elif isinstance(formula, Exists | ForAll):
            for name in self._witnesses(formula, binding, value):
                self._objects[name] = None
                self._walk(formula.body, {**binding, formula.var.name: name}, value)
        elif not (isinstance(formula, And | Or) and self._is_settled(formula, binding)):
            for part in children(formula):
                self._walk(part, binding, value != isinstance(formula, Not))

    def _is_settled(self, formula: And | Or, binding: Binding) -> bool:
        """Whether a part that can never change decides the whole."""
        for part in formula.parts:
            atom = part.body if isinstance(part, Not) else part
            is_fixed = isinstance(atom, Equal) or (
                isinstance(atom, Atom) and atom.predicate in self._world.domain.static
            )
            if is_fixed and self._now.holds(part, binding) == isinstance(formula, Or):
                return True
        return False

    def _witnesses(self, formula: Exists | ForAll, binding: Binding, value: bool) -> list[str]:
        """Where all must comply, those that do not yet; where some must, the nearest of those that could."""
        var, scope, body = formula.var, formula.scope, formula.body if value else negate(formula.body)
        outer = {name: given for name, given in binding.items() if name != var.name}

        def making(condition: Formula) -> Iterator[str]:
            for solution in self._now.solutions(((var, scope),), condition, outer):
                self._deadline.check()
                yield solution[var.name]

        if isinstance(formula, Exists) != value:
            return list(scope if not isinstance(scope, str) and len(scope) <= _FEW else making(negate(body)))
        needed = getattr(formula, "count", 1)
        fixed = [atom for atom in _required(body, {var}) if atom.predicate in self._world.domain.static]
        known = tuple(atom for atom in fixed if all(_is_known(term, var, outer) for term in terms(atom)))
        able = list(making(And(known))) if known else self._world.members(scope) if isinstance(scope, str) else scope
        done = list(islice(making(body), needed)) if len(able) > needed else []
        needed = max(needed, self._claims_on(scope))
        near = self._locator.nearest(able, 2 * (needed + self._breadth))
        seen: Counter[frozenset[Fact]] = Counter()
        unlike = []
        for name in near if needed < len(near) and not self._level else ():
            seen[facts := self._facts_about(name)] += 1
            unlike += [name] if seen[facts] <= needed else []  # more twins than are needed add no choice
        return list(dict.fromkeys(done + (unlike or near)[: needed + self._breadth - 1]))

    def _claims_on(self, scope: Scope) -> int:
        """How many of these objects the goal could take up: "a towel for each guest" needs more than one."""
        names = self._world.members(scope) if isinstance(scope, str) else set(scope)
        return sum(
            count
            for others, count in self._claims
            if others == scope or (not isinstance(others, str) and any(map(names.__contains__, others)))
        )

    def _facts_about(self, name: str) -> frozenset[Fact]:
        """With the object's own name left out."""
        facts, found = self._world.facts, list[Fact]()
        for predicate, parameters in self._world.domain.predicates.items():
            if len(parameters) == 1:
                found += [(predicate,)] if (predicate, name) in facts else []
            for at in range(len(parameters) if len(parameters) > 1 else 0):
                found += [(*fact[: at + 1], "", *fact[at + 2 :]) for fact in facts.matching(predicate, at, name)]
        return frozenset(found)

    def _want(self, fact: Fact, value: bool, again: bool = False, depth: int = 0) -> bool:
        """Take in what the literal needs. False if there seems to be no way to it."""
        if not depth:
            self._objects.update(dict.fromkeys(fact[1:]))
        if not again and fact[0] not in self._rules.derived and (fact in self._world.facts) == value:
            return True
        if (fact, value) not in self._viable:
            self._deadline.check()
            self._jobs += not depth and not again
            self._viable[fact, value] = False
            self._viable[fact, value] = depth > _MAX_DEPTH or self._pursue(fact, value, depth)
        return self._viable[fact, value]

    def _pursue(self, fact: Fact, value: bool, depth: int) -> bool:
        if place := self._locator.travel.place_of(fact):
            (self._corridors.visit if value else self._corridors.leave)(place)
            return True
        if fact[0] in self._rules.derived and not value:
            for way in self._achievers.of_fact(fact, True) if self._is_true(fact) else ():
                if all(self._is_true(need) == wanted for need, wanted in way.needs):
                    self._follow([Way(way.objects, [(need, not wanted)]) for need, wanted in way.needs], depth)
            return True
        favoured = self._objects if depth and not self._level else ()
        return self._follow(self._achievers.of_fact(fact, value, favoured, every=self._level > 1), depth)

    def _follow(self, ways: list[Way], depth: int = 0) -> bool:
        found = False
        for way in ways:
            pending = [need for need in way.needs if not self._viable.get(need)]
            circular = any(need in self._viable and self._is_true(need[0]) != need[1] for need in pending)
            if not circular and all(self._want(fact, value, False, depth + 1) for fact, value in pending):
                self._objects.update(dict.fromkeys(way.objects))
                found = True
        return found

    def _is_true(self, fact: Fact) -> bool:
        if definition := self._rules.derived.get(fact[0]):
            return self._now.holds(definition.body, unify([var for var, _ in definition.parameters], fact[1:], {}))
        return fact in self._world.facts

    def _is_hard(self, gate: Literal) -> bool:
        """Whether opening a gate takes more than going there."""
        position = self._locator.travel.position
        return not any(
            all(need[0] in position or self._is_true(need) == wanted for need, wanted in way.needs)
            for way in self._achievers.of_fact(*gate)
        )

    def _add_neighbours(self) -> None:
        """Objects that share a fact with the slice's, where they are few, and some of every type."""
        world, limit = self._world, self._breadth // 4
        named = [name for name in self._objects if name not in self._locator.travel.edges]
        for predicate, parameters in world.domain.predicates.items():
            for at in range(len(parameters) if len(parameters) > 1 else 0):
                for name in named:
                    if len(found := world.facts.matching(predicate, at, name)) <= limit:
                        self._objects.update(dict.fromkeys(other for fact in found for other in fact[1:]))
        for kind in world.domain.types:
            if len(members := world.members(kind)) <= self._breadth:
                self._objects.update(dict.fromkeys(members))


def _is_known(term: object, var: Var, binding: Binding) -> bool:
    return not isinstance(term, Var) or term == var or term.name in binding


def _required(formula: Formula, variables: set[Var]) -> Iterator[Atom]:
    """Atoms on the variables that must at some time be true for the formula to be."""
    if isinstance(formula, Atom) and not variables.isdisjoint(formula.args):
        yield formula
    elif isinstance(formula, And | Eventually):
        for part in children(formula):
            yield from _required(part, variables)
    elif isinstance(formula, Exists) and formula.count:
        yield from _required(formula.body, variables - {formula.var})
