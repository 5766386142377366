"""Reads the answer to a question: an option's id, or English such as "the red one"."""

from __future__ import annotations

from wayword.grammar.parsing import NotUnderstood, parse_reference
from wayword.grammar.words.closed_classes import ORDINALS
from wayword.grounding.outcomes import Question, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.instructions import Property
from wayword.worlds.world import World


def meant_by(answer: str, question: Question, world: World) -> list[str]:
    """The candidates that the answer fits."""
    candidates = question.candidates
    if answer in candidates:
        return [answer]
    words = [word for word in answer.lower().strip(" .!").split() if word not in ("the", "one")]
    positions = {**{word: index for index, word in enumerate(ORDINALS)}, "last": len(candidates) - 1}
    if len(words) == 1 and positions.get(words[0], len(candidates)) < len(candidates):
        return [candidates[positions[words[0]]]]
    scene = Scene(world)
    for text in answer, f"the one {answer}", f"the {answer} one", f"the one that is {answer}":
        try:
            for reference in parse_reference(text, scene.lexicon):
                matcher = Matcher(scene, Discourse({}, Deadline()))
                found = matcher.having(Property("is", reference), dict.fromkeys(candidates))
                if found and not matcher.discourse.doubts:
                    return list(found)
        except (NotUnderstood, Unmatched):
            continue
    return []
