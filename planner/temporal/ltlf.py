"""Ground temporal formulas over bits, and the automaton that progression unfolds from one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias


class Bits(NamedTuple):
    """These bits are set and those are clear."""

    true: int
    false: int


class AtLeast(NamedTuple):
    number: int
    parts: tuple[Node, ...]


class Hold(NamedTuple):
    """`hold` until `release`, which need never come if weak."""

    hold: Node
    release: Node
    weak: bool


class Then(NamedTuple):
    """The body is true in the next state, which need not exist if weak."""

    body: Node
    weak: bool


class AtEnd(NamedTuple):
    body: Node


Node: TypeAlias = Bits | AtLeast | Hold | Then | AtEnd
YES = Bits(0, 0)
NO = AtLeast(1, ())
_MAX_TERMS = 64


def at_least(number: int, parts: Iterable[Node]) -> Node:
    given = list(parts)
    open_parts = [part for part in given if part != YES and part != NO]
    number -= given.count(YES)
    if number <= 0 or number > len(open_parts):
        return YES if number <= 0 else NO
    if number == len(open_parts):
        return _every(open_parts)
    if number == 1:
        open_parts = list(dict.fromkeys(option for part in open_parts for option in options(part)))
    return open_parts[0] if len(open_parts) == 1 else AtLeast(number, tuple(open_parts))


def every(parts: Iterable[Node]) -> Node:
    given = list(parts)
    return at_least(len(given), given)


def _every(parts: list[Node]) -> Node:
    true = false = 0
    others: dict[Node, None] = {}
    for part in (inner for outer in parts for inner in demands(outer)):
        if type(part) is Bits:
            true |= part.true
            false |= part.false
        else:
            others[part] = None
    kept = (Bits(true, false), *others) if true | false else tuple(others)
    return NO if true & false else kept[0] if len(kept) == 1 else AtLeast(len(kept), kept)


def demands(node: Node) -> tuple[Node, ...]:
    """The parts of a conjunction."""
    return node.parts if type(node) is AtLeast and node.number == len(node.parts) else (node,)


def options(node: Node) -> tuple[Node, ...]:
    """The parts of a disjunction."""
    return node.parts if type(node) is AtLeast and node.number == 1 else (node,)


def hold(kept: Node, release: Node, weak: bool) -> Node:
    if release == YES or kept == NO:
        return release
    if release == NO and not weak:
        return NO
    return YES if kept == YES and weak else Hold(kept, release, weak)


def nodes(node: Node) -> Iterator[Node]:
    yield node
    if type(node) is AtLeast:
        for part in node.parts:
            yield from nodes(part)
    elif type(node) is Hold:
        yield from nodes(node.hold)
        yield from nodes(node.release)
    elif isinstance(node, Then | AtEnd):
        yield from nodes(node.body)


def with_leaves(node: Node, change: Callable[[Bits], Bits]) -> Node:
    if type(node) is Bits:
        return change(node)
    if type(node) is AtLeast:
        return AtLeast(node.number, tuple(with_leaves(part, change) for part in node.parts))
    if type(node) is Hold:
        return Hold(with_leaves(node.hold, change), with_leaves(node.release, change), node.weak)
    assert isinstance(node, Then | AtEnd)
    return node._replace(body=with_leaves(node.body, change))


def simplified(node: Node, change: Callable[[Bits], Node]) -> Node:
    """With its leaves changed, and folded where that settles a part."""
    if type(node) is Bits:
        return change(node)
    if type(node) is AtLeast:
        return at_least(node.number, [simplified(part, change) for part in node.parts])
    if type(node) is Hold:
        return hold(simplified(node.hold, change), simplified(node.release, change), node.weak)
    assert isinstance(node, Then | AtEnd)
    body = simplified(node.body, change)
    return body if type(node) is AtEnd and body in (YES, NO) else node._replace(body=body)


def mentioned(node: Node) -> Bits:
    """The bits that the formula somewhere wants set, and those that it somewhere wants clear."""
    true = false = 0
    for part in nodes(node):
        if type(part) is Bits:
            true |= part.true
            false |= part.false
    return Bits(true, false)


def true_at_end(node: Node, bits: int) -> bool:
    """Whether the formula is true if the trace ends with this state."""
    if type(node) is Bits:
        return bits & node.true == node.true and not bits & node.false
    if type(node) is AtLeast:
        if node.number == len(node.parts):
            return all(true_at_end(part, bits) for part in node.parts)
        return sum([true_at_end(part, bits) for part in node.parts]) >= node.number
    if type(node) is Hold:
        return true_at_end(node.release, bits) or (node.weak and true_at_end(node.hold, bits))
    assert isinstance(node, Then | AtEnd)
    return node.weak if isinstance(node, Then) else true_at_end(node.body, bits)


def may_hold(node: Node, true: int, false: int) -> bool:
    """Of a formula about one state, in which these bits may be set and those may be clear."""
    if type(node) is Bits:
        return not (node.true & ~true or node.false & ~false)
    assert type(node) is AtLeast
    return sum([may_hold(part, true, false) for part in node.parts]) >= node.number


def progress(node: Node, bits: int) -> Node:
    """What must be true from the next state on, if the trace goes on after this one."""
    if type(node) is Bits:
        return YES if true_at_end(node, bits) else NO
    if type(node) is AtLeast:
        parts = [progress(part, bits) for part in node.parts]
        return _either(parts) if node.number == 1 else at_least(node.number, parts)
    if type(node) is Hold:
        return _either([progress(node.release, bits), every([progress(node.hold, bits), node])])
    return node.body if type(node) is Then else node


def _either(parts: list[Node]) -> Node:
    """A disjunction in normal form, so that progression reaches finitely many formulas."""
    simple = at_least(1, parts)
    if len(options(simple)) < 2:
        return simple
    terms: dict[frozenset[Node], Node] = {}
    for part in options(simple):
        choices = [options(demand) for demand in demands(part)]
        for term in map(every, product(*choices)) if prod(map(len, choices)) <= _MAX_TERMS else [part]:
            terms.setdefault(frozenset(demands(term)), term)
    return at_least(1, [term for key, term in terms.items() if not any(other < key for other in terms)])


class Monitor:
    """A deterministic automaton, built as it is run. Its states are numbers, and each has read the current state."""

    DEAD = 0

    def __init__(self, formula: Node) -> None:
        true, false = mentioned(formula)
        self.watched = true | false
        self.pending: list[Node] = [NO, formula]  # by state: what the rest of the trace must meet, if there is a rest
        self.accepts = [False, False]  # by state: whether the trace may end here
        self.before_start = 1
        self._numbers: dict[tuple[Node, bool], int] = {(NO, False): self.DEAD}
        self._steps: dict[tuple[int, int], int] = {}

    def step(self, state: int, bits: int) -> int:
        key = state, bits & self.watched
        following = self._steps.get(key)
        if following is None:
            found = progress(self.pending[state], bits), true_at_end(self.pending[state], bits)
            following = self._steps[key] = self._numbers.setdefault(found, len(self.pending))
            if following == len(self.pending):
                self.pending.append(found[0])
                self.accepts.append(found[1])
        return following
