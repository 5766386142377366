"""Text to ranked utterances and instruction trees. A text is taken whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from wayword.grammar.diagnosis import no_request, refusal_of
from wayword.grammar.lattice import Grammar, Labelling, Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.scanning.gaps import Gaps
from wayword.grammar.scanning.repairs import repair
from wayword.grammar.talk.texts import TextBuilder
from wayword.grammar.tokens import Scanner, Word
from wayword.logic.edits import Changing
from wayword.logic.instructions import Clause, Node, Reference, branches, together
from wayword.logic.utterances import Order, Parse, Rule, Span, Utterance
from wayword.worlds.lexicon.vocabulary import Lexicon

__all__ = ["NotUnderstood", "parse", "parse_reference", "parse_utterances", "unknown_words"]

MAX_CHARACTERS = 20_000
MAX_WORDS = 2_000
MAX_NESTING = 60  # levels of the tree; each relative clause takes two
_MAX_LABELLINGS = 40

Respelt = Mapping[tuple[int, int], str]

_TEXT, _NOUN_PHRASE = Grammar("text"), Grammar("noun_phrase")


def parse_utterances(
    text: str, lexicon: Lexicon, *, respelt: Respelt | None = None, changing: Changing = False
) -> Iterator[Parse]:
    """The readings of the text, likeliest first. Raises NotUnderstood if there is none.

    `respelt` gives, for spans of the text, what is read in their place: nothing, or other words. If `changing`, there
    is an instruction that the text may change. Spans in the answer are those of `text`.
    """
    if respelt:
        yield from _respelt(text, lexicon, respelt, changing=changing)
    elif changing:
        from wayword.grammar.changes.beside_orders import with_changes

        yield from with_changes(text, lexicon, _parses(text, lexicon), only=changing == "only")
    else:
        yield from _parses(text, lexicon)


def parse(text: str, lexicon: Lexicon, *, is_rule: bool = False) -> Iterator[Clause]:
    """The trees of a text that is all orders and rules, likeliest first. Raises NotUnderstood if there is none.

    A text that `is_rule` may be worded as a notice is: "no food in the lab", "give knives only to cooks".
    """
    for utterances, _ in _parses(text, lexicon, is_rule=is_rule):
        clauses = [each.clause for each in utterances if isinstance(each, Order | Rule)]
        if len(clauses) < len(utterances):
            raise no_request(utterances)
        yield together(clauses)


def parse_reference(text: str, lexicon: Lexicon) -> Iterator[Reference]:
    """The readings of a noun phrase on its own, such as "the one on the counter"."""
    scanner = _scanned(text, lexicon)
    search = Labelling(_NOUN_PHRASE, Gaps(scanner).matches, len(scanner.words))
    builder = TextBuilder(lexicon)
    for readings in search.meanings(builder, lambda labels: build(_NOUN_PHRASE, labels, builder), _MAX_LABELLINGS):
        yield from readings
    if not search.found_any:
        raise refusal_of(scanner, search, needs_verb=False)


def unknown_words(text: str, lexicon: Lexicon) -> list[Word]:
    return Scanner(text, lexicon).unknown_words()


def build(grammar: Grammar, labels: Sequence[Match], builder: TextBuilder) -> Any:
    too_deep = Ambiguous(f"The instruction nests deeper than the limit of {MAX_NESTING} levels.", "too long")
    try:
        meaning = grammar.build(labels, builder)
    except RecursionError:
        raise too_deep from None
    if len(labels) > MAX_NESTING // 2 and _depth(meaning) > MAX_NESTING:
        raise too_deep
    return meaning


def _depth(meaning: Any) -> int:
    parts = meaning if isinstance(meaning, tuple) else (meaning,)
    level = [node for part in parts for node in ([part] if isinstance(part, Node) else branches(part))]
    depth = 0
    while level:
        depth, level = depth + 1, [branch for node in level for branch in branches(node)]
    return depth


def _scanned(text: str, lexicon: Lexicon) -> Scanner:
    if len(text) > MAX_CHARACTERS:
        raise NotUnderstood(f"The instruction is longer than the limit of {MAX_CHARACTERS:,} characters.", "too long")
    scanner = Scanner(text, lexicon)
    if len(scanner.words) > MAX_WORDS:
        raise NotUnderstood(f"The instruction is longer than the limit of {MAX_WORDS:,} words.", "too long")
    return scanner


def _parses(text: str, lexicon: Lexicon, *, is_rule: bool = False) -> Iterator[Parse]:
    """All of one force: what is first read as a question is never an order as well."""
    scanner = _scanned(text, lexicon)
    if mended := repair(scanner):
        with suppress(NotUnderstood):
            taken_back = [Span(*span) for span, words in mended.items() if not words or span[0] < max(mended)[0]]
            for utterances, passed_over in _respelt(text, lexicon, mended, changing=False):
                yield Parse(utterances, tuple(sorted({*passed_over, *taken_back})))
            return
    builder = TextBuilder(lexicon)
    builder.is_question, builder.is_rule = scanner.sentence.said[-1:] == ["?"], is_rule
    search = Labelling(_TEXT, Gaps(scanner).matches, len(scanner.words))
    first = None
    for utterances in search.meanings(builder, lambda labels: build(_TEXT, labels, builder), _MAX_LABELLINGS):
        first = first or _force(utterances)
        if _force(utterances) == first:
            yield Parse(utterances, _passed_over(scanner, builder.labels))
    if not search.found_any:
        raise refusal_of(scanner, search)


def _force(utterances: Sequence[Utterance]) -> list[type]:
    return [Order if isinstance(each, Rule) else type(each) for each in utterances]


def _passed_over(scanner: Scanner, labels: Sequence[Match]) -> tuple[Span, ...]:
    ends = accumulate(label.length for label in labels)
    courtesies = ((label, end) for label, end in zip(labels, ends, strict=True) if label.value == "courtesy")
    spans = [scanner.sentence.span(end - label.length, end) for label, end in courtesies]
    return tuple(sorted([*scanner.sentence.passed_over, *spans]))


def _respelt(text: str, lexicon: Lexicon, respelt: Respelt, *, changing: Changing) -> Iterator[Parse]:
    spliced, sources, done = "", [], 0  # for each character of the new text, the span that it stands for
    for (start, end), words in [*sorted(respelt.items()), ((len(text), len(text)), "")]:
        new = f" {words} " if start == end or not words else words
        spliced += text[done:start] + new
        sources += [*((i, i + 1) for i in range(done, start)), *[(start, end)] * len(new)]
        done = max(done, end)

    def original(span: Span) -> Span:
        return Span(sources[span.start][0], sources[span.end - 1][1])

    try:
        for utterances, passed_over in parse_utterances(spliced, lexicon, changing=changing):
            yield Parse(utterances, tuple(map(original, passed_over)))
    except NotUnderstood as refusal:
        refusal.span = refusal.span and original(refusal.span)
        raise
