"""Whether what the potentials found in a text may be acted on, must be confirmed, or is refused."""

from __future__ import annotations

from wayword.grammar.generate.from_trees import listing
from wayword.grammar.refusal import NotUnderstood
from wayword.placement.mentions import Sentence
from wayword.placement.placer import FREE, Placement, Placer
from wayword.placement.requests import is_request, wording
from wayword.placement.tabletop import Tabletop

FARTHEST_PUSH = 2.5  # in spacings; past this the place is not the one asked for


def judge(placer: Placer, text: str, table: Tabletop) -> tuple[Placement, list[str]]:
    """The placement, and a sentence for each doubt about it. Raises NotUnderstood if it must not even be offered."""
    sentence = table.names.link(text)
    _check_words(placer, sentence)
    found = placer.place(text, table)
    assert found is not None
    if found.pushed > FARTHEST_PUSH:
        raise NotUnderstood("I found no free place on the table that fits those words.")
    doubts = [f'I took "{written}" for {thing}.' for written, thing in sentence.respelt]
    if wording(sentence) not in placer.experience.wordings:
        doubts.append("The wording is new to me.")
    if found.pushed > FREE:
        doubts.append("The words may mean a place that is taken, or off the table.")
    return found, doubts


def _check_words(placer: Placer, sentence: Sentence) -> None:
    if not sentence.named or not is_request(sentence):
        raise NotUnderstood("The placement model takes only a request to move a thing on its table.")
    if sentence.strays:
        raise NotUnderstood(f"I cannot tell which thing on the table {sentence.strays[0]!r} is.")
    known = placer.experience.words
    if unknown := [word for word in dict.fromkeys(sentence.words) if word not in known and not placer.respelt(word)]:
        raise NotUnderstood(f"The placement model never learned {listing([repr(word) for word in unknown[:5]])}.")
