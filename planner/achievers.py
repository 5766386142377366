"""The likely ways to bring a fact about, read off the rules and the present state."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from wayword.logic.formulas import Atom, Fact, Term, Var
from wayword.logic.truth import Binding, ground
from wayword.planner.places import Locator
from wayword.planner.rules import Change, Clause, Rule, rules_of
from wayword.planner.travel import Literal
from wayword.worlds.world import World

_MAX_GUESSES = 4


class Way(NamedTuple):
    objects: list[str]
    needs: list[Literal]  # its conditions that can change


class _Goal(NamedTuple):
    clause: Clause
    types: dict[str, str]  # by variable name


def unify(args: Sequence[Term], values: Sequence[str], binding: Binding) -> dict[str, str] | None:
    extended = dict(binding)
    for term, value in zip(args, values, strict=True):
        if (extended.setdefault(term.name, value) if isinstance(term, Var) else term) != value:
            return None
    return extended


class Achievers:
    def __init__(self, world: World, locator: Locator, breadth: int, banned: Collection[str]) -> None:
        """Of the objects that could fill a role, the nearest `breadth` are tried. `banned` actions are not."""
        self._world, self._locator, self._breadth, self._banned = world, locator, breadth, banned
        self._rules, self._static, self._position = rules_of(world.domain), world.domain.static, locator.travel.position
        self._goals: dict[tuple[Rule, int], _Goal] = world.shared.setdefault("achiever goals", {})
        self._chosen: dict[object, list[Fact]] = {}

    def of_fact(self, fact: Fact, value: bool, every: bool = False) -> list[Way]:
        """Those that leave the least to chance, or all of them; side effects only if nothing brings the fact itself."""
        starts: tuple[list[tuple[_Goal, Binding]], ...] = ([], [])
        for rule, change, atom in self._rules.achievers.get((fact[0], value), ()):
            binding = unify(atom.args, fact[1:], {})
            if binding is not None and not (rule.action and rule.action.name in self._banned):
                starts[change.conditional and not every].append((self._goal(rule, change), binding))
        return self._ways(starts[0], every) or self._ways(starts[1], every)

    def of_step(self, shown: str, args: Sequence[str | None]) -> list[Way]:
        starts: list[tuple[_Goal, Binding]] = []
        for rule in self._rules.actions:
            if rule.action and self._world.domain.signature(rule.action.name)[0] == shown:
                given = zip(rule.action.parameters, args, strict=False)
                starts.append((self._goal(rule, None), {var.name: arg for (var, _), arg in given if arg is not None}))
        return self._ways(starts, False)

    def _ways(self, starts: list[tuple[_Goal, Binding]], every: bool) -> list[Way]:
        members = self._world.members
        starts = [
            (goal, b) for goal, b in starts if all(value in members(goal.types[name]) for name, value in b.items())
        ]
        for guesses in [1] * every + list(range(every, _MAX_GUESSES + 1)) if starts else ():
            ways = [
                Way(
                    list(full.values()),
                    [(ground(a, full), v) for a, v in goal.clause.literals() if a.predicate not in self._static],
                )
                for goal, binding in starts
                for full in self._complete(goal, goal.clause.true, binding, guesses)
            ]
            if ways:
                return ways
        return []

    def _goal(self, rule: Rule, change: Change | None) -> _Goal:
        """The conditions of a change. Those of a move leave out where it starts, as that could be anywhere."""
        key = rule, id(change)
        if key not in self._goals:
            clause = rule.when & change.when if change else rule.when
            if rule.action and rule.action.name in self._locator.travel.moves:
                kept = {term for c in rule.changes for atom in c.adds for term in atom.args}
                left = {t for c in rule.changes for atom in c.deletes for t in atom.args if isinstance(t, Var)} - kept
                left &= {var for var, _ in rule.when.variables}
                clause = Clause(
                    tuple(variable for variable in clause.variables if variable[0] not in left),
                    *(tuple(a for a in atoms if left.isdisjoint(a.args)) for atoms in (clause.true, clause.false)),
                )
                types = {
                    var.name: kind for var, kind in rule.when.variables + (change.when.variables if change else ())
                }
            else:
                types = {var.name: kind for var, kind in clause.variables}
            self._goals[key] = _Goal(clause, types)
        return self._goals[key]

    def _complete(self, goal: _Goal, atoms: Sequence[Atom], binding: Binding, guesses: int) -> Iterator[Binding]:
        """Bind the other variables: by static facts, else by what is true now, else, at the price of a guess, freely."""
        facts, static = self._world.facts, self._static
        pending: list[tuple[int, int, Atom, Sequence[Fact]]] = []
        for atom in atoms:
            known = [
                (at, v) for at, t in enumerate(atom.args) if (v := binding.get(t.name) if isinstance(t, Var) else t)
            ]
            is_static = atom.predicate in static
            if len(known) < len(atom.args):
                found = facts.matching(atom.predicate, *known[0]) if known else facts.of(atom.predicate)
                rank = (
                    4
                    if atom.predicate in self._position
                    else (0 if is_static else 1)
                    if known
                    else 3
                    if is_static
                    else 2
                )
                pending.append((rank, len(found), atom, found))
            elif is_static and ground(atom, binding) not in facts:
                return
        pending.sort(key=lambda entry: entry[:2])
        rest = [entry[2] for entry in pending]
        for rank, size, atom, found in pending:
            price = rank == 3 or (rank == 2 and size > self._breadth)
            results = (
                []
                if price > guesses
                else [
                    full
                    for extended in self._extensions(goal, atom, found, binding)
                    for full in self._complete(goal, rest, extended, guesses - price)
                ]
            )
            if results or rank in (0, 3):
                yield from results
                return
        for var, kind in goal.clause.variables:
            if var.name not in binding:
                members = self._world.members(kind)
                if (price := len(members) > 1) <= guesses:
                    for name in self._locator.nearest(members, self._breadth, self._anchor(binding)):
                        yield from self._complete(goal, rest, {**binding, var.name: name}, guesses - price)
                return
        if not any(atom.predicate in static and ground(atom, binding) in facts for atom in goal.clause.false):
            pairs = [(pair, True) for pair in goal.clause.same] + [(pair, False) for pair in goal.clause.different]
            if all((len(set(ground(Atom("", pair), binding)[1:])) == 1) == same for pair, same in pairs):
                yield binding

    def _extensions(self, goal: _Goal, atom: Atom, found: Sequence[Fact], binding: Binding) -> Iterator[Binding]:
        free = [(at, t.name) for at, t in enumerate(atom.args, 1) if isinstance(t, Var) and t.name not in binding]
        for at, name in free:
            members = self._world.members(goal.types[name])
            found = [fact for fact in found if fact[at] in members]
        if len(found) > self._breadth:
            key = (
                atom.predicate,
                *(binding.get(t.name) if isinstance(t, Var) else t for t in atom.args),
                self._anchor(binding),
            )
            if key not in self._chosen:
                fitting = [fact for fact in found if unify(atom.args, fact[1:], binding) is not None]
                names = dict.fromkeys(fact[free[0][0]] for fact in fitting)
                near = set(self._locator.nearest(names, self._breadth, self._anchor(binding)))
                self._chosen[key] = [fact for fact in fitting if fact[free[0][0]] in near]
            found = self._chosen[key]
        return (extended for fact in found if (extended := unify(atom.args, fact[1:], binding)) is not None)

    def _anchor(self, binding: Binding) -> str | None:
        return next(filter(None, map(self._locator.place, binding.values())), None)
