"""Rules compiled for grounding, and the choice of those that can serve a goal."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from wayword.logic.definitions import predicates_under
from wayword.logic.formulas import Atom, Formula, Term
from wayword.planner.analysis.conjuncts import counts_steps, mentions
from wayword.planner.analysis.joins import Columns, Getter, Join, Row, constant_columns, fact_getter, getter
from wayword.planner.analysis.normal_form import Change, Clause, Rule, relevant, rules_of
from wayword.planner.analysis.resources import numeric_needs
from wayword.planner.analysis.travel import travel_of
from wayword.worlds.domain import Domain
from wayword.worlds.world import World


class Template:
    """Turns the rows that match a clause into facts."""

    def __init__(self, join: Join, when: Clause, change: Change, static: Collection[str]) -> None:
        def getters(atoms: Iterable[Atom]) -> list[Getter]:
            return [fact_getter(atom, join.columns) for atom in atoms]

        self.join = join
        self.true = getters(atom for atom in when.true if atom.predicate not in static)
        self.false = getters(atom for atom in when.false if atom.predicate not in static)
        self.tests = when.tests
        self.adds, self.deletes = getters(change.adds), getters(change.deletes)


class Sweep(NamedTuple):
    """An effect that deletes all of a predicate's facts that have given values in some columns."""

    predicate: str
    columns: tuple[int, ...]
    values: Getter


class SideEffect(NamedTuple):
    """An effect with conditions or variables of its own. The steps that agree on what it mentions share its rows."""

    template: Template
    seed: Getter  # from a row of the rule, the start of the effect's rows
    width: int


class Schema:
    """A rule, compiled."""

    def __init__(self, rule: Rule, position: frozenset[str], domain: Domain) -> None:
        self.rule, static = rule, domain.static
        constants = constant_columns(rule.clauses())
        self.seed: Row = tuple(map(str, constants))
        join = Join(rule.when, constants, position, static)
        plain = [change for change in rule.changes if change.when == Clause()]
        merged = Change(Clause(), sum((c.adds for c in plain), ()), sum((c.deletes for c in plain), ()))
        self.main = Template(join, rule.when, merged, static)
        self.args = getter([join.columns[var] for var, _ in rule.action.parameters] if rule.action else [])
        self.is_move = bool(rule.writes) and rule.writes <= position and not any(c.conditional for c in rule.changes)
        self.effects: list[SideEffect] = []
        self.sweeps: list[Sweep] = []
        for change in rule.changes:
            if change not in plain:
                sweeps = [_sweep(atom, change, join.columns, domain) for atom in change.deletes]
                self.sweeps += filter(None, sweeps)
                others = tuple(atom for atom, sweep in zip(change.deletes, sweeps, strict=True) if not sweep)
                self.effects += _effects(replace(change, deletes=others), join.columns, position, domain)


def _sweep(atom: Atom, change: Change, columns: Columns, domain: Domain) -> Sweep | None:
    types: dict[Term, str] = dict(change.when.variables)
    free = [
        (term, kind)
        for term, (_, kind) in zip(atom.args, domain.predicates[atom.predicate], strict=True)
        if term in types
    ]
    if change.conditional or len(dict(free)) != len(free) or len(free) < len(types):
        return None
    if any(types[term] not in domain.supertypes(kind) for term, kind in free):
        return None
    known = tuple(at for at, term in enumerate(atom.args, 1) if term not in types)
    return Sweep(atom.predicate, known, getter([columns[atom.args[at - 1]] for at in known]))


def _effects(change: Change, columns: Columns, position: frozenset[str], domain: Domain) -> Iterator[SideEffect]:
    when = change.when
    pieces = [(when, replace(change, deletes=()))] if change.adds else []
    # Only a fact that can be true needs deleting, so the deleted atom narrows the join.
    pieces += [(when & Clause(true=(atom,)), Change(when, (), (atom,))) for atom in change.deletes]
    for clause, piece in pieces:
        whole = clause & Clause(true=piece.adds)
        words = [*constant_columns([whole]), *whole.terms()]
        given = tuple(word for word in dict.fromkeys(words) if word in columns)
        key = "effect", piece, given, position
        if key not in domain.shared:
            known = {word: column for column, word in enumerate(given)}
            join = Join(clause, known, position if piece.adds else (), domain.static)
            domain.shared[key] = Template(join, when, piece, domain.static)
        yield SideEffect(domain.shared[key], getter([columns[word] for word in given]), len(given))


