"""Prohibitions that enter the search only once a plan has broken them, and then only for the objects concerned.

Most standing rules have no bearing on most instructions, and one about two kinds has an instance for every pair. So a
plan is sought without them and checked against them as they are written. If there is no plan without a rule, there is
none with it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from wayword.logic.formulas import (
    TIMES,
    Always,
    Compare,
    Does,
    Eventually,
    ForAll,
    Formula,
    Next,
    Not,
    Scope,
    Until,
    Var,
    all_of,
    children,
    comparisons,
    conjuncts,
    is_temporal,
    named_objects,
    quantities,
    substitute,
    walk,
)
from wayword.logic.truth import Trace
from wayword.planner.analysis.conjuncts import mentions, prenex
from wayword.worlds.domain import WAIT

_FEW_RULES = 4  # with no variables and no numbers: so few are cheaper to plan with than to check afterwards
_FEW_BREACHES = 12
_WHOLE_AT = 4  # the time of being broken at which a rule is taken in whole


@dataclass
class _Rule:
    demand: Formula
    variables: list[tuple[Var, Scope]]
    body: Formula
    breaches: dict[tuple[str, ...], None] = field(default_factory=dict)
    times_broken: int = 0

    def in_force(self) -> list[Formula]:
        """The instances that were broken; then those with any value of the last variable as well; at last, all."""
        if not self.times_broken:
            return []
        if not self.variables or self.times_broken >= _WHOLE_AT:
            return [self.demand]
        names = [var for var, _ in self.variables]
        parts = [substitute(self.body, dict(zip(names, values, strict=True))) for values in self.breaches]
        if self.times_broken > 1:
            wider = ForAll(*self.variables[-1], self.body)
            parts += [substitute(wider, dict(zip(names, values[:-1], strict=False))) for values in self.breaches]
        return conjuncts(all_of(parts))


class LazyRules:
    def __init__(self, demands: Iterable[Formula], start: Trace) -> None:
        self._demands = list(demands)
        self._rules: list[_Rule] = []
        self._named: dict[str, None] = {}  # by the other demands
        for demand in self._demands:
            if is_prohibition(demand) or (_only_denies(demand) and start.holds(demand)):
                self._rules.append(_Rule(demand, *prenex(demand)))
            else:
                self._named |= dict.fromkeys(named_objects(demand))
        plain = [rule for rule in self._rules if not rule.variables and not comparisons(rule.body)]
        for rule in plain:
            if len(plain) <= _FEW_RULES or self._named.keys() >= set(named_objects(rule.body)):
                rule.times_broken = _WHOLE_AT
        self._rounds = 0
        self._origins: dict[Formula, Formula] = {}

    @property
    def is_whole(self) -> bool:
        return all(rule.times_broken >= _WHOLE_AT for rule in self._rules)

    def goal(self) -> Formula:
        """The demands, less what no plan has broken yet."""
        goal = self._in_force()
        # A rule about hours binds all through a wait, which the states of a trace do not show.
        hourly = [rule for rule in self._rules if rule.times_broken < _WHOLE_AT and _is_timed(rule.body)]
        if not (hourly and _is_timed(goal)):
            return goal
        for rule in hourly:
            rule.times_broken = _WHOLE_AT
        return self._in_force()

    def _in_force(self) -> Formula:
        rules = {id(rule.demand): rule for rule in self._rules}
        self._origins = {
            part: demand
            for demand in self._demands
            for part in (rules[id(demand)].in_force() if id(demand) in rules else [demand])
        }
        return all_of(self._origins)

    def origins(self, parts: Iterable[Formula]) -> list[Formula]:
        """The demands that these conjuncts of the last goal come from."""
        return list(dict.fromkeys(self._origins.get(part, part) for part in parts))

    def tighten(self, trace: Trace) -> bool:
        """Take in what the trace breaks. False if it breaks nothing."""
        is_broken = False
        for rule in (rule for rule in self._rules if rule.times_broken < _WHOLE_AT):
            found = trace.solutions(rule.variables, Not(rule.body), {}, outermost=True)
            breaches = [tuple(values[var.name] for var, _ in rule.variables) for values in islice(found, _FEW_BREACHES)]
            if breaches:
                is_broken = True
                rule.breaches |= dict.fromkeys([*breaches, *self._likely(rule, breaches[0], trace)])
                rule.times_broken += 1 if rule.variables else _WHOLE_AT
        self._rounds += 1
        if is_broken and self._rounds >= _WHOLE_AT - 1:  # as when each of very many rooms has a rule of its own
            for rule in (rule for rule in self._rules if not rule.variables):
                rule.times_broken = _WHOLE_AT
        return is_broken

    def _likely(self, rule: _Rule, breach: tuple[str, ...], trace: Trace) -> Iterator[tuple[str, ...]]:
        """The instances that the next plan may well break: the same, but for another object that the goal names."""
        for at, (_, scope) in enumerate(rule.variables):
            members = trace.members(scope) if isinstance(scope, str) else set(scope)
            for name in islice(filter(members.__contains__, self._named), _FEW_BREACHES):
                yield *breach[:at], name, *breach[at + 1 :]


def _is_timed(formula: Formula) -> bool:
    return any(
        (isinstance(part, Does) and part.action == WAIT.name)
        or (isinstance(part, Compare) and any(quantity in TIMES for quantity in quantities(part)))
        for part in walk(formula)
    )


def _only_denies(formula: Formula) -> bool:
    """Of the last state, as "nothing is left in the hall" does."""
    return not is_temporal(formula) and not comparisons(formula) and not any(value for _, value in mentions(formula))


def is_prohibition(formula: Formula, value: bool = True, outermost: bool = True) -> bool:
    """Whether it asks for nothing to be done, whatever it forbids."""
    if isinstance(formula, Next):
        return not value and is_prohibition(formula.body, value, False)
    if isinstance(formula, Always | Eventually | Until):
        may_wait = isinstance(formula, Always) or (isinstance(formula, Until) and formula.weak)
        return may_wait == value and all(is_prohibition(part, value, False) for part in children(formula))
    parts = children(formula)
    if not parts:
        return not outermost
    return all(is_prohibition(part, value != isinstance(formula, Not), outermost) for part in parts)
