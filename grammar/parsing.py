"""Text to ranked instruction trees. A sentence is taken whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from wayword.grammar.lattice import Grammar, Labelling
from wayword.grammar.pitfalls import check_wording
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.tokens import Match, Scanner, Word
from wayword.grammar.trees.clauses import ClauseBuilder
from wayword.logic.instructions import Be, Clause, If, Node, Reference, Unsettled, branches
from wayword.logic.utterances import Order, Parse, Span
from wayword.worlds.lexicon.vocabulary import Lexicon

__all__ = ["ENGLISH", "NotUnderstood", "build", "parse", "parse_reference", "parse_utterances", "prepare"]

MAX_CHARACTERS = 20_000
MAX_WORDS = 2_000
MAX_NESTING = 60  # levels of the tree; each relative clause takes two
_MAX_LABELLINGS = 24
_ENDLESS = frozenset({"patrol", "patrolling", "forever", "endlessly", "indefinitely", "infinitely", "repeatedly"})
_ROAMING = ("going", "visiting", "patrolling", "circling", "alternating", "shuttling")
_ENDLESS_PAIRS = {("keep", going) for going in _ROAMING} | {("and", "forth"), ("never", "stop"), ("without", "end")}

ENGLISH = Grammar("english.lark")


def prepare() -> None:
    """Builds the parser now, so that the first instruction does not wait for it."""
    _ = ENGLISH.table


def parse_utterances(
    text: str, lexicon: Lexicon, *, respelt: Mapping[tuple[int, int], str] | None = None, changing: bool = False
) -> Iterator[Parse]:
    """The readings of the text, likeliest first. Raises NotUnderstood if there is none.

    `respelt` gives, for spans of the text, what is read in their place: nothing, or other words.
    If `changing`, there is an instruction that the text may change, and the readings are changes.
    """
    for (start, end), words in sorted((respelt or {}).items(), reverse=True):
        text = f"{text[:start]} {words} {text[end:]}"
    for tree in parse(text, lexicon):
        yield Parse((Order(tree),))


def parse(text: str, lexicon: Lexicon) -> Iterator[Clause]:
    """The trees that the text could mean, likeliest first. Raises NotUnderstood if there is none."""
    if len(text) > MAX_CHARACTERS:
        raise NotUnderstood(f"The instruction is longer than the limit of {MAX_CHARACTERS:,} characters.", "too long")
    scanner = Scanner(text, lexicon)
    if len(scanner.words) > MAX_WORDS:
        raise NotUnderstood(f"The instruction is longer than the limit of {MAX_WORDS:,} words.", "too long")
    for word, following in pairwise(scanner.words):
        if (word.text, following.text) in _ENDLESS_PAIRS:
            raise _endless(scanner.text[word.start : following.end])
        if word.text == "stop" and following.text in _ROAMING:  # not the "stop" of "stop at the desk"
            raise NotUnderstood(f'I lost the thread at "{scanner.text[word.start : following.end]}".')
    check_wording([word.text for word in scanner.words])
    search = Labelling(ENGLISH, lambda position, _: scanner.matches(position), len(scanner.words))
    yield from search.meanings(lambda labels: build(labels, ClauseBuilder(lexicon)), _MAX_LABELLINGS)
    if not search.found_any:
        raise _refusal(scanner, search.furthest, search.refusal)


def unknown_words(text: str, lexicon: Lexicon) -> list[Word]:
    return Scanner(text, lexicon).unknown_words()


def parse_reference(text: str, lexicon: Lexicon) -> Iterator[Reference]:
    """The readings of a noun phrase on its own, such as "the one on the counter"."""
    for tree in parse(f"if there is {text.strip(' .!')} then stay there", lexicon):
        condition = tree.condition if isinstance(tree, If) else tree
        for reading in condition.readings if isinstance(condition, Unsettled) else [condition]:
            if isinstance(reading, Be) and not reading.properties:
                yield reading.subject


def build(labels: list[Match], builder: ClauseBuilder) -> Clause:
    too_deep = NotUnderstood(f"The instruction nests deeper than the limit of {MAX_NESTING} levels.")
    try:
        tree: Clause = ENGLISH.build(labels, builder)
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


def _endless(words: str) -> NotUnderstood:
    return NotUnderstood(f'"{words}" asks for an endless patrol, which has no finite plan.', "endless")


def _refusal(scanner: Scanner, furthest: int, refusal: NotUnderstood | None) -> NotUnderstood:
    def quoted(first: Word, last: Word) -> str:
        return f'"{scanner.text[first.start : last.end][:80]}"'

    words = scanner.words
    if not words:
        return NotUnderstood("The instruction is empty.", "empty")
    if endless := [word for word in words if word.text in _ENDLESS]:
        return _endless(scanner.text[endless[0].start : endless[0].end])
    if unknown := scanner.unknown_words()[:5]:
        span = Span(unknown[0].start, unknown[0].end)
        listed = ", ".join(quoted(word, word) for word in unknown)
        return NotUnderstood(f"I do not know the word{'s' * (len(unknown) > 1)} {listed}.", "unknown word", span)
    if refusal:
        return refusal
    verbs = ("VERB", "KEEP", "BE", "_AVOID", "_SHOULD")
    if not any(match.terminal in verbs for i in range(len(words)) for match in scanner.matches(i)):
        return NotUnderstood(f"There is no verb that I know in {quoted(words[0], words[-1])}.")
    if furthest >= len(words) - (words[-1].text in ".!?"):
        furthest = len(words)
        return NotUnderstood(f"Something is missing after {quoted(words[max(0, furthest - 4)], words[-1])}.")
    return NotUnderstood(f"I lost the thread at {quoted(words[furthest], words[min(furthest + 5, len(words) - 1)])}.")
