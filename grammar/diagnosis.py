"""Why a text was not read: what was understood, which words were not, and what could be said instead."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grammar.generate.from_trees import listing, statement
from wayword.grammar.lattice import Labelling
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.scanning.times import durations_at
from wayword.grammar.tokens import Scanner
from wayword.logic.utterances import Order, Report, Span, Utterance, WorkQuestion, WorldQuestion

_VERBS = frozenset({"VERB", "KEEP", "BE", "_AVOID", "_SHOULD", "_TELL", "_ASK", "FIND_OUT", "COUNT", "_WAIT"})
_LAST_WORDS = frozenset({"HEAD", "REFERENCE", "TAIL", "ADJECTIVE", "PLACE"})
_QUOTED = 6  # words
_LONGEST_QUOTATION = 80  # characters


def refusal_of(scanner: Scanner, search: Labelling, *, needs_verb: bool = True) -> NotUnderstood:
    sentence, count = scanner.sentence, len(scanner.words)

    def quoted(span: Span) -> str:
        return f'"{" ".join(scanner.text[span.start : span.end][:_LONGEST_QUOTATION].split())}"'

    if not count:
        return NotUnderstood("The instruction is empty.", "empty")
    if isinstance(search.refusal, Ambiguous):
        return search.refusal
    for position in range(count):
        length = sentence.class_at("endless", position)
        if sentence.at(position) == "every" and (periods := durations_at(sentence, position + 1)):
            length = 1 + periods[0].length
        if length:
            span = sentence.span(position, position + length)
            return NotUnderstood(
                f"{quoted(span)} asks for an endless patrol, which has no finite plan.", "endless", span
            )
    speaks = (i for i in range(count) if any(m.terminal in ("_TELL", "_ASK", "_KNOW") for m in scanner.matches(i)))
    message = next((scanner.words[min(i + 2, count - 1)].end for i in speaks), len(scanner.text))  # any words will do
    if unknown := [Span(word.start, word.end) for word in scanner.unknown_words()[:5] if word.end <= message]:
        words = listing([*map(quoted, unknown)])
        return NotUnderstood(f"I do not know the word{'s' * (len(unknown) > 1)} {words}.", "unknown word", unknown[0])
    whole = sentence.span(0, count)
    if search.refusal:
        search.refusal.span = search.refusal.span or whole
        return search.refusal
    if needs_verb and not any(match.terminal in _VERBS for i in range(count) for match in scanner.matches(i)):
        return NotUnderstood(f"{quoted(whole)} does not say what I am to do.", "no verb", whole)
    last = count - sentence.ends_at(count - 1)
    ends_open = not any(match.terminal in _LAST_WORDS for match in scanner.matches(max(last - 1, 0)))
    if search.furthest >= last and ends_open:
        span = sentence.span(max(0, last - 4), max(last, 1))
        return NotUnderstood(f"Something is missing after {quoted(span)}.", "incomplete", span)
    if not 0 < search.furthest < last:
        return NotUnderstood(f"I know the words, but cannot make sense of {quoted(whole)}.", "syntax", whole)
    followed = sentence.span(max(0, search.furthest - _QUOTED), search.furthest)
    span = sentence.span(search.furthest, min(search.furthest + _QUOTED, last))
    advice = "Try one short sentence for each job."
    return NotUnderstood(f"I followed as far as {quoted(followed)}, but not {quoted(span)}. {advice}", "syntax", span)


def no_request(utterances: Sequence[Utterance]) -> NotUnderstood:
    """For a text that was read whole, where only an order will do."""
    if any(isinstance(each, Order) for each in utterances):
        return NotUnderstood("I cannot tell how the rest of what you said bears on the job.")
    match utterances[0]:
        case Report(fact):
            return NotUnderstood(
                f'"{statement(fact)}" says how things are, but does not ask for anything.', "no request"
            )
        case WorldQuestion() | WorkQuestion():
            return NotUnderstood("That is a question, and asks for nothing to be done.", "no request")
    return NotUnderstood("That does not say what I am to do.", "no request")
