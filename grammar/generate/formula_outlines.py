"""A goal cut down to what a reader must check: its sequences, its last state and its limits, each said once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from wayword.logic.formulas import (
    TRUE,
    Always,
    Atom,
    Compare,
    Does,
    Equal,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Term,
    Until,
    Var,
    all_of,
    conjuncts,
    is_temporal,
    map_children,
    negate,
    substitute,
    walk,
)

EACH = Var("each")  # stands for the things of which the same is said
_MOST_MERGED = 60  # sequences


@dataclass(frozen=True, slots=True)
class Milestone:
    fact: Formula
    at_once: bool = False  # by the very next step


Order = tuple[Milestone, ...]


@dataclass
class Digest:
    choices: list[Exists] = field(default_factory=list)  # whose variables are free in the rest
    orders: list[Order] = field(default_factory=list)
    finals: list[Formula] = field(default_factory=list)
    limits: list[Formula] = field(default_factory=list)


def digest(goal: Formula) -> Digest:
    found = Digest()
    for part in _opened(goal, found.choices):
        if not is_temporal(part):
            found.finals.append(part)
        elif order := _order(part):
            found.orders.append(order)
        else:
            found.limits.append(part)
    found.orders = _merged([order for order in found.orders if not _only_sets_out(order)])
    found.finals = [final for final in found.finals if not any(_ends_with(order, final) for order in found.orders)]
    return found


def _opened(goal: Formula, choices: list[Exists]) -> Iterator[Formula]:
    for part in conjuncts(goal):
        if isinstance(part, Exists) and is_temporal(part) and all(part.var != known.var for known in choices):
            choices.append(part)
            yield from _opened(part.body, choices)
        elif isinstance(part, Or) and len(rest := [each for each in part.parts if not isinstance(each, Equal)]) == 1:
            yield rest[0] if is_temporal(rest[0]) else part  # a wait that one of the choices is spared
        else:
            yield part


def _order(formula: Formula) -> Order | None:
    """The moments that it asks for in turn, and then what it holds back until they have come."""
    milestones: list[Milestone] = []
    held_back: Formula | None = None
    link: Formula | None = formula
    while link is not None:
        at_once = isinstance(link, Next) and not isinstance(link.body, Eventually | Until)
        link = link.body if isinstance(link, Next) and milestones and not at_once else link
        if not (
            isinstance(link, Eventually) or (isinstance(link, Until) and not link.weak) or (at_once and milestones)
        ):
            return None
        body = link.release if isinstance(link, Until) else link.body  # type: ignore[union-attr]
        later = [part for part in conjuncts(body) if is_temporal(part)]
        fact = all_of(part for part in conjuncts(body) if part not in later and not _is_about_to_change(part, later))
        fact = _without_lids(fact)
        if len(later) > 1:
            return None
        waits = isinstance(link, Until) and not set(conjuncts(negate(link.hold))) <= set(conjuncts(body))
        held_back = negate(link.hold) if isinstance(link, Until) and waits and link.hold != TRUE else None
        if at_once and milestones[-1].fact == TRUE:  # "not so, and then so" is one moment
            milestones[-1] = Milestone(fact)
        else:
            milestones.append(Milestone(fact, at_once))
        link = later[0] if later else None
    if isinstance(held_back, Not) and len(getattr(held_back.body, "args", ())) > 1:
        held_back = None  # a thing only stays where it was put
    return (*milestones, *([Milestone(held_back)] if held_back else []))


def _without_lids(fact: Formula) -> Formula:
    """That a machine is still closed when it is switched on is no job of its own."""
    atoms = {part: part.body if isinstance(part, Not) else part for part in conjuncts(fact)}
    worked = {atom.args for atom in atoms.values() if isinstance(atom, Atom) and atom.predicate != "open"}
    return all_of(
        part
        for part, atom in atoms.items()
        if not (isinstance(atom, Atom) and atom.predicate == "open" and atom.args in worked)
    )


def _only_sets_out(order: Order) -> bool:
    """Another order says where the person is led."""
    last = order[-1].fact
    return len(order) > 1 and isinstance(last, Does) and last.action == "lead"


def _is_about_to_change(part: Formula, later: Sequence[Formula]) -> bool:
    return any(isinstance(each, Next) and {*conjuncts(negate(part))} <= {*conjuncts(each.body)} for each in later)


def _is_same(one: Milestone, other: Milestone) -> bool:
    """A step that is held back is named without its time or its place."""
    first, second = set(conjuncts(one.fact)), set(conjuncts(other.fact))
    extra = first ^ second
    return (first <= second or second <= first) and not any(isinstance(part, Does) for part in extra)


def _merged(orders: list[Order]) -> list[Order]:
    """Those that overlap end to end become one, and those that another has within it are left out."""
    orders = list(dict.fromkeys(orders))
    if len(orders) > _MOST_MERGED:
        return orders
    merged: list[Order] = []
    for order in orders:
        for index, known in enumerate(merged):
            if whole := _joined(known, order) or _joined(order, known):
                merged[index] = whole
                break
        else:
            merged.append(order)
    merged = _side_by_side([each for each in merged if not any(_lies_within(each, other) for other in merged)])
    return merged if len(merged) == len(orders) else _merged(merged)


def _lies_within(order: Order, longer: Order) -> bool:
    rest = iter(longer)
    return len(order) < len(longer) and all(any(_is_same(each, other) for other in rest) for each in order)


def _joined(first: Order, second: Order) -> Order | None:
    starts = [at for at in range(len(first)) if all(map(_is_same, first[at:], second))]
    if not starts:
        return None
    at = next((each for each in starts if each + len(second) > len(first) and len(second) > 2), starts[0])
    shared = (
        replace(max(pair, key=lambda each: len(conjuncts(each.fact))), at_once=pair[0].at_once or pair[1].at_once)
        for pair in zip(first[at:], second, strict=False)
    )
    return (*first[:at], *shared, *first[at + len(second) :], *second[len(first) - at :])


def _side_by_side(orders: list[Order]) -> list[Order]:
    """ "a, then c" and "b, then c" are "a and b, then c"."""
    merged: list[Order] = []
    for order in orders:
        for index, known in enumerate(merged):
            differing = [at for at, pair in enumerate(zip(known, order, strict=False)) if pair[0] != pair[1]]
            if len(known) == len(order) > 1 and len(differing) == 1 and not _has_time(known + order):
                at = differing[0]
                merged[index] = (*known[:at], Milestone(all_of([known[at].fact, order[at].fact])), *known[at + 1 :])
                break
        else:
            merged.append(order)
    return merged


def _has_time(order: Order) -> bool:
    return any(isinstance(part, Compare) for each in order for part in conjuncts(each.fact))


def _ends_with(order: Order, final: Formula) -> bool:
    """Whether the order says it already, and nothing more of that thing afterwards."""
    for milestone in reversed(order):
        if final in conjuncts(milestone.fact):
            return True
        if any(_aspect(part) == _aspect(final) for part in conjuncts(milestone.fact)):
            return False
    return False


def _aspect(literal: Formula) -> object:
    atom = literal.body if isinstance(literal, Not) else literal
    if not isinstance(atom, Atom):
        return literal
    return (
        atom.predicate if atom.predicate.startswith("robot_") else (atom.args[:1], len(atom.args) > 1 or atom.predicate)
    )


def grouped(parts: Sequence[Formula]) -> list[tuple[Formula, list[str]]]:
    """Parts that differ only in one thing that they are about, as one formula about EACH and those things."""
    by_first, by_second = (Counter(_pattern(part, index)[0] for part in parts) for index in (0, 1))
    groups: dict[Formula, list[str]] = {}
    for part in parts:
        first, second = _pattern(part, 0), _pattern(part, 1)
        pattern, names = second if by_first[first[0]] == 1 < by_second[second[0]] and is_temporal(part) else first
        groups.setdefault(pattern, []).extend(names)
    return list(groups.items())


def _pattern(part: Formula, index: int) -> tuple[Formula, list[str]]:
    if isinstance(part, ForAll) and not isinstance(part.scope, str):
        return _untolerated(substitute(part.body, {part.var: EACH})), list(part.scope)
    names = [term for term in _terms(part)[index : index + 1] if isinstance(term, str)]
    if not names or any(isinstance(inner, Exists | ForAll) for inner in walk(part)):
        return part, []
    return _renamed(part, names[0], EACH), names


def _untolerated(formula: Formula) -> Formula:
    """ "It may stay so, but never comes about again" is said as "never", if it is said of many things."""
    match formula:
        case Until(state, Always(Not(again)) as never, True) if state == again:
            return never
        case Until(state, Until(Not(again), _, True) as limited, True) if state == again:
            return limited
    return formula


def _terms(formula: Formula) -> list[Term]:
    return [arg for part in walk(formula) if isinstance(part, Atom | Does) for arg in part.args]


def _renamed(formula: Formula, old: str, new: Term) -> Formula:
    if isinstance(formula, Atom | Does):
        return replace(formula, args=tuple(new if arg == old else arg for arg in formula.args))
    return map_children(formula, lambda part: _renamed(part, old, new))
