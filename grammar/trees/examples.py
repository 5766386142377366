"""The nearest thing that can be said, for a verb that does not take the words after it."""

from __future__ import annotations

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.complements import Strands
from wayword.logic.instructions import OBJECT
from wayword.worlds.lexicon.entries import ANY_ROLE
from wayword.worlds.lexicon.vocabulary import Lexicon

_PLAINEST = (OBJECT, "to", "in", "on", "with", "from", "at")


def unfitting(verb: str, given: Strands, lexicon: Lexicon) -> NotUnderstood:
    pieces = [piece for piece in given.strands[0] if piece.kind in ("head", "link") and piece.says.target]
    said = {piece.says.word or OBJECT: phrase(piece.says.target) for piece in reversed(pieces) if piece.says.target}
    frames = [[_word(words, said) for words, _ in sense.slots] for sense in lexicon.verbs.of(verb)]
    if not frames or len(given.strands) > 1 or sum(piece.kind == "head" for piece in pieces) > 1:
        return NotUnderstood(f'I know "{verb}", but cannot tell what the words after it ask for.')
    frame = min(frames, key=lambda words: (-len(said.keys() & {*words}), len(words)))
    roles = (f"{'' if word == OBJECT else word} {said.get(word, '...')}".strip() for word in frame)
    problem = "but not with the words after it" if given.strands[0] else "but it needs more words"
    return NotUnderstood(f'I know "{verb}", {problem}. You could say "{" ".join([verb, *roles])}".')


def _word(words: frozenset[str], said: dict[str, str]) -> str:
    if words is ANY_ROLE:
        return OBJECT
    return next((word for word in (*said, *_PLAINEST) if word in words), min(words))
