"""Text to ranked instruction trees. A sentence is taken whole or not at all.

Lark builds the LALR table and the trees. Since a word may be any of several terminals, the table is first walked
with backtracking, to find the ways of labelling the words that the grammar accepts.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from lark import Lark, Token
from lark.exceptions import VisitError
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Shift

from wayword.grammar.clauses import ClauseBuilder
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.scanning import Match, Scanner, Word
from wayword.logic.instructions import Be, Clause, If, Node, Reference, Unsettled, branches
from wayword.worlds.lexicon import Lexicon

__all__ = ["NotUnderstood", "parse", "parse_reference", "prepare"]

MAX_CHARACTERS = 20_000
MAX_WORDS = 2_000
MAX_NESTING = 60  # levels of the tree; each relative clause takes two
_MAX_LABELLINGS = 24
_STEPS_PER_WORD = 400
_ENDLESS = frozenset({"patrol", "patrolling", "forever", "endlessly", "indefinitely", "infinitely", "repeatedly"})

_Stack = tuple[int, ...]


class _GivenTokens(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("english.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer=_GivenTokens, maybe_placeholders=False)


@cache
def _table() -> Any:
    return _parser().parse_interactive("").parser_state.parse_conf


def prepare() -> None:
    """Builds the parser now, so that the first instruction does not wait for it."""
    _table()


def parse(text: str, lexicon: Lexicon) -> Iterator[Clause]:
    """The trees that the text could mean, likeliest first. Raises NotUnderstood if there is none."""
    if len(text) > MAX_CHARACTERS:
        raise NotUnderstood(f"The instruction is longer than the limit of {MAX_CHARACTERS:,} characters.")
    scanner = Scanner(text, lexicon)
    if len(scanner.words) > MAX_WORDS:
        raise NotUnderstood(f"The instruction is longer than the limit of {MAX_WORDS:,} words.")
    search = _Labelling(scanner)
    trees: list[Clause] = []
    refusal = None
    for labels in islice(search.labellings(), _MAX_LABELLINGS):
        try:
            tree = _build(labels, lexicon)
        except NotUnderstood as error:
            refusal = refusal or error
            continue
        if tree not in trees:
            trees.append(tree)
            yield tree
    if not trees:
        raise _refusal(scanner, search.furthest, refusal)


def parse_reference(text: str, lexicon: Lexicon) -> Iterator[Reference]:
    """The readings of a noun phrase on its own, such as "the one on the counter"."""
    for tree in parse(f"if there is {text.strip(' .!')} then stay there", lexicon):
        condition = tree.condition if isinstance(tree, If) else tree
        for reading in condition.readings if isinstance(condition, Unsettled) else [condition]:
            if isinstance(reading, Be) and not reading.properties:
                yield reading.subject


def _build(labels: list[Match], lexicon: Lexicon) -> Clause:
    tokens = [Token(label.terminal, label.value) for label in labels]
    too_deep = NotUnderstood(f"The instruction nests deeper than the limit of {MAX_NESTING} levels.")
    try:
        tree: Clause = ClauseBuilder(lexicon).transform(_parser().parse(tokens))  # type: ignore[arg-type]
    except VisitError as error:
        raise (too_deep if isinstance(error.orig_exc, RecursionError) else error.orig_exc) from None
    except RecursionError:
        raise too_deep from None
    if len(labels) > MAX_NESTING // 2 and _depth(tree) > MAX_NESTING:
        raise too_deep
    return tree


def _depth(tree: Node) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [branch for node in level for branch in branches(node)]
    return depth


class _Labelling:
    """A depth-first search for sequences of terminals that cover the words and that the table accepts."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._table = _table()
        self.furthest = 0

    def labellings(self) -> Iterator[list[Match]]:
        end = len(self._scanner.words)
        dead: set[tuple[int, _Stack]] = set()
        found = 0
        labels: list[Match] = []
        path = [(0, (self._table.start_state,), iter(self._scanner.matches(0)), 0)] if end else []
        for _ in range(_STEPS_PER_WORD * (end + 10)):
            if not path:
                return
            position, stack, untried, found_before = path[-1]
            accepted = self._table.states[stack[-1]]
            match = next((match for match in untried if match.terminal in accepted), None)
            if match is None:
                if found == found_before:
                    dead.add((position, stack))
                path.pop()
                del labels[-1:]
                continue
            after, reached = self._feed(stack, match.terminal), position + match.length
            if after is None or (reached, after) in dead:
                continue
            self.furthest = max(self.furthest, reached)
            if reached < end:
                labels.append(match)
                path.append((reached, after, iter(self._scanner.matches(reached)), found))
            elif self._feed(after, "$END"):
                found += 1
                yield [*labels, match]

    def _feed(self, stack: _Stack, terminal: str) -> _Stack | None:
        states = self._table.states
        while entry := states[stack[-1]].get(terminal):
            action, argument = entry
            if action is Shift:
                return (*stack, argument)
            stack = stack[: len(stack) - len(argument.expansion)]
            stack += (states[stack[-1]][argument.origin.name][1],)
            if terminal == "$END" and stack[-1] == self._table.end_state:
                return stack
        return None


def _refusal(scanner: Scanner, furthest: int, refusal: NotUnderstood | None) -> NotUnderstood:
    def quoted(first: Word, last: Word) -> str:
        return f'"{scanner.text[first.start : last.end][:80]}"'

    words = scanner.words
    if not words:
        return NotUnderstood("The instruction is empty.")
    if endless := [word for word in words if word.text in _ENDLESS]:
        return NotUnderstood(f"{quoted(endless[0], endless[0])} asks for an endless patrol, which has no finite plan.")
    if unknown := scanner.unknown_words()[:5]:
        listed = ", ".join(quoted(word, word) for word in unknown)
        return NotUnderstood(f"I do not know the word{'s' * (len(unknown) > 1)} {listed}.")
    if refusal:
        return refusal
    verbs = ("VERB", "KEEP", "BE", "_AVOID", "_SHOULD")
    if not any(match.terminal in verbs for i in range(len(words)) for match in scanner.matches(i)):
        return NotUnderstood(f"There is no verb that I know in {quoted(words[0], words[-1])}.")
    if furthest >= len(words) - (words[-1].text in ".!?"):
        furthest = len(words)
        return NotUnderstood(f"Something is missing after {quoted(words[max(0, furthest - 4)], words[-1])}.")
    return NotUnderstood(f"I lost the thread at {quoted(words[furthest], words[min(furthest + 5, len(words) - 1)])}.")
