"""A Lark grammar over words that may each be any of several terminals.

Lark builds the LALR table and the trees. The table is first walked with backtracking, to find the ways of labelling
the words that the grammar accepts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from lark import Lark, Token, Transformer
from lark.exceptions import VisitError
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Shift

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.tokens import Match

_STEPS_PER_WORD = 400

T = TypeVar("T")
_Stack = tuple[int, ...]


class _GivenTokens(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        yield from tokens


class Grammar:
    """Built on first use."""

    def __init__(self, file: str) -> None:
        self._path = Path(__file__).parent / file
        self.feed = lru_cache(4096)(self._feed)  # backtracking comes to the same stacks again and again

    @cached_property
    def lark(self) -> Lark:
        return Lark(self._path.read_text("utf-8"), parser="lalr", lexer=_GivenTokens, maybe_placeholders=False)

    @cached_property
    def table(self) -> Any:
        return self.lark.parse_interactive("").parser_state.parse_conf

    def build(self, labels: Sequence[Match], builder: Transformer[Token, Any]) -> Any:
        tokens = [Token(label.terminal, label.value) for label in labels]
        try:
            return builder.transform(self.lark.parse(tokens))
        except VisitError as error:
            raise error.orig_exc from None

    def terminals_under(self, rule: str) -> set[str]:
        names = [rule]
        for name in names:
            used = (symbol.name for each in self.lark.rules if each.origin.name == name for symbol in each.expansion)
            names += set(used) - set(names)
        return {name for name in names if name.isupper()}

    def _feed(self, stack: _Stack, terminal: str) -> _Stack | None:
        states = self.table.states
        while entry := states[stack[-1]].get(terminal):
            action, argument = entry
            if action is Shift:
                return (*stack, argument)
            stack = stack[: len(stack) - len(argument.expansion)]
            stack += (states[stack[-1]][argument.origin.name][1],)
            if terminal == "$END" and stack[-1] == self.table.end_state:
                return stack
        return None


class Labelling:
    """A depth-first search for sequences of terminals that the table accepts.

    `matches` gives what could begin at a word, likeliest first. It is told which terminals could come next.
    """

    def __init__(self, grammar: Grammar, matches: Callable[[int, Any], Iterable[Match]], words: int) -> None:
        self._table, self._matches, self._end = grammar.table, matches, words
        self._feed = grammar.feed
        self.furthest, self.found_any = 0, False
        self.refusal: NotUnderstood | None = None

    def labellings(self, start: int = 0, *, after: Sequence[str] = (), whole: bool = True) -> Iterator[list[Match]]:
        """From a word on, as if the terminals `after` had been read. Unless `whole`, they may end at any word."""
        end, states = self._end, self._table.states
        first: Any = (self._table.start_state,)
        for terminal in after:
            first = self._feed(first, terminal)
        dead: set[tuple[int, _Stack]] = set()
        found = 0
        labels: list[Match] = []
        path = [(start, first, iter(self._matches(start, states[first[-1]])), 0)] if start < end else []
        for _ in range(_STEPS_PER_WORD * (end - start + 10)):
            if not path:
                return
            position, stack, untried, found_before = path[-1]
            accepted = states[stack[-1]]
            for match in untried:
                if match.terminal in accepted:
                    break
            else:
                if found == found_before:
                    dead.add((position, stack))
                path.pop()
                del labels[-1:]
                continue
            fed, reached = self._feed(stack, match.terminal), position + match.length
            if fed is None or (reached, fed) in dead:
                continue
            self.furthest = max(self.furthest, reached)
            before = found
            if (reached == end or not whole) and self._feed(fed, "$END"):
                found += 1
                yield [*labels, match]
            if reached < end:
                labels.append(match)
                path.append((reached, fed, iter(self._matches(reached, states[fed[-1]])), before))

    def meanings(self, build: Callable[[list[Match]], T], most: int) -> Iterator[T]:
        """What the first labellings are built into, each once. The first refusal is kept in `refusal`."""
        found: list[T] = []
        for labels in islice(self.labellings(), most):
            try:
                meaning = build(labels)
            except NotUnderstood as error:
                self.refusal = self.refusal or error
                continue
            if meaning not in found:
                found.append(meaning)
                self.found_any = True
                yield meaning
