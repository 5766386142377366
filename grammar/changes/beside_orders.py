"""Whether a text changes the instruction before it, or is something new."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from wayword.grammar.changes.change_parser import MAX_CHARACTERS, parse_changes, too_long
from wayword.grammar.refusal import NotUnderstood
from wayword.logic.edits import Add, Drop, Edit, PutBack, Replace, Restate, is_verbless, readings_of
from wayword.logic.instructions import Do, Pronoun, Tell, nodes
from wayword.logic.utterances import (
    Answer,
    Change,
    Introduction,
    Order,
    Parse,
    Phrase,
    Report,
    Rule,
    Signal,
    SmallTalk,
    WorkQuestion,
    WorldQuestion,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

_Talk = WorldQuestion | WorkQuestion | SmallTalk | Answer | Introduction


def with_changes(text: str, lexicon: Lexicon, parses: Iterator[Parse], *, only: bool = False) -> Iterator[Parse]:
    """A change comes first where the words mark it as one. A question or thanks is never a change.

    If `only`, there can be no new order, so whatever asks for something is a change.
    """
    if only and len(text) > MAX_CHARACTERS:
        raise too_long()
    if only and (plain_changes := _plainly_changes(text, lexicon)):
        yield from plain_changes
        return
    try:
        first = next(parses)
    except NotUnderstood as refusal:
        try:
            yield from parse_changes(text, lexicon)
        except NotUnderstood as other:
            is_telling = refusal.code in ("endless", "too long", "ambiguous") or (
                refusal.code == "unknown word" and not only
            )
            raise refusal if is_telling else other from None
        return
    if all(isinstance(each, _Talk) for each in first.utterances):
        yield from chain(_despite_its_form(text, lexicon, only=only), [first], parses)
        return
    if only:
        yield from parse_changes(text, lexicon)
        return
    changes: list[Parse] = []
    last = first.utterances[-1]
    if isinstance(last, Order | Phrase | Rule | Report) or (isinstance(last, Signal) and last.job):
        with suppress(NotUnderstood):
            changes = list(parse_changes(text, lexicon))
    is_marked = bool(changes) and _is_marked(changes[0], first)
    yield from chain(changes, [first], parses) if is_marked else chain([first], parses, changes)


def _plainly_changes(text: str, lexicon: Lexicon) -> Iterator[Parse] | None:
    """With no question mark, words that the rules for changes mark as one need no second opinion."""
    with suppress(NotUnderstood):
        changes = parse_changes(text, lexicon)
        first = next(changes)
        match first.utterances:
            case (Change((Restate(_, "") | Replace(_, None, ""), *_)),):
                return None
        return None if "?" in text else chain([first], changes)
    return None


def _despite_its_form(text: str, lexicon: Lexicon, *, only: bool) -> list[Parse]:
    """ "I'll get it myself" takes a job away, and "count the cups instead" is more than a question."""
    with suppress(NotUnderstood):
        first = next(parse_changes(text, lexicon))
        match first.utterances:
            case (Change((Drop(),)),):
                return [first]
            case (Change((Replace(new),)),) if only and not is_verbless(new):
                return [first]
    return []


def _only_seems_a_report(change: object) -> bool:
    """ "It's for Ann", "it goes on the desk" and "Ann already has one"."""
    match change:
        case Change((Drop(),)):
            return True
        case Change((Restate(_, opening), *_)):
            return bool(opening)
        case Change((Replace(new), *_)):
            return any(isinstance(each, Do) and each.filler("for") for each in readings_of(new))
    return False


def _is_marked(change: Parse, plain: Parse) -> bool:
    said, last = change.utterances[0], plain.utterances[-1]
    if not isinstance(last, Order | Phrase):
        return isinstance(last, Report) and _only_seems_a_report(said)
    if isinstance(last, Phrase):
        return plain.utterances[0] == Answer(False) or not (last.asks or last.adds or _only_adds(said))
    return not _only_adds(said) and not (isinstance(last, Order) and last.urgent and len(plain.utterances) == 1)


def _only_adds(change: object) -> bool:
    """ "also bring the milk" and "then open the door" are new jobs; "wash it first" is not."""

    def adds(edit: Edit | PutBack) -> bool:
        if isinstance(edit, Restate):
            return not edit.opening
        if isinstance(edit, Add) and isinstance(edit.clause, Tell) and edit.clause.content is None:
            return False  # "tell Ann too" needs the message
        if not isinstance(edit, Add) or edit.place is None:
            return isinstance(edit, Add)
        is_last = edit.place.side == "after" and edit.place.target is None
        return is_last or not (is_verbless(edit.clause) or edit.place.target or Pronoun("it") in nodes(edit.clause))

    return isinstance(change, Change) and all(map(adds, change.edits))
