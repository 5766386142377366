"""The likely ways to bring a fact about, read off the rules and the present state."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from wayword.logic.formulas import Atom, Fact, Term, Var
from wayword.planner.analysis.normal_form import Change, Rule, rules_of
from wayword.planner.analysis.places import Locator
from wayword.planner.analysis.travel import Literal

_MAX_GUESSES = 4
_MANY = 100
# The order in which atoms bind variables.
_LINKED, _TRUE_OF_IT, _TRUE_NOW, _UNLINKED, _TRUE_OF_MANY, _POSITION = range(6)

_Pattern = tuple[str, ...]  # a predicate and its terms; a variable's name begins with a character that no object's does
_Values = dict[str, str]  # of variables, and of each other word as itself
_MARK = "\0"


class Way(NamedTuple):
    objects: list[str]
    needs: list[Literal]  # its conditions that can change


class _Conditions:
    """What a change needs. For a move that leaves out where it starts, as that could be anywhere."""

    def __init__(self, rule: Rule, change: Change | None, static: Collection[str], is_move: bool) -> None:
        clause = rule.when & change.when if change else rule.when
        left: set[Term] = set()
        if is_move:
            left = {term for c in rule.changes for atom in c.deletes for term in atom.args}
            left &= {var for var, _ in rule.when.variables}
            left -= {term for c in rule.changes for atom in c.adds for term in atom.args}
        literals = [(_pattern(atom), value) for atom, value in clause.literals() if left.isdisjoint(atom.args)]
        pairs = [(pair, True) for pair in clause.same] + [(pair, False) for pair in clause.different]
        self.types = {_word(var): kind for var, kind in clause.variables}
        self.variables = [_word(var) for var, _ in clause.variables if var not in left]
        self.atoms = [(pattern, pattern[0] in static) for pattern, value in literals if value]
        self.absent = [pattern for pattern, value in literals if not value and pattern[0] in static]
        self.needs = [(pattern, value) for pattern, value in literals if pattern[0] not in static]
        self.pairs = [(_word(a), _word(b), same) for (a, b), same in pairs if left.isdisjoint((a, b))]
        words = [word for pattern, _ in literals for word in pattern] + [w for *pair, _ in self.pairs for w in pair]
        self.constants = {word: word for word in words if word[0] != _MARK}
        self.action = rule.action and rule.action.name
        self.static = {pattern[0] for pattern, is_static in self.atoms if is_static}


_Start = tuple[_Conditions, _Values]


class _Giver(NamedTuple):
    """An effect on a predicate."""

    pattern: _Pattern
    conditions: _Conditions
    constants: _Values
    is_conditional: bool


class Achievers:
    def __init__(self, locator: Locator, breadth: int, banned: Collection[str]) -> None:
        """Of the objects that could fill a role, the nearest `breadth` are tried. `banned` actions are not."""
        self._world = world = locator.world
        self._locator, self._breadth, self._banned = locator, breadth, banned
        self._lacking = {name for name in world.domain.static if not world.facts.of(name)}
        self._rules, self._position = rules_of(world.domain), locator.travel.position
        self._compiled: dict[object, Any] = world.domain.shared.setdefault(("achievers", locator.travel.moves), {})
        self._members, self._listed = cache(world.members), cache(self._list)
        self._chosen: dict[object, Sequence[Fact]] = {}
        self._favoured: Collection[str] = ()
        self._held_back = False  # whether one more guess could have given more ways

    def of_fact(self, fact: Fact, value: bool, favoured: Collection[str] = (), every: bool = False) -> list[Way]:
        """Those that leave least to guess, and side effects only if nothing else will do; or else every kind.

        A guess falls on `favoured` objects if any fits.
        """
        starts: tuple[list[_Start], ...] = ([], [])
        for pattern, conditions, constants, is_conditional in self._givers(fact[0], value):
            if self._lacking.isdisjoint(conditions.static) and conditions.action not in self._banned:
                values = dict(constants)
                if tuple(map(values.setdefault, pattern, fact)) == fact and self._fits(conditions, pattern, values):
                    starts[is_conditional and not every].append((conditions, values))
        self._favoured = favoured
        return self._ways(starts[0], int(every)) or self._ways(starts[1], 0)

    def of_step(self, shown: str, args: Sequence[str | None]) -> list[Way]:
        starts: list[_Start] = []
        for rule in self._rules.actions:
            name, arity = self._world.domain.signature(rule.action.name) if rule.action else ("", 0)
            if rule.action and name == shown:
                if rule not in self._compiled:
                    self._compiled[rule] = self._conditions(rule, None)
                pairs = zip(rule.action.parameters[:arity], args, strict=False)
                given = {_word(var): arg for (var, _), arg in pairs if arg is not None}
                if self._fits(conditions := self._compiled[rule], given, given):
                    starts.append((conditions, conditions.constants | given))
        self._favoured = ()
        return self._ways(starts, 0)

    def _givers(self, predicate: str, value: bool) -> list[_Giver]:
        givers: list[_Giver] | None = self._compiled.get((predicate, value))
        if givers is None:
            givers = []
            for rule, change, atom in self._rules.achievers.get((predicate, value), ()):
                pattern, conditions = _pattern(atom), self._conditions(rule, change)
                constants = conditions.constants | {word: word for word in pattern if word[0] != _MARK}
                givers.append(_Giver(pattern, conditions, constants, change.conditional))
            self._compiled[predicate, value] = givers
        return givers

    def _conditions(self, rule: Rule, change: Change | None) -> _Conditions:
        is_move = bool(rule.action and rule.action.name in self._locator.travel.moves)
        return _Conditions(rule, change, self._world.domain.static, is_move)

    def _fits(self, conditions: _Conditions, words: Iterable[str], values: _Values) -> bool:
        for word in words:
            if (kind := conditions.types.get(word)) and values[word] not in self._members(kind):
                return False
        return True

    def _ways(self, starts: list[_Start], least: int) -> list[Way]:
        for guesses in range(least, _MAX_GUESSES + 1):
            self._held_back = False
            ways = [
                Way(
                    [full[name] for name in conditions.variables],
                    [(tuple(map(full.__getitem__, pattern)), value) for pattern, value in conditions.needs],
                )
                for conditions, values in starts
                for full in self._complete(conditions, conditions.atoms, values, guesses)
            ]
            if ways or not self._held_back:
                return ways
        return []

    def _complete(
        self, conditions: _Conditions, atoms: list[tuple[_Pattern, bool]], values: _Values, guesses: int
    ) -> list[_Values]:
        """Bind the other variables: by static facts, else by what is true now, else freely, which is a guess."""
        facts, get = self._world.facts, values.get
        pending: list[tuple[int, int, _Pattern, bool, Sequence[Fact]]] = []
        for pattern, is_static in atoms:
            given = tuple(map(get, pattern))
            if None not in given:
                if is_static and given not in facts.loaded.all:
                    return []
                continue
            for at in range(1, len(given)):
                if known := given[at]:
                    found, rank = facts.matching(pattern[0], at - 1, known), _LINKED if is_static else _TRUE_OF_IT
                    break
            else:
                found, rank = self._listed(pattern[0]), _UNLINKED if is_static else _TRUE_NOW
            if is_static and not found:
                return []
            if rank == _TRUE_NOW and len(found) > self._breadth:
                rank = _TRUE_OF_MANY
            pending.append((_POSITION if pattern[0] in self._position else rank, len(found), pattern, is_static, found))
        pending.sort()
        rest = [entry[2:4] for entry in pending]
        for rank, _, pattern, is_static, found in pending:
            price = rank in (_UNLINKED, _TRUE_OF_MANY)
            self._held_back |= price > guesses
            results: list[_Values] = []
            found = facts.of(pattern[0]) if price and price <= guesses else found
            for fact in self._choices(conditions, pattern, found, values, price) if price <= guesses else ():
                extended = dict(values)
                if tuple(map(extended.setdefault, pattern, fact)) == fact:
                    results += self._complete(conditions, rest, extended, guesses - price)
            if results or is_static:
                return results
            if rank == _TRUE_OF_IT and (guesses := guesses - 1) < 0:  # it would first have to be made true
                self._held_back = True
                return []
        for name in conditions.variables:
            if name not in values:
                members = self._members(conditions.types[name])
                if (price := len(members) > 1) > guesses:
                    self._held_back = True
                    return []
                favoured = [other for other in self._favoured if other in members]
                chosen = self._locator.nearest(favoured or members, self._breadth, self._anchor(conditions, values))
                return [
                    full
                    for o in chosen
                    for full in self._complete(conditions, rest, {**values, name: o}, guesses - price)
                ]
        for pattern in conditions.absent:
            if tuple(map(get, pattern)) in facts.loaded.all:
                return []
        for left, right, same in conditions.pairs:
            if (values[left] == values[right]) != same:
                return []
        return [values]

    def _list(self, predicate: str) -> Sequence[Fact]:
        """Listing many changed facts can wait, so those are given as they were loaded."""
        facts = self._world.facts
        is_many = predicate not in self._world.domain.static and len(facts.loaded.of(predicate)) > self._breadth + _MANY
        return (facts.loaded if is_many else facts).of(predicate)

    def _choices(
        self, conditions: _Conditions, pattern: _Pattern, found: Sequence[Fact], values: _Values, is_guess: bool
    ) -> Iterable[Fact]:
        if is_guess and len(pattern) == 2:
            members = self._members(conditions.types[pattern[1]])
            facts = [(pattern[0], name) for name in self._favoured if name in members]
            if favoured := [fact for fact in facts if fact in self._world.facts]:
                return favoured[: self._breadth]
        key = len(found) > self._breadth and (tuple(map(values.get, pattern)), self._anchor(conditions, values))
        if key in self._chosen:
            return self._chosen[key]
        for at, word in enumerate(pattern):
            if word not in values:
                members = self._members(conditions.types[word])
                found = [fact for fact in found if fact[at] in members]
            elif at and key:
                found = [fact for fact in found if fact[at] == values[word]]
        if key:
            free = key[0].index(None)
            near = set(self._locator.nearest(dict.fromkeys(fact[free] for fact in found), self._breadth, key[1]))
            found = self._chosen[key] = [fact for fact in found if fact[free] in near]
        return found

    def _anchor(self, conditions: _Conditions, values: _Values) -> str | None:
        """The place of the object that was bound last."""
        bound = (name for word, name in reversed(values.items()) if word in conditions.types)
        return next(filter(None, map(self._locator.place, bound)), None)


def _word(term: Term) -> str:
    return _MARK + term.name if isinstance(term, Var) else term


def _pattern(atom: Atom) -> _Pattern:
    return atom.predicate, *map(_word, atom.args)
