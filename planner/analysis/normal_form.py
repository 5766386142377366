"""A domain as rules whose conditions are conjunctions of literals."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import count, product
from math import prod

from wayword.logic.definitions import Definition, Parameters, predicates_under, with_cycles
from wayword.logic.formulas import (
    And,
    Atom,
    Compare,
    Equal,
    Exists,
    ForAll,
    Formula,
    Not,
    Or,
    Term,
    Var,
    free_variables,
    negate,
    substitute,
    terms,
)
from wayword.worlds.domain import Action, Domain

_MAX_CLAUSES = 32  # beyond this, a disjunction gets a derived predicate of its own


@dataclass(frozen=True, slots=True)
class Clause:
    """There are values of the variables that make all the literals true."""

    variables: Parameters = ()
    true: tuple[Atom, ...] = ()
    false: tuple[Atom, ...] = ()
    same: tuple[tuple[Term, Term], ...] = ()
    different: tuple[tuple[Term, Term], ...] = ()
    tests: tuple[tuple[Compare, bool], ...] = ()  # only the search works them out: before it, any may be passed

    def __and__(self, other: Clause) -> Clause:
        return Clause(
            self.variables + other.variables,
            self.true + other.true,
            self.false + other.false,
            self.same + other.same,
            self.different + other.different,
            self.tests + other.tests,
        )

    def literals(self) -> Iterator[tuple[Atom, bool]]:
        yield from ((atom, True) for atom in self.true)
        yield from ((atom, False) for atom in self.false)

    def terms(self) -> list[Term]:
        groups = [*(atom.args for atom in self.true + self.false), *self.same, *self.different]
        groups += [terms(test) for test, _ in self.tests]
        return [term for group in groups for term in group]


@dataclass(frozen=True, slots=True)
class Change:
    when: Clause
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]

    def literals(self) -> Iterator[tuple[Atom, bool]]:
        return Clause(true=self.adds, false=self.deletes).literals()

    @property
    def conditional(self) -> bool:
        when = self.when
        return bool(when.true or when.false or when.same or when.different or when.tests)


@dataclass(frozen=True, eq=False)
class Rule:
    """One way to meet an action's precondition or, with no action, a derived predicate's definition."""

    action: Action | None
    when: Clause  # its variables begin with the action's parameters
    changes: tuple[Change, ...]

    @cached_property
    def writes(self) -> frozenset[str]:
        return frozenset(atom.predicate for change in self.changes for atom in change.adds + change.deletes)

    @cached_property
    def needs(self) -> frozenset[tuple[str, bool]]:
        """The predicates that it reads, with the values that can be of use to it."""
        both = [atom for change in self.changes for atom, _ in change.when.literals()]
        both += [] if self.action else [atom for atom, _ in self.when.literals()]
        plain = [(atom.predicate, value) for atom, value in self.when.literals()]
        return frozenset(plain + [(atom.predicate, value) for atom in both for value in (True, False)])

    def clauses(self) -> list[Clause]:
        """Its conditions, and its effects as if they were conditions."""
        return [self.when, *(c.when & Clause(true=c.adds, false=c.deletes) for c in self.changes)]

    def writing_only(self, predicates: frozenset[str]) -> Rule:
        def kept(atoms: tuple[Atom, ...]) -> tuple[Atom, ...]:
            return tuple(atom for atom in atoms if atom.predicate in predicates)

        changes = [Change(change.when, kept(change.adds), kept(change.deletes)) for change in self.changes]
        return replace(self, changes=tuple(change for change in changes if change.adds or change.deletes))


@dataclass(frozen=True, eq=False)
class Rules:
    actions: tuple[Rule, ...]
    axioms: tuple[Rule, ...]  # each after those that it rests on, cycles aside
    derived: dict[str, Definition]  # the domain's, and those made here
    achievers: dict[tuple[str, bool], list[tuple[Rule, Change, Atom]]]  # by predicate and the value given to it

    @cached_property
    def read(self) -> frozenset[str]:
        """The predicates that some rule tests."""
        return frozenset(name for rule in self.actions + self.axioms for name, _ in rule.needs)

    @cached_property
    def constants(self) -> list[str]:
        """The objects that the rules name, which belong to every slice."""
        found = [term for rule in self.actions + self.axioms for clause in rule.clauses() for term in clause.terms()]
        return list(dict.fromkeys(term for term in found if isinstance(term, str)))


def rules_of(domain: Domain) -> Rules:
    if "rules" not in domain.shared:
        domain.shared["rules"] = _Normaliser(domain).rules()
    rules: Rules = domain.shared["rules"]
    return rules


def relevant(rules: Rules, wanted: Iterable[tuple[str, bool]], actions: Collection[str]) -> tuple[list[Rule], set[str]]:
    """The rules of the named actions and those that can serve a wanted value, and the predicates that matter."""
    kept = {rule for rule in rules.actions if rule.action and rule.action.name in actions}
    needed = {*wanted, *(need for rule in kept for need in rule.needs)}
    pending = list(needed)
    while pending:
        name, value = pending.pop()
        for rule, _, _ in rules.achievers.get((name, value or name in rules.derived), ()):
            if rule not in kept:
                kept.add(rule)
                pending += rule.needs - needed
                needed |= rule.needs
    return [rule for rule in rules.actions + rules.axioms if rule in kept], {name for name, _ in needed}


class _Normaliser:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.derived = dict(domain.derived)
        self._fresh = count()

    def rules(self) -> Rules:
        actions = [rule for action in self.domain.actions.values() for rule in self._action_rules(action)]
        axioms: dict[str, list[Rule]] = {}
        while missing := [name for name in self.derived if name not in axioms]:
            for name in missing:
                parameters, body = self.derived[name].parameters, self.derived[name].body
                change = Change(Clause(), (Atom(name, tuple(var for var, _ in parameters)),), ())
                clauses = self._clauses(body, True, dict(parameters))
                axioms[name] = [Rule(None, Clause(parameters) & clause, (change,)) for clause in clauses]
        derived = with_cycles({name: _mentions(axioms[name]) for name in axioms})
        ordered = [rule for name in _bottom_up(axioms, derived) for rule in axioms[name]]
        achievers: dict[tuple[str, bool], list[tuple[Rule, Change, Atom]]] = {}
        for rule in actions + ordered:
            for change in rule.changes:
                for atom, value in change.literals():
                    achievers.setdefault((atom.predicate, value), []).append((rule, change, atom))
        definitions = {name: replace(self.derived[name], cycle=derived[name].cycle) for name in axioms}
        return Rules(tuple(actions), tuple(ordered), definitions, achievers)

    def _action_rules(self, action: Action) -> list[Rule]:
        types = dict(action.parameters)
        changes = tuple(
            Change(Clause(effect.variables) & clause, effect.adds, effect.deletes)
            for effect in action.effects
            for clause in self._clauses(effect.condition, True, types | dict(effect.variables))
        )
        clauses = self._clauses(action.precondition, True, types)
        return [Rule(action, Clause(action.parameters) & clause, changes) for clause in clauses]

    def _clauses(self, formula: Formula, value: bool, types: dict[Var, str]) -> list[Clause]:
        """The disjunctive normal form of the formula having that value."""
        match formula:
            case Atom(predicate):
                definition = self.domain.derived.get(predicate)
                if value and definition and not definition.cycle:
                    return self._clauses(definition.applied_to(formula), True, types)
                return [Clause(true=(formula,)) if value else Clause(false=(formula,))]
            case Equal(left, right):
                return [Clause(same=((left, right),)) if value else Clause(different=((left, right),))]
            case Compare():
                return [Clause(tests=((formula, value),))]
            case Not(body):
                return self._clauses(body, not value, types)
            case And(parts) | Or(parts):
                forms = [self._clauses(part, value, types) for part in parts]
                if isinstance(formula, Or) == value:
                    return [clause for form in forms for clause in form]
                if prod(map(len, forms)) > _MAX_CLAUSES:
                    forms = [
                        form if len(form) < 2 else [Clause(true=(self._name(part if value else negate(part), types),))]
                        for part, form in zip(parts, forms, strict=True)
                    ]
                joined = (reduce(Clause.__and__, choice, Clause()) for choice in product(*forms))
                return [clause for clause in joined if not any(atom in clause.false for atom in clause.true)]
            case Exists(var, str(kind), body) | ForAll(var, str(kind), body):
                if isinstance(formula, Exists) != value:  # for all x, P  is  not (exists x, not P)
                    return [Clause(false=(self._name(formula if not value else Not(formula), types),))]
                fresh = Var(f"{var.name}#{next(self._fresh)}")
                inner = self._clauses(substitute(body, {var: fresh}), value, types | {fresh: kind})
                return [Clause(((fresh, kind),)) & clause for clause in inner]
        raise TypeError(f"not a condition of an action: {formula}")

    def _name(self, formula: Formula, types: dict[Var, str]) -> Atom:
        variables = free_variables(formula)
        name = f"#{next(self._fresh)}"
        self.derived[name] = Definition(tuple((var, types[var]) for var in variables), formula)
        return Atom(name, tuple(variables))


def _mentions(rules: list[Rule]) -> Definition:
    """A stand-in for a definition, with the predicates that its rules use."""
    return Definition((), And(tuple(atom for rule in rules for atom, _ in rule.when.literals())))


def _bottom_up(axioms: dict[str, list[Rule]], derived: dict[str, Definition]) -> list[str]:
    """A predicate rests on more than any that it uses, unless they are in one cycle."""
    from_below = {name: predicates_under(Atom(name), derived) for name in axioms}
    return sorted(axioms, key=lambda name: (len(from_below[name]), min(derived[name].cycle, default=name)))
