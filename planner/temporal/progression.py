"""What is left of a goal part of the way through a run.

The search's monitor progresses bits of one ground task. This progresses the formula itself, and keeps its
quantifiers, so that what is left can be planned for in a world that has changed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import product
from typing import Protocol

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
    conjuncts,
    free_variables,
    is_temporal,
    map_children,
    negate,
    opposite,
)
from wayword.logic.truth import Binding


class Moment(Protocol):
    """A state, with the step that led to it."""

    def holds(self, formula: Formula, binding: Binding) -> bool: ...

    def members(self, type_name: str) -> Collection[str]: ...


def after(goal: Formula, moment: Moment, *, stepped: bool, lenient: bool = False) -> Formula:
    """The goal from this moment on. Unless the robot has `stepped`, what is due at the next step is still to come.

    If `lenient`, the moment is not the robot's doing: a prohibition that it breaks binds again once it is mended.
    """

    def outermost(formula: Formula, binding: Binding, blameless: bool) -> Formula:
        if not is_temporal(formula):
            return formula
        if isinstance(formula, Next):
            return now(formula.body, binding) if stepped else formula
        if isinstance(formula, Always | Until) and blameless:
            return excused(formula, binding)
        if isinstance(formula, Not) and isinstance(formula.body, Eventually):
            return outermost(opposite(formula.body), binding, blameless)
        if isinstance(formula, Eventually | Always | Until):
            return now(formula, binding)
        blameless = blameless and not isinstance(formula, Not)
        return _through(formula, binding, moment, lambda part, values: outermost(part, values, blameless))

    def excused(formula: Always | Until, binding: Binding) -> Formula:
        if (left := now(formula, binding)) != FALSE:
            return left
        if isinstance(formula, Until):
            return Until(negate(formula.hold), formula, formula.weak) if not is_temporal(formula.hold) else FALSE
        if spread := _spread(formula.body):  # the rest of the prohibition still binds
            return outermost(spread, binding, True)
        return formula if is_temporal(formula.body) else Until(negate(formula.body), formula, weak=True)

    def now(formula: Formula, binding: Binding) -> Formula:
        if not is_temporal(formula):
            return TRUE if moment.holds(formula, binding) else FALSE
        match formula:
            case Next():
                return formula
            case Eventually(body):
                return _either([now(body, binding), formula])
            case Always(body):
                return all_of([now(body, binding), formula])
            case Until(hold, release):
                return _either([now(release, binding), all_of([now(hold, binding), formula])])
        return _through(formula, binding, moment, now)

    return outermost(goal, {}, lenient)


def at_end(left: Formula) -> Formula:
    """What the last state must meet, if the run ends with the moment that `left` has read."""
    if isinstance(left, Always | Until | Eventually | Next):
        return TRUE if isinstance(left, Always) or (isinstance(left, Until) and left.weak) else FALSE
    return map_children(left, at_end)


def limits(goal: Formula, wanted: bool = True, outermost: bool = True) -> Formula:
    """The goal less all that it asks to have done: what must not be broken on the way."""
    free = TRUE if wanted else FALSE
    if not is_temporal(goal):
        return free if outermost else goal
    match goal:
        case Not(body):
            return negate(limits(body, not wanted, outermost))
        case Eventually(body) | Always(body):
            return free if isinstance(goal, Eventually) == wanted else type(goal)(limits(body, wanted, False))
        case Until(hold, release):
            return Until(limits(hold, wanted, False), limits(release, wanted, False), weak=wanted)
        case Next(body):
            return free if wanted else Next(limits(body, wanted, False))
        case And(parts) | Or(parts):
            return (all_of if isinstance(goal, And) else any_of)(limits(part, wanted, outermost) for part in parts)
    assert isinstance(goal, Exists | ForAll)
    body = limits(goal.body, wanted, outermost)
    return free if body == free else replace(goal, body=body)


def awaited(left: Formula) -> Iterator[Formula]:
    """The conditions, any of which would be progress if it came about now. For a goal with no quantifiers."""
    if not is_temporal(left):
        yield from (part for part in conjuncts(left) if not isinstance(part, Not) and part != FALSE)
    elif isinstance(left, Eventually):
        yield from awaited(left.body)
    elif isinstance(left, Until) and not left.weak:
        yield from awaited(left.release)
    elif isinstance(left, And | Or):
        first = [part for part in left.parts if not is_temporal(part)] if isinstance(left, And) else []
        for part in first or left.parts:
            yield from awaited(part)


def _spread(body: Formula) -> Formula | None:
    """`always body` with `always` moved one level in, if the body is a conjunction."""
    match body:
        case And(parts):
            return And(tuple(map(Always, parts)))
        case ForAll(var, scope, inner):
            return ForAll(var, scope, Always(inner))
        case Not(Or() | Exists(count=1) as denied):
            return _spread(opposite(denied))
    return None


def _through(
    formula: Formula, binding: Binding, moment: Moment, read: Callable[[Formula, Binding], Formula]
) -> Formula:
    """Reads the parts of a connective or a quantifier. Objects that have got equally far stay under one quantifier."""
    if isinstance(formula, Not):
        return negate(read(formula.body, binding))
    if isinstance(formula, And | Or):
        parts = [read(part, binding) for part in formula.parts]
        return all_of(parts) if isinstance(formula, And) else _either(parts)
    assert isinstance(formula, Exists | ForAll)
    var, scope = formula.var, formula.scope
    groups: dict[Formula, list[str]] = {}
    for name in moment.members(scope) if isinstance(scope, str) else dict.fromkeys(scope):
        groups.setdefault(read(formula.body, {**binding, var.name: name}), []).append(name)

    def some(body: Formula, count: int) -> Formula:
        if count and var in free_variables(body):
            return Exists(var, tuple(groups[body]), body, count)
        return body if count else TRUE

    if isinstance(formula, ForAll):
        return all_of(
            ForAll(var, tuple(names), body) if var in free_variables(body) else body for body, names in groups.items()
        )
    groups.pop(FALSE, None)
    needed = max(0, formula.count - len(groups.pop(TRUE, ())))
    if needed == 1:
        return _either([some(body, 1) for body in groups])
    shares = product(*(range(min(needed, len(names)) + 1) for names in groups.values()))
    return _either([all_of(map(some, groups, share)) for share in shares if sum(share) == needed])


def _either(parts: list[Formula]) -> Formula:
    """The disjunction, less each option that asks more than another."""
    whole = any_of(parts)
    if not isinstance(whole, Or):
        return whole
    kept: list[Formula] = []
    for option in whole.parts:
        if not any(_entails(option, other) for other in kept):
            kept = [*(other for other in kept if not _entails(other, option)), option]
    return any_of(kept)


def _entails(strong: Formula, weak: Formula) -> bool:
    """True only if it does, by the look of the two."""
    if strong == weak:
        return True
    if isinstance(weak, And):
        return all(_entails(strong, part) for part in weak.parts)
    if isinstance(strong, And | Or):
        return (any if isinstance(strong, And) else all)(_entails(part, weak) for part in strong.parts)
    if isinstance(weak, Or):
        return any(_entails(strong, part) for part in weak.parts)
    if isinstance(strong, Exists) and strong.count:
        return strong.var not in free_variables(weak) and _entails(strong.body, weak)
    if isinstance(weak, Eventually) and isinstance(strong, Eventually):
        return _entails(strong.body, weak) or _entails(strong.body, weak.body)
    if isinstance(weak, Eventually) and isinstance(strong, Until) and not strong.weak:
        return _entails(strong.release, weak) or _entails(strong.release, weak.body)
    return False
