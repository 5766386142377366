"""The truth of formulas on a finite trace.

A set of moments is an integer whose bit i stands for state i, so one pass over a formula judges the whole trace.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Protocol, TypeAlias

from wayword.logic.arithmetic import evaluate, is_related
from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Definition, Total
from wayword.logic.facts import Facts, FactTable
from wayword.logic.formulas import (
    ANY,
    TEMPORAL,
    Always,
    And,
    Atom,
    Compare,
    Does,
    Equal,
    Eventually,
    Exists,
    Expression,
    Fact,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Scope,
    Step,
    Term,
    Until,
    Var,
    terms,
)
from wayword.logic.readings import Readings

Binding: TypeAlias = Mapping[str, str]  # a variable's name -> an object


_SHORT_LIST = 20


class Start(Protocol):
    """What a trace starts from."""

    @property
    def facts(self) -> Facts: ...

    @property
    def definitions(self) -> Mapping[str, Definition]: ...

    @property
    def totals(self) -> Mapping[str, Total]: ...

    def members(self, type_name: str) -> Collection[str]: ...

    def number(self, quantity: Fact) -> float | None: ...


def ground(atom: Atom, binding: Binding) -> Fact:
    fact = [atom.predicate]
    for term in atom.args:
        fact.append(term if isinstance(term, str) else binding[term.name])
    return tuple(fact)


def unify(args: Sequence[Term], values: Sequence[str], binding: Binding) -> dict[str, str] | None:
    extended = dict(binding)
    for term, value in zip(args, values, strict=True):
        if (extended.setdefault(term.name, value) if isinstance(term, Var) else term) != value:
            return None
    return extended


class Trace:
    """A start and the steps taken from it."""

    def __init__(self, start: Start, deadline: Deadline | None = None) -> None:
        """With a deadline, judging raises OutOfTime: nested quantifiers can take any time."""
        self._start, self._deadline = start, deadline
        self._facts, self._definitions = start.facts, start.definitions
        self._moments: dict[Fact, int] = {}  # of the facts that changed; negative while the fact still holds
        self._added = FactTable()
        self._events: dict[str, list[tuple[tuple[str, ...], int]]] = {}
        self._holders: dict[str, dict[str, None]] = {}  # of some predicates of one argument: the objects now
        self._derived: dict[Fact, int] = {}
        self._deriving: dict[frozenset[str], dict[Fact, int]] = {}
        self._lists: dict[int, tuple[Scope, dict[str, None]]] = {}  # by identity: a long tuple is slow to hash
        self._addends: dict[str, list[tuple[int, float]]] = {}  # of each total: when an amount counts, and the amount
        self.readings = Readings(lambda quantity: start.number(quantity))
        self._now = 1

    def extend(self, step: Step, changes: Mapping[Fact, bool], numbers: Mapping[Fact, float] | None = None) -> None:
        """`numbers` are the new values of quantities, the clock among them."""
        self._now <<= 1
        if numbers:
            self.readings.record(self.length, numbers)
        self._addends.clear()
        self._events.setdefault(step.action, []).append((step.args, self._now))
        self._derived.clear()
        for fact, value in changes.items():
            moments = self._moments.get(fact, -(fact in self._facts))
            if value != (moments < 0):
                self._moments[fact] = moments ^ -self._now
                if value and fact not in self._facts:
                    self._added.add(fact)
                if fact[0] in self._holders and value:
                    self._holders[fact[0]][fact[1]] = None
                elif fact[0] in self._holders:
                    del self._holders[fact[0]][fact[1]]

    @property
    def length(self) -> int:
        """The number of steps."""
        return self._now.bit_length() - 1

    def changes(self) -> dict[Fact, bool]:
        """The last value of each fact that a step touched."""
        return {fact: moments < 0 for fact, moments in self._moments.items()}

    def members(self, type_name: str) -> Collection[str]:
        return self._start.members(type_name)

    def holds(self, formula: Formula, binding: Binding | None = None) -> bool:
        """Whether the trace meets a goal; for a formula with no temporal part, whether it is true in the last state."""
        return bool(self._when(formula, binding or {}, self._now, True))

    def value(self, expression: Expression, binding: Binding | None = None, state: int | None = None) -> float | None:
        """In the last state, or in the one that so many steps lead to."""
        index = self.length if state is None else state
        return evaluate(expression, binding or {}, lambda quantity: self._number(quantity, index))

    def _number(self, quantity: Fact, state: int) -> float | None:
        total = self._start.totals.get(quantity[0])
        if total is None:
            return self.readings.at(state, quantity)
        if quantity[0] not in self._addends:
            names = self._range(total.var, total.type, total.condition, {}, True)
            self._addends[quantity[0]] = [
                (self._when(total.condition, {total.var.name: name}, 2 * self._now - 1), amount)
                for name in names
                if (amount := self.value(total.amount, {total.var.name: name}, 0))
            ]
        return sum(amount for moments, amount in self._addends[quantity[0]] if moments >> state & 1)

    def _when_related(self, formula: Compare, binding: Binding, asked: int) -> int:
        moments = 0
        while asked:
            state = asked.bit_length() - 1
            asked ^= 1 << state
            left, right = self.value(formula.left, binding, state), self.value(formula.right, binding, state)
            moments |= is_related(left, formula.relation, right) << state
        return moments

    def holders(self, predicate: str) -> Collection[str]:
        """The objects of which a stated predicate of one argument is true in the last state."""
        if predicate not in self._holders:
            facts = [*self._facts.of(predicate), *self._added.of(predicate)]
            self._holders[predicate] = {fact[1]: None for fact in facts if self._moments.get(fact, -1) < 0}
        return self._holders[predicate]

    def solutions(
        self, variables: Sequence[tuple[Var, Scope]], condition: Formula, binding: Binding, outermost: bool = False
    ) -> Iterator[Binding]:
        """Each binding that makes the condition true: in the last state or, if `outermost`, as a goal."""
        if not variables:
            if self._when(condition, binding, self._now, outermost):
                yield binding
            return
        free = dict(binding)
        for var, _ in variables:
            free.pop(var.name, None)
        ranges = [(self._range(var, scope, condition, free, True), var.name) for var, scope in variables]
        values, name = min(ranges, key=lambda entry: len(entry[0]))
        if self._deadline:
            self._deadline.check()
        rest = [variable for variable in variables if variable[0].name != name] if values else []
        for value in values:
            yield from self.solutions(rest, condition, {**free, name: value}, outermost)

    def _when(self, formula: Formula, binding: Binding, asked: int, outermost: bool = False) -> int:
        """Those of the moments asked about at which the formula is true."""
        if type(formula) is Atom:
            fact = ground(formula, binding)
            if formula.predicate in self._definitions:
                return self._when_defined(fact, asked)
            moments = self._moments.get(fact)
            return (asked if fact in self._facts else 0) if moments is None else asked & moments
        if type(formula) is Not:
            return asked ^ self._when(formula.body, binding, asked, outermost)
        if type(formula) is And:
            for part in formula.parts:
                if not (asked := self._when(part, binding, asked, outermost)):
                    break
            return asked
        if type(formula) is Or:
            unmet = asked
            for part in formula.parts:
                if not (unmet := unmet ^ self._when(part, binding, unmet, outermost)):
                    break
            return asked ^ unmet
        if isinstance(formula, (Exists, ForAll)):
            return self._when_quantified(formula, binding, asked, outermost)
        if isinstance(formula, TEMPORAL):
            moments = self._when_temporal(formula, binding)
            return asked * (moments & 1) if outermost else asked & moments
        if isinstance(formula, Compare):
            return self._when_related(formula, binding, asked)
        values = [_value(term, binding) for term in terms(formula)]
        if isinstance(formula, Equal):
            return asked if values[0] == values[1] else 0
        assert isinstance(formula, Does)
        return asked & sum(
            moment
            for args, moment in self._events.get(formula.action, ())
            if len(values) <= len(args) and all(value in (None, arg) for value, arg in zip(values, args, strict=False))
        )

    def _when_quantified(self, formula: Exists | ForAll, binding: Binding, asked: int, outermost: bool) -> int:
        """A universal is false where at least one object makes its body false."""
        wanted, count = (True, formula.count) if isinstance(formula, Exists) else (False, 1)
        name = formula.var.name
        inner = dict(binding)
        inner.pop(name, None)
        values = self._range(formula.var, formula.scope, formula.body, inner, wanted)
        if count > len(values):
            return 0 if wanted else asked
        if self._deadline:
            self._deadline.check()
        at_least = [asked] + [0] * count
        for value in values:
            inner[name] = value
            if not (unsettled := asked ^ at_least[count]):
                break
            moments = self._when(formula.body, inner, unsettled, outermost) ^ (0 if wanted else unsettled)
            for n in range(count if moments else 0, 0, -1):
                at_least[n] |= at_least[n - 1] & moments
        return at_least[count] if wanted else asked ^ at_least[count]

    def _when_temporal(self, formula: Eventually | Always | Next | Until, binding: Binding) -> int:
        every = 2 * self._now - 1
        if isinstance(formula, Until):
            hold = self._when(formula.hold, binding, every)
            moments = self._when(formula.release, binding, every) | (hold & self._now if formula.weak else 0)
            shift = 1
            while hold:  # carry the release back through runs of `hold`, twice as far each time
                moments |= hold & moments >> shift
                hold &= hold >> shift
                shift *= 2
            return moments
        moments = self._when(formula.body, binding, every)
        if isinstance(formula, Next):
            return moments >> 1
        if isinstance(formula, Eventually):
            return (1 << moments.bit_length()) - 1
        return every ^ (1 << (every ^ moments).bit_length()) - 1

    def _when_defined(self, fact: Fact, asked: int) -> int:
        cycle = self._definitions[fact[0]].cycle
        if not cycle:
            return self._unfold(fact, asked)
        if fact not in self._derived:
            if cycle in self._deriving:
                return asked & self._deriving[cycle].setdefault(fact, 0)
            table = self._deriving[cycle] = {fact: 0}
            before: dict[Fact, int] = {}
            while table != before:  # the least fixed point, over just the facts that this one asks about
                before = dict(table)
                for pending in reversed(before):
                    table[pending] = self._unfold(pending, 2 * self._now - 1)
            self._derived.update(self._deriving.pop(cycle))
        return asked & self._derived[fact]

    def _unfold(self, fact: Fact, asked: int) -> int:
        definition = self._definitions[fact[0]]
        binding = {var.name: value for (var, _), value in zip(definition.parameters, fact[1:], strict=True)}
        return self._when(definition.body, binding, asked)

    def _range(self, var: Var, scope: Scope, body: Formula, binding: Binding, wanted: bool) -> Collection[str]:
        """The objects in scope, less those that the indexes show can never give the body the wanted value."""
        if isinstance(scope, str):
            members = self._start.members(scope)
        elif len(scope) <= _SHORT_LIST:
            return dict.fromkeys(scope)
        else:
            if id(scope) not in self._lists:
                self._lists[id(scope)] = scope, dict.fromkeys(scope)
            _, members = self._lists[id(scope)]
        leads = self._leads(var.name, body, binding, wanted)
        if leads is None or sum([len(facts) for facts, _ in leads]) > _SHORT_LIST * len(members):
            return members
        return {fact[column]: None for facts, column in leads for fact in facts if fact[column] in members}

    def _leads(
        self, name: str, formula: Formula, binding: Binding, wanted: bool
    ) -> list[tuple[Sequence[Fact], int]] | None:
        """Columns of facts in which the variable's value must stand, or None if it could be anything."""
        if type(formula) is Not:
            return self._leads(name, formula.body, binding, not wanted)
        if type(formula) is Atom:
            return self._atom_leads(name, formula, binding) if wanted else None
        if type(formula) is Does:
            columns = [at for at, term in enumerate(formula.args) if isinstance(term, Var) and term.name == name]
            steps = [args for args, _ in self._events.get(formula.action, ()) if len(args) >= len(formula.args)]
            return [(steps, columns[0])] if wanted and columns else None
        if isinstance(formula, (And, Or)):
            found = [self._leads(name, part, binding, wanted) for part in formula.parts]
            known = [leads for leads in found if leads is not None]
            if isinstance(formula, And) == wanted:
                return min(known, key=lambda leads: sum(len(facts) for facts, _ in leads), default=None)
            return list(chain.from_iterable(known)) if len(known) == len(found) else None
        needs_one = formula.count > 0 and wanted if isinstance(formula, Exists) else not wanted
        if isinstance(formula, (Exists, ForAll)) and needs_one and formula.var.name != name:
            inner = {key: value for key, value in binding.items() if key != formula.var.name}
            return self._leads(name, formula.body, inner, wanted)
        if isinstance(formula, (Eventually, Always)) or (type(formula) is Next and wanted):
            return self._leads(name, formula.body, binding, wanted)
        return None

    def _atom_leads(self, name: str, atom: Atom, binding: Binding) -> list[tuple[Sequence[Fact], int]] | None:
        column, known = 0, []
        for position, term in enumerate(atom.args):
            if isinstance(term, Var) and term.name == name:
                column = position + 1
            elif (value := _value(term, binding)) is not None:
                known.append((position, value))
        predicate = atom.predicate
        if not column or predicate in self._definitions:
            return None
        added, facts = self._added, self._facts
        if not known:
            return [(added.of(predicate), column), (facts.of(predicate), column)]
        if len(known) == 1:
            return [(added.matching(predicate, *known[0]), column), (facts.matching(predicate, *known[0]), column)]
        sources: Iterable[Facts | FactTable] = (added, facts)
        return [(min((source.matching(predicate, *key) for key in known), key=len), column) for source in sources]


def _value(term: Term, binding: Binding) -> str | None:
    return term if isinstance(term, str) else None if term.name == ANY.name else binding.get(term.name)
