"""The grammar's LALR table, over words that may each be any of several terminals.

The table is walked with backtracking, to find the ways of labelling the words that the grammar accepts. Each labelling
is then built into a meaning, by one method of a builder for each rule.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from wayword.grammar.compiled import compiled
from wayword.grammar.refusal import Ambiguous, NotUnderstood

_STEPS_PER_WORD = 500
_MOST_STEPS, _STEPS_PER_FURTHER_WORD = 35_000, 15  # a long text that needs more is no English
_END = "$END"

T = TypeVar("T")
_Stack = tuple[int, ...]


class Match(NamedTuple):
    terminal: str
    value: Any
    length: int  # in words


class Builder:
    """Has one method for each rule, which makes a meaning of those of the rule's parts."""

    labels: Sequence[Match] = ()  # those being built
    read = 0  # how many of them have been looked at


class _Rule(NamedTuple):
    origin: str
    symbols: list[str]
    method: str
    unwraps: bool  # "?rule": a single child stands for itself


@cache
def _actions(state: int) -> dict[str, int | _Rule]:
    """For each symbol, the state to shift to or the rule to reduce by."""
    data = compiled()
    shifts, reductions = data["states"][state]
    actions: dict[str, int | _Rule] = {}
    for rule, lookaheads in reductions:
        actions |= dict.fromkeys(data["lookaheads"][lookaheads].split(), _Rule(*data["rules"][rule]))
    actions.update(shifts)
    return actions


def _after(state: int, rule: _Rule) -> int:
    after: int = compiled()["states"][state][0][rule.origin]
    return after


class Grammar:
    """The grammar, from one of its start symbols."""

    def __init__(self, start: str) -> None:
        self.first, self._last = compiled()["starts"][start]
        self.feed = lru_cache(4096)(self._feed)  # backtracking comes to the same stacks again and again

    def build(self, labels: Sequence[Match], builder: Builder) -> Any:
        """As in Lark, a terminal whose name begins with "_" is left out, and such a rule gives its children."""
        builder.labels = labels
        states: list[int] = [self.first]
        values: list[Any] = []
        for index, label in enumerate((*labels, Match(_END, None, 0))):
            builder.read = index + 1
            while states[-1] != self._last and isinstance(action := _actions(states[-1])[label.terminal], _Rule):
                size = len(states) - len(action.symbols)
                children = [child for each in values[size - 1 :] for child in each]
                del states[size:], values[size - 1 :]
                is_bare = action.origin[0] == "_" or (action.unwraps and len(children) == 1)
                values.append(children if is_bare else [getattr(builder, action.method)(children)])
                states.append(_after(states[-1], action))
            if label.terminal != _END and isinstance(action, int):
                states.append(action)
                values.append([] if label.terminal[0] == "_" else [label])
        return values[0][0]

    def _feed(self, stack: _Stack, terminal: str) -> _Stack | None:
        while (action := _actions(stack[-1]).get(terminal)) is not None:
            if isinstance(action, int):
                return (*stack, action)
            stack = stack[: len(stack) - len(action.symbols)]
            stack += (_after(stack[-1], action),)
            if terminal == _END and stack[-1] == self._last:
                return stack
        return None


def terminals_under(rule: str) -> set[str]:
    names = [rule]
    for name in names:
        used = (symbol for origin, symbols, *_ in compiled()["rules"] if origin == name for symbol in symbols)
        names += set(used) - set(names)
    return {name for name in names if name.isupper()}


Matcher = Callable[[int, Collection[str], Match], Iterable[Match]]
NOTHING = Match("", None, 0)  # what comes before the first word


class Labelling:
    """A depth-first search for sequences of terminals that the table accepts.

    `matches` gives what could begin at a word, likeliest first. It is told which terminals may come next, and what
    came before.
    """

    def __init__(self, grammar: Grammar, matches: Matcher, words: int) -> None:
        self._grammar, self._matches, self._end = grammar, matches, words
        self.furthest, self.found_any = 0, False
        self.refusal: NotUnderstood | None = None
        self._kept = 0

    def labellings(self, start: int = 0, *, after: Sequence[str] = (), whole: bool = True) -> Iterator[list[Match]]:
        """From a word on, as if the terminals `after` had been read. Unless `whole`, they may end at any word."""
        end, feed = self._end, self._grammar.feed
        first: Any = (self._grammar.first,)
        for terminal in after:
            first = feed(first, terminal)
        dead: set[tuple[int, _Stack]] = set()
        found = 0
        labels: list[Match] = []
        path = [(start, first, iter(self._matches(start, _actions(first[-1]), NOTHING)), 0)] if start < end else []
        words = end - start + 10
        for _ in range(min(_STEPS_PER_WORD * words, _MOST_STEPS + _STEPS_PER_FURTHER_WORD * words)):
            if not path:
                return
            position, stack, untried, found_before = path[-1]
            accepted = _actions(stack[-1])
            for match in untried:
                if match.terminal in accepted and (match.length or not labels or labels[-1].terminal != match.terminal):
                    break
            else:
                if found == found_before:
                    dead.add((position, stack))
                path.pop()
                del labels[-1:]
                continue
            fed, reached = feed(stack, match.terminal), position + match.length
            if fed is None or (reached, fed) in dead:
                continue
            self.furthest = max(self.furthest, reached)
            before = found
            if (reached == end or not whole) and feed(fed, _END):
                found += 1
                self._kept = len(labels) + 1
                yield [*labels, match]
                if self._kept <= len(labels):  # the labels up to there have no meaning, however they go on
                    del path[self._kept :], labels[self._kept - 1 :]
                    continue
            labels.append(match)
            path.append((reached, fed, iter(self._matches(reached, _actions(fed[-1]), match)), before))

    def meanings(self, builder: Builder, build: Callable[[list[Match]], T], most: int) -> Iterator[T]:
        """What the first labellings are built into, each once. The first refusal that has a reason is kept."""
        found: list[T] = []
        for labels in islice(self.labellings(), most):
            builder.read = len(labels)
            try:
                meaning = build(labels)
            except NotUnderstood as error:
                if isinstance(error, Ambiguous) and not found:  # a less likely labelling must not settle it
                    self.refusal = error
                    return
                self._kept = builder.read
                self.refusal = self.refusal or (None if error.code == "syntax" else error)
                continue
            if meaning not in found:
                found.append(meaning)
                self.found_any = True
                yield meaning