class Twins(NamedTuple):
    """Pairs of facts whose predicates are only ever added together, as an item's container is with its location."""

    needed: list[tuple[Getter, Getter]]
    given: list[tuple[Getter, Getter]]


@dataclass(frozen=True, eq=False)
class Program:
    """The schemas that can serve goals of one kind."""

    schemas: list[Schema]
    predicates: list[str]
    position: frozenset[str]  # empty if travel cannot be contracted

    @cached_property
    def twins(self) -> dict[Schema, Twins]:
        changes = [(schema, change) for schema in self.schemas if not schema.is_move for change in schema.rule.changes]
        loose = {atom.predicate for _, change in changes if change.when != Clause() for atom in change.adds}
        companions: dict[str, set[str]] = {}
        for _, change in changes:
            added = {atom.predicate for atom in change.adds} - loose - self.position
            companions |= {name: companions.get(name, added) & added - {name} for name in added}

        def pairs(schema: Schema, atoms: Iterable[Atom]) -> list[tuple[Getter, Getter]]:
            columns = schema.main.join.columns
            return [
                (fact_getter(first, columns), fact_getter(second, columns))
                for first, second in permutations([atom for atom in atoms if atom.predicate in companions], 2)
                if second.predicate in companions[first.predicate]
                if 0 < len(set(first.args) & set(second.args)) < min(len(first.args), len(second.args))
            ]

        found = {
            schema: Twins(
                pairs(schema, schema.rule.when.true), pairs(schema, (a for c in schema.rule.changes for a in c.adds))
            )
            for schema in self.schemas
        }
        return {schema: twins for schema, twins in found.items() if any(twins)}


def program_for(goal: Formula, world: World) -> Program:
    domain, rules, travel = world.domain, rules_of(world.domain), travel_of(world)
    wanted: set[tuple[str, bool]] = set()
    events: set[str] = set()
    updating, inputs = numeric_needs(goal, domain)
    wanted.update((name, value) for name in inputs for value in (True, False))
    for part, value in mentions(goal):
        if not isinstance(part, Atom):
            events.update([part.action] if value else [])
        elif part.predicate in domain.derived:
            wanted.update((name, v) for name in predicates_under(part, domain.derived) for v in (True, False))
        else:
            wanted.add((part.predicate, value))
    if counts_steps(goal):
        events = {domain.signature(name)[0] for name in domain.actions}
    key = "program", frozenset(wanted), frozenset(events), updating, inputs, travel.position
    if key not in domain.shared:
        named = {name for name in domain.actions if domain.signature(name)[0] in events} | updating
        spelt_out = {name for name, definition in domain.derived.items() if not definition.cycle}
        kept, predicates = relevant(rules, [entry for entry in wanted if entry[0] not in spelt_out], named)
        derived_from = {name for rule in kept if not rule.action for name, _ in rule.needs} | inputs
        position = travel.position if derived_from.isdisjoint(travel.position) else frozenset()
        schemas = [_schema(rule, rule.writes & predicates, position, domain) for rule in kept]
        domain.shared[key] = Program(schemas, sorted(predicates - rules.derived.keys()), position)
    program: Program = domain.shared[key]
    return program


def is_puzzle(goal: Formula, world: World) -> bool:
    """Whether there is no mere travel: nothing moves, or each move does more that the goal needs, as to mark a cell."""
    if not travel_of(world).position:
        return True
    if world.profile.has_rooms:
        return False
    program = program_for(goal, world)
    moving = [schema for schema in program.schemas if schema.rule.writes & program.position]
    return bool(moving) and not any(schema.is_move for schema in moving)


def _schema(rule: Rule, writes: frozenset[str], position: frozenset[str], domain: Domain) -> Schema:
    key = "schema", rule, writes, position
    if key not in domain.shared:
        domain.shared[key] = Schema(rule.writing_only(writes), position, domain)
    schema: Schema = domain.shared[key]
    return schema
