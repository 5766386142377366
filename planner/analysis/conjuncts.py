"""A goal taken apart into the separate things that it demands."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

from wayword.logic.formulas import (
    FALSE,
    TEMPORAL,
    TRUE,
    Always,
    And,
    Atom,
    Compare,
    Does,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Scope,
    Until,
    Var,
    all_of,
    children,
    conjuncts,
    free_variables,
    is_temporal,
    map_children,
    negate,
    opposite,
    substitute,
)
from wayword.worlds.world import World

_MAX_SPELT_OUT = 2000
_MAX_OPTIONS = 40


def split(formula: Formula, room: int = _MAX_SPELT_OUT) -> Iterator[Formula]:
    """Conjuncts, found also under negation, `always` and listed quantifiers, of up to `room` cases in all."""
    match formula:
        case And(parts):
            for part in parts:
                yield from split(part, room)
        case Not(Or() | Not() | Eventually() | Exists(count=1) as body):
            yield from split(opposite(body), room)
        case ForAll(var, tuple(names), body) if len(names) <= room:
            for name in names:
                yield from split(substitute(body, {var: name}), room // len(names))
        case Exists(var, tuple(names), body, count) if count == len(set(names)) <= room:
            yield from split(ForAll(var, names, body), room)
        case Always(body):
            yield from map(Always, split(body, room))
        case _:
            yield formula


def banned_steps(demands: list[Formula]) -> Iterator[Does]:
    for demand in demands:
        match demand:
            case Always(Not(Does() as step)):
                yield step


def always_true(demands: list[Formula]) -> Iterator[Formula]:
    return (demand.body for demand in demands if isinstance(demand, Always))


def kept_throughout(demands: list[Formula]) -> Iterator[Formula]:
    """What the demands hold true from the start: to the end, or until something releases it."""
    for demand in demands:
        if isinstance(demand, Always | Until):
            yield from (part for part in split(children(demand)[0]) if not free_variables(part))


def mentions(formula: Formula, value: bool = True) -> Iterator[tuple[Atom | Does, bool]]:
    """Each atom and event, with the truth value that serves the formula."""
    if isinstance(formula, Atom | Does):
        yield formula, value
    for part in children(formula):
        yield from mentions(part, value != isinstance(formula, Not))


def counts_steps(formula: Formula, value: bool = True, awaited: bool = True) -> bool:
    """Whether a step that changes nothing of note could help to meet the formula, by passing the time."""
    match formula:
        case Next(body):  # a step that must come anyway needs no other before it
            later = body.body if isinstance(body, Eventually) else body.release if isinstance(body, Until) else body
            is_step = value and any(isinstance(part, Does) for part in conjuncts(later))
            return not is_step or (isinstance(body, Until) and body.weak) or counts_steps(body, value, awaited)
        case Does():
            return awaited and not value
        case Always(body) if value and _bars_a_change(body, True):
            return False
        case Eventually(body) | Always(body):
            return counts_steps(body, value, isinstance(formula, Eventually) == value)
        case Until(hold, release):
            return counts_steps(hold, value, not value) or counts_steps(release, value, True)
    return any(counts_steps(part, value != isinstance(formula, Not), awaited) for part in children(formula))


def _bars_a_change(formula: Formula, value: bool) -> bool:
    """Whether it only rules out that some state follows some other, which an idle step before them would not mend."""
    if isinstance(formula, Next):
        asks_for_step = any(isinstance(part, Does) and wanted for part, wanted in mentions(formula.body, value))
        return not (value or is_temporal(formula.body) or asks_for_step)
    if isinstance(formula, (Does, *TEMPORAL)):
        return False
    return all(_bars_a_change(part, value != isinstance(formula, Not)) for part in children(formula))


def without_comparisons(formula: Formula, value: bool = True) -> Formula:
    """The formula, if each comparison came out as is wanted of it."""
    if isinstance(formula, Compare):
        return TRUE if value else FALSE
    return map_children(formula, lambda part: without_comparisons(part, value != isinstance(formula, Not)))


def alternatives(part: Formula, world: World) -> list[Formula]:
    """The ways to meet a disjunction, if they are few."""
    if isinstance(part, Not) and isinstance(part.body, And):
        part = Or(tuple(map(negate, part.body.parts)))
    if isinstance(part, Or):
        return list(part.parts) if len(part.parts) <= _MAX_OPTIONS else []
    if not isinstance(part, Exists):
        return []
    names = world.members(part.scope) if isinstance(part.scope, str) else part.scope
    if len(names) > _MAX_OPTIONS or comb(len(names), part.count) > _MAX_OPTIONS:
        return []
    cases = [substitute(part.body, {part.var: name}) for name in dict.fromkeys(names)]
    return list(map(all_of, combinations(cases, part.count)))


def smallest(parts: list[Formula], fail: Callable[[list[Formula]], bool]) -> list[Formula]:
    """Of parts that fail together, some that fail and of which none can be spared (QuickXplain, Junker 2004)."""

    def needed(given: list[Formula], rest: list[Formula], check: bool) -> list[Formula]:
        if check and fail(given):
            return []
        if len(rest) == 1:
            return rest
        left, right = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        from_right = needed(given + left, right, True)
        return needed(given + from_right, left, bool(from_right)) + from_right

    return needed([], parts, False) if parts else []


def prenex(formula: Formula) -> tuple[list[tuple[Var, Scope]], Formula]:
    """The formula as a body that holds for all values of some variables."""
    variables: list[tuple[Var, Scope]] = []
    while (found := _outermost(formula)) and all(found.var != var for var, _ in variables):
        variables.append((found.var, found.scope))
        formula = found.body
    return variables, formula


def _outermost(formula: Formula) -> ForAll | None:
    """The formula with a universal quantifier moved to the front, if it has one that can be."""
    match formula:
        case ForAll():
            return formula
        case Not(Exists(count=1) | Eventually() | And() as denied):
            return _outermost(opposite(denied))
        case Not(Not(body)):
            return _outermost(body)
        case Always(body) if inner := _outermost(body):
            return ForAll(inner.var, inner.scope, Always(inner.body))
        case Or(parts):
            for at, part in enumerate(parts):
                others = (*parts[:at], *parts[at + 1 :])
                if (inner := _outermost(part)) and inner.var not in free_variables(Or(others)):
                    return ForAll(inner.var, inner.scope, Or((*others, inner.body)))
    return None
