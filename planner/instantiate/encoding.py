"""A goal as a ground formula over bits: quantifiers spelt out, and negation moved onto the facts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, TypeAlias

from wayword.logic.definitions import Definition
from wayword.logic.formulas import (
    Always,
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
    Next,
    Not,
    Or,
    Until,
    Var,
    is_temporal,
)
from wayword.logic.truth import Binding, ground
from wayword.planner.temporal.ltlf import NO, YES, AtEnd, Node, Then, at_least, every, hold

Event: TypeAlias = tuple[str, tuple[str | None, ...]]  # an action and its leading arguments; None matches any


class Vocabulary(Protocol):
    """What the leaves of a formula stand for. `value` is the truth value that the formula asks of them."""

    def fact(self, fact: Fact, value: bool) -> Node | Definition:
        """A node, or a definition to spell out in the fact's place."""

    def event(self, event: Event, value: bool) -> Node: ...

    def equal(self, left: str, right: str, value: bool) -> Node: ...

    def compare(self, compare: Compare, binding: Binding, value: bool) -> Node: ...

    def objects(self, quantifier: Exists | ForAll, binding: Binding, some: bool) -> Iterable[str]:
        """The objects to try; `some` says that the formula asks for some of them, not all."""


def matches(event: Event, action: str, args: tuple[str, ...]) -> bool:
    name, pattern = event
    fits = name == action and len(pattern) <= len(args)
    return fits and all(wanted is None or wanted == arg for wanted, arg in zip(pattern, args, strict=False))


def event_of(does: Does, binding: Binding) -> Event:
    return does.action, tuple(binding.get(term.name) if isinstance(term, Var) else term for term in does.args)


def encode(goal: Formula, vocabulary: Vocabulary) -> Node:
    """To be true in the first state of a trace exactly when the trace meets the goal."""

    def node(formula: Formula, binding: Binding, value: bool, outermost: bool = False) -> Node:
        if outermost and not is_temporal(formula):
            last = node(formula, binding, value)
            return last if last in (YES, NO) else AtEnd(last)
        match formula:
            case Atom():
                meaning = vocabulary.fact(fact := ground(formula, binding), value)
                if not isinstance(meaning, Definition):
                    return meaning
                names = [var.name for var, _ in meaning.parameters]
                return node(meaning.body, dict(zip(names, fact[1:], strict=True)), value)
            case Not(body):
                return node(body, binding, not value, outermost)
            case And(parts) | Or(parts):
                return combine(((part, binding) for part in parts), isinstance(formula, And) == value, value, outermost)
            case Exists(var, _, body) | ForAll(var, _, body):
                some = isinstance(formula, Exists) == value
                cases = [(body, {**binding, var.name: name}) for name in vocabulary.objects(formula, binding, some)]
                if isinstance(formula, ForAll) or formula.count == 1:
                    return combine(cases, not some, value, outermost)
                number = formula.count if value else len(cases) - formula.count + 1
                return at_least(number, [node(*case, value, outermost) for case in cases])
            case Does():
                return vocabulary.event(event_of(formula, binding), value)
            case Equal(left, right):
                _, first, second = ground(Atom("=", (left, right)), binding)
                return vocabulary.equal(first, second, value)
            case Compare():
                return vocabulary.compare(formula, binding, value)
            case Eventually(body) | Always(body):
                inner = node(body, binding, value)
                return hold(YES, inner, False) if isinstance(formula, Eventually) == value else hold(inner, NO, True)
            case Next(body):
                return Then(node(body, binding, value), not value)
            case Until(kept, release, weak):
                first_node, second_node = node(kept, binding, value), node(release, binding, value)
                if value:
                    return hold(first_node, second_node, weak)
                return hold(second_node, every([first_node, second_node]), not weak)

    def combine(cases: Iterable[tuple[Formula, Binding]], all_needed: bool, value: bool, outermost: bool) -> Node:
        found = []
        for formula, binding in cases:
            found.append(part := node(formula, binding, value, outermost))
            if part == (NO if all_needed else YES):
                return part
        return every(found) if all_needed else at_least(1, found)

    return node(goal, {}, True, outermost=True)
