"""From a goal and a slice to a ground task."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, groupby

from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Definition
from wayword.logic.facts import FactTable
from wayword.logic.formulas import Compare, Exists, Fact, ForAll, Formula, Var
from wayword.logic.truth import Binding
from wayword.planner.analysis.conjuncts import banned_steps, split
from wayword.planner.analysis.joins import Row, Tables, getter
from wayword.planner.analysis.normal_form import rules_of
from wayword.planner.analysis.resources import required_values
from wayword.planner.instantiate.encoding import Event, encode, event_of, matches
from wayword.planner.instantiate.ground_numbers import NumberGrounder
from wayword.planner.instantiate.ground_task import Conditional, Operator, Task
from wayword.planner.instantiate.instances import instantiate
from wayword.planner.instantiate.schemas import Schema, SideEffect, Sweep, Template, program_for
from wayword.planner.slice.subworld import Slice
from wayword.planner.temporal.ltlf import NO, YES, AtEnd, Bits, Node
from wayword.worlds.domain import WAIT, GroundAction

_LISTED_LIMIT = 200  # of a longer list, a universal is held to the slice only, and the replay checks the rest
_DOUBT = ("\0doubt",)
_Masks = tuple[int, int]


class Grounder:
    """Also the vocabulary in which the goal is encoded."""

    def __init__(self, goal: Formula, part: Slice, deadline: Deadline) -> None:
        self._goal, self._part, self._deadline = goal, part, deadline
        self._world = world = part.world
        self._program = program_for(goal, world)
        self._derived = rules_of(world.domain).derived
        self._summaries = frozenset([*part.summaries, *_DOUBT] if part.summaries else [])
        self.possible = FactTable(chain.from_iterable(map(part.facts, deadline.watching(self._program.predicates))))
        if self._summaries:
            self.possible.add(_DOUBT)
        self.initial = set(self.possible.all)
        self._tables = Tables(self.possible, part.members, deadline, self._summaries)
        core = Tables(self.possible, part.members, deadline, (), part.passing) if part.passing else self._tables
        self._never = {event_of(step, {}) for step in banned_steps(list(split(goal)))}
        is_exact = part.is_whole or self._summaries
        self._rows = instantiate(self._program, core, self._tables, self._banned(), None if is_exact else self.initial)
        self._text_places = world.domain.text_places
        self._bits: dict[Fact, int] = {}
        self._sweeps: dict[tuple[str, tuple[int, ...]], dict[Row, list[Fact]]] = {}
        self._by_seed: dict[Template, dict[Row, list[Conditional]]] = {}
        self._events: dict[Event, int] = {}
        self._numbers = NumberGrounder(part, self._state_condition, self._new_bit)
        self.asked: dict[tuple[Fact, bool], None] = {}  # the goal's literals, and the steps that it wants taken
        self.asked_steps: dict[Event, None] = {}

    def task(self) -> Task:
        instances = [(schema, rows) for schema, rows in self._rows.items() if rows]
        seeds: dict[Template, dict[Row, None]] = {}
        for schema, rows in instances:
            for template, seed, _ in schema.effects:
                seeds.setdefault(template, {}).update(dict.fromkeys(map(seed, rows)))
        effects = {template: template.join.run(list(starts), self._tables) for template, starts in seeds.items()}
        matched = chain(((schema.main, rows) for schema, rows in instances), effects.items())
        deleted = {fact for template, rows in matched for get in template.deletes for fact in map(get, rows)}
        for schema, rows in instances:
            for sweep in schema.sweeps:
                groups = self._swept(sweep)
                deleted.update(fact for key in set(map(sweep.values, rows)) for fact in groups.get(key, ()))
        changing = [f for f in self.possible.all if f not in self.initial or f in deleted or self._is_summary_fact(f)]
        self._bits = {fact: 1 << index for index, fact in enumerate(changing)}
        goal = encode(self._goal, self)
        operators = [
            op for schema, rows in instances if schema.rule.action for op in self._operators(schema, rows, effects)
        ]
        axioms = [(schema, rows) for schema, rows in instances if not schema.rule.action]
        strata = [
            [axiom for schema, rows in group for axiom in self._axioms(schema.main, rows)]
            for _, group in groupby(axioms, key=lambda entry: self._stratum(entry[0]))
        ]
        numbers = self._numbers.numbers(operators, self._wait_events())
        return Task(
            self._bits,
            self._mask(fact for fact in changing if fact in self.initial),
            operators,
            strata,
            self._mask(fact for fact in changing if fact[0] in self._derived),
            self._mask(fact for fact in changing if fact[0] in self._program.position),
            sum(self._events.values()),
            goal,
            self._mask(filter(self._is_summary_fact, changing)) if self._summaries else 0,
            numbers,
        )

    def fact(self, fact: Fact, value: bool) -> Node | Definition:
        definition = self._world.domain.derived.get(fact[0])
        if definition and not definition.cycle:
            return definition
        if self._summaries.isdisjoint(fact):
            self.asked[fact, value] = None
        if self._summaries:
            fact = (fact[0], *map(self._stand_in, fact[1:]))
            if definition or (not value and self._is_summary_fact(fact)):
                return YES
        if bit := self._bits.get(fact):
            return Bits(bit, 0) if value else Bits(0, bit)
        return YES if (fact in self.initial or fact in self._world.facts) == value else NO

    def event(self, event: Event, value: bool) -> Node:
        action, args = event
        text = args[self._text_places.get(action, len(args)) :]
        args = tuple(arg and self._stand_in(arg) for arg in args[: len(args) - len(text)])
        if not value and not self._summaries.isdisjoint(args):
            return YES
        if any(arg is not None and arg not in self._part.objects for arg in args):
            return NO if value else YES
        if event in self._never and not value:  # no operator is made for it
            return YES
        if value:
            self.asked_steps[action, args + text] = None
        bit = self._events.setdefault((action, args + text), self._new_bit())
        return Bits(bit, 0) if value else Bits(0, bit)

    def compare(self, compare: Compare, binding: Binding, value: bool) -> Node:
        return self._numbers.test(compare, binding, value)

    def equal(self, left: str, right: str, value: bool) -> Node:
        left, right = self._stand_in(left), self._stand_in(right)
        return YES if (left == right) == value or (left == right and left in self._summaries) else NO

    def objects(self, quantifier: Exists | ForAll, binding: Binding, some: bool) -> Iterable[str]:
        self._deadline.check()
        scope = quantifier.scope
        if isinstance(scope, str):
            names = list(self._part.members(scope))
        elif len(scope) <= _LISTED_LIMIT and not self._summaries:
            return dict.fromkeys(scope)
        else:
            names = [name for name in dict.fromkeys(map(self._stand_in, scope)) if name in self._part.objects]
        repeats = getattr(quantifier, "count", 1) if some else 0
        return [name for name in names for _ in range(repeats if name in self._summaries else 1)]

    def _new_bit(self) -> int:
        return 1 << len(self._bits) + len(self._events) + len(self._numbers.tests)

    def _state_condition(self, formula: Formula) -> Node:
        """For a formula that is no part of the goal."""
        asked, self.asked = self.asked, {}
        node = encode(formula, self)
        self.asked = asked
        return node.body if type(node) is AtEnd else node

    def _wait_events(self) -> int | None:
        any_wait = (WAIT.name, ()), (WAIT.name, (None,))
        if self._world.domain.actions.get(WAIT.name) != WAIT or not self._never.isdisjoint(any_wait):
            return None
        return sum(self._events.get(event, 0) for event in any_wait)

    def _stand_in(self, name: str) -> str:
        return name if name in self._summaries else self._part.stand_in(name)

    def _is_summary_fact(self, fact: Fact) -> bool:
        return not self._summaries.isdisjoint(fact) if self._summaries else False

    def _mask(self, facts: Iterable[Fact]) -> int:
        return sum([self._bits[fact] for fact in facts])

    def _banned(self) -> dict[str, set[tuple[str | None, ...]]]:
        by_name: dict[str, set[tuple[str | None, ...]]] = {}
        for action, pattern in self._never:
            while pattern[-1:] == (None,):
                pattern = pattern[:-1]
            by_name.setdefault(action, set()).add(pattern)
        signatures = {name: self._world.domain.signature(name) for name in self._world.domain.actions}
        return {
            name: {pattern for pattern in by_name[shown] if len(pattern) <= arity}
            for name, (shown, arity) in signatures.items()
            if shown in by_name
        }

    def _swept(self, sweep: Sweep) -> dict[Row, list[Fact]]:
        if sweep[:2] not in self._sweeps:
            groups = self._sweeps[sweep[:2]] = {}
            key = getter(sweep.columns)
            for fact in self.possible.of(sweep.predicate):
                groups.setdefault(key(fact), []).append(fact)
        return self._sweeps[sweep[:2]]

    def _stratum(self, schema: Schema) -> object:
        head = schema.rule.changes[0].adds[0].predicate
        return self._derived[head].cycle or head

    def _condition(self, template: Template, row: Row) -> _Masks | None:
        bits, true, false = self._bits, 0, 0
        for get in template.true:
            if bit := bits.get(fact := get(row)):
                true |= bit
            elif fact not in self.initial:
                return None
        for get in template.false:
            if bit := bits.get(fact := get(row)):
                false |= bit if not self._is_summary_fact(fact) else 0
            elif fact in self.initial:
                return None
        for compare, value in template.tests:
            binding = {term.name: row[at] for term, at in template.join.columns.items() if isinstance(term, Var)}
            test = self._numbers.test(compare, binding, value)
            if type(test) is not Bits:
                return None
            true, false = true | test.true, false | test.false
        return None if true & false else (true, false)

    def _changes(self, template: Template, row: Row) -> _Masks:
        find, add, delete = self._bits.get, 0, 0
        for get in template.adds:
            add |= find(get(row), 0)
        for get in template.deletes:
            delete |= find(get(row), 0)
        return add, delete

    def _doubt(self, row: Row) -> int:
        """A condition that may be true or false, for a match that rests on summary objects and so may be none."""
        return self._bits[_DOUBT] if self._is_summary_fact(row) else 0

    def _axioms(self, template: Template, rows: list[Row]) -> Iterator[Conditional]:
        for row in rows:
            if condition := self._condition(template, row):
                yield Conditional(condition[0] | self._doubt(row), condition[1], *self._changes(template, row))

    def _operators(self, schema: Schema, rows: list[Row], effects: dict[Template, list[Row]]) -> Iterator[Operator]:
        assert schema.rule.action
        name, found = schema.rule.action.name, {}
        shown, arity = self._world.domain.signature(name)
        events = [(event, bit) for event, bit in self._events.items() if event[0] == shown]
        for quantity in () if self._summaries else required_values(schema.rule.action, self._world.domain):
            columns = schema.main.join.columns
            keys = (
                (quantity.name, *(row[columns[t]] if isinstance(t, Var) else t for t in quantity.args)) for row in rows
            )
            rows = [row for row, key in zip(rows, keys, strict=True) if self._world.number(key) is not None]
        for row in rows:
            self._deadline.check()
            if condition := self._condition(schema.main, row):
                action = GroundAction(name, schema.args(row))
                if (cost := 1 if self._summaries else self._world.cost(action)) is not None:
                    changes = self._changes(schema.main, row)
                    found[row] = operator = Operator(action, cost, *condition, *changes, [], schema.is_move)
                    for event, bit in events:
                        operator.events |= bit if matches(event, shown, action.args[:arity]) else 0
        for sweep in schema.sweeps:
            groups = self._swept(sweep)
            masks = {key: self._mask(groups.get(key, ())) for key in set(map(sweep.values, found))}
            for row, operator in found.items():
                operator.delete |= masks[sweep.values(row)]
        for effect in schema.effects:
            by_seed = self._conditionals(effect, effects[effect.template])
            for row, operator in found.items() if by_seed else ():
                if conditionals := by_seed.get(effect.seed(row)):
                    self._deadline.check()
                    _attach(operator, conditionals)
        for operator in found.values():
            operator.delete &= ~operator.add
            if schema.rule.action.takes_text:
                yield from self._with_texts(operator, events)
            else:
                yield operator

    def _with_texts(self, operator: Operator, events: list[tuple[Event, int]]) -> Iterator[Operator]:
        """The step with each text that the goal gives it, or with one that stands for any other."""
        shown, arity = self._world.domain.signature(operator.action.name)
        args = operator.action.args[:arity]
        asked = [
            (event[1][arity:] or [None])[0]
            for event in self.asked_steps
            if matches((event[0], event[1][:arity]), shown, args)
        ]
        named = {
            text for (action, pattern) in [*self._events, *self._never] if action == shown for text in pattern[arity:]
        }
        other = next(text for text in map(str, count(1)) if text not in named)
        for text in dict.fromkeys(other if text is None else text for text in asked or [None]):
            if not any(matches(event, shown, (*args, text)) for event in self._never):
                action = GroundAction(operator.action.name, (*operator.action.args, text))
                matched = sum(bit for event, bit in events if matches(event, shown, (*args, text)))
                yield replace(operator, action=action, events=matched)

    def _conditionals(self, effect: SideEffect, rows: list[Row]) -> dict[Row, list[Conditional]]:
        """By the row that they start from."""
        if effect.template not in self._by_seed:
            groups = self._by_seed[effect.template] = {}
            for row in self._deadline.watching(rows):
                condition = self._condition(effect.template, row)
                if condition and any(changes := self._changes(effect.template, row)):
                    found = Conditional(condition[0] | self._doubt(row), condition[1], *changes)
                    groups.setdefault(row[: effect.width], []).append(found)
        return self._by_seed[effect.template]


def _attach(operator: Operator, effects: Iterable[Conditional]) -> None:
    needed, barred, conditional = operator.true, operator.false, operator.conditional
    known = needed | barred
    for effect in effects:
        true, false, add, delete = effect
        if (true | false) & known:
            if true & barred or false & needed:
                continue
            true, false = true & ~needed, false & ~barred
            effect = Conditional(true, false, add, delete)
        if true or false:
            conditional.append(effect)
        else:
            operator.add |= add
            operator.delete |= delete
