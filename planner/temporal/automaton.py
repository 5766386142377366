"""A temporal formula as an automaton that reads the states of a trace.

It is nondeterministic: a task tracks every state that it may be in, one fluent each. That keeps "any one of
n things" at n states, not 2^n, and keeps negations out of the guards, which relaxed heuristics need.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Always,
    And,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Until,
    all_of,
    any_of,
    is_temporal,
    negate,
    opposite,
)

MOST_TRANSITIONS = 20_000


@dataclass(frozen=True, slots=True)
class Transition:
    source: int
    guard: Formula
    target: int


@dataclass(frozen=True, slots=True)
class Automaton:
    """It starts in state 0 and reads every state of the trace but the last.

    It accepts if it can reach a state whose ending is true in that last one.
    """

    transitions: tuple[Transition, ...]
    endings: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class _Rest:
    """What is left for the rest of the trace, and whether there must be a rest."""

    duties: frozenset[Formula] = frozenset()
    must_come: bool = False


_Ways: TypeAlias = dict[_Rest, Formula]  # each way to meet a formula: what it leaves, and what it asks of this state


def build_automaton(formula: Formula) -> Automaton:
    """No temporal operator of the formula may stand under a quantifier."""
    order: dict[Formula, int] = {}  # Sets have no stable order, and the same goal must give the same PDDL.
    numbers = {frozenset([formula]): 0}
    states = list(numbers)
    transitions: list[Transition] = []
    endings = []
    order[formula] = 0
    for source, duties in enumerate(states):
        ways = _both(_unfold(duty, order) for duty in sorted(duties, key=order.__getitem__))
        endings.append(any_of(guard for rest, guard in ways.items() if not rest.must_come))
        for rest, guard in ways.items():
            if rest.duties not in numbers:
                numbers[rest.duties] = len(states)
                states.append(rest.duties)
            transitions.append(Transition(source, guard, numbers[rest.duties]))
        _check_size(len(transitions))
    return Automaton(tuple(transitions), tuple(endings))


def _unfold(formula: Formula, order: dict[Formula, int]) -> _Ways:
    """Split a formula into what it asks now and what it leaves for the next state."""

    def later(duty: Formula, *, must_come: bool) -> _Ways:
        order.setdefault(duty, len(order))
        return {_Rest(frozenset([duty]), must_come): TRUE}

    def now(part: Formula) -> _Ways:
        return _unfold(part, order)

    if not is_temporal(formula):
        return {} if formula == FALSE else {_Rest(): formula}
    match formula:
        case And(parts):
            return _both(map(now, parts))
        case Or(parts):
            return _either(map(now, parts))
        case Next(body):
            return later(body, must_come=True)
        case Eventually(body):
            return _either([now(body), later(formula, must_come=True)])
        case Always(body):
            return _both([now(body), later(formula, must_come=False)])
        case Until(hold, release, weak):
            return _either([now(release), _both([now(hold), later(formula, must_come=not weak)])])
        case Not(Next(body)):
            return later(negate(body), must_come=False)
        case Not(body) if not isinstance(body, Exists | ForAll):
            return now(opposite(body))
    raise ValueError(f"a temporal operator stands under a quantifier: {formula}")


def _either(choices: Iterable[_Ways]) -> _Ways:
    return _gather(way for ways in choices for way in ways.items())


def _both(demands: Iterable[_Ways]) -> _Ways:
    def join(left: _Ways, right: _Ways) -> _Ways:
        _check_size(len(left) * len(right))
        return _gather(
            (_Rest(one.duties | other.duties, one.must_come or other.must_come), all_of([guard, other_guard]))
            for one, guard in left.items()
            for other, other_guard in right.items()
        )

    nothing_asked: _Ways = {_Rest(): TRUE}
    return reduce(join, demands, nothing_asked)


def _gather(ways: Iterable[tuple[_Rest, Formula]]) -> _Ways:
    guards: dict[_Rest, list[Formula]] = {}
    for rest, guard in ways:
        guards.setdefault(rest, []).append(guard)
    return {rest: any_of(alternatives) for rest, alternatives in guards.items()}


def _check_size(transitions: int) -> None:
    if transitions > MOST_TRANSITIONS:
        raise InputError(
            f"the goal's order constraints are too intricate to write as PDDL: "
            f"one of them needs an automaton of more than {MOST_TRANSITIONS:,} transitions"
        )
