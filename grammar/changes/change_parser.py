"""Text to edits: "no, the red one", "skip the second step", "swap the destinations"."""

from __future__ import annotations

from collections.abc import Iterator

from wayword.grammar.changes.change_builder import ChangeBuilder
from wayword.grammar.changes.change_tokens import ChangeScanner
from wayword.grammar.lattice import Grammar, Labelling
from wayword.grammar.refusal import NotUnderstood
from wayword.logic.utterances import Change, Parse
from wayword.worlds.lexicon.vocabulary import Lexicon

MAX_CHARACTERS = 1_000
CHANGES = Grammar("changes")

_MAX_LABELLINGS = 40


def too_long() -> NotUnderstood:
    return NotUnderstood(f"The change is longer than the limit of {MAX_CHARACTERS:,} characters.", "too long")


def parse_changes(text: str, lexicon: Lexicon) -> Iterator[Parse]:
    """The changes that the text could be, likeliest first. Raises NotUnderstood if there is none."""
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    scanner = ChangeScanner(text, lexicon)
    search = Labelling(CHANGES, scanner.matches, len(scanner.words))
    builder = ChangeBuilder(lexicon, is_question=text.rstrip().endswith("?"))
    for edits in search.meanings(
        builder, lambda labels: CHANGES.build([*map(scanner.read, labels)], builder), _MAX_LABELLINGS
    ):
        yield Parse((Change(edits),), scanner.passed_over(builder.labels))
    if not search.found_any:
        raise scanner.unknown() or search.refusal or scanner.lost_at(search.furthest)
