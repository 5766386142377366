"""Whether a text asks for a move now. The potentials never ask that: they find a move in any words."""

from __future__ import annotations

import re

from wayword.grounding.neural.labels import DENIALS
from wayword.placement.mentions import THING, Sentence
from wayword.placement.symmetry import Symmetry

_COURTESY = re.compile(
    r"^(?:(?:please|kindly|now|next|then|ok|okay|robot|(?:can|could|would|will) you)\b[ ,]*)+"
    r"|(?:[ ,.]+(?:please|thanks|thank you))+(?=[ .?!]*$)",
    re.IGNORECASE,
)
_POLITE = re.compile(r"\b(?:can|could|would|will) you\b", re.IGNORECASE)
_SETTING_DOWN = (
    "put|place|move|slide|set|position|reposition|relocate|shift|push|pull|drag|nudge|scoot|lay|line|align|stand|"
    "bring|stick|pop|drop|sit"
)
_NAME = rf"(?:the )?(?:\w+ )?{THING}(?: \w+)?"
_REQUEST = re.compile(
    rf"(?:(?:to|on|in|at|above|below|between|behind|left|right|directly|just)\b[^.,]* , )?(?:{_SETTING_DOWN}) "
    rf"|(?:take|pick up|lift|grab|find) {_NAME} (?:[^.]* )?(?:and|then|[.,]) (?:{_SETTING_DOWN}) "
    rf"|{_NAME} (?:goes|moves|(?:should|must|needs to|has to) (?:be|go|move)) "
)
_BARS = DENIALS | {
    "?",
    "n't",
    "if",
    "unless",
    "when",
    "whenever",
    "later",
    "tomorrow",
    "was",
    "were",
    "been",
    "already",
}
_IDLE = frozenset({"the", ".", ","})


def without_courtesy(text: str) -> str:
    """The question mark of "could you ...?" goes with it."""
    found = _COURTESY.match(text.strip())
    plain = _COURTESY.sub("", text.strip())
    return plain.removesuffix("?") if found and _POLITE.search(found[0]) else plain


def is_request(sentence: Sentence) -> bool:
    """An order to set a thing down, or "X goes ..." or "X should be ...", with no denial, condition or question."""
    return bool(_REQUEST.match(" ".join(sentence.words))) and not _BARS.intersection(sentence.words)


def wording(sentence: Sentence) -> str:
    """The same for two sentences that differ only in which things they name, or as mirror images."""
    named = sentence.named
    words = [
        word if thing is None else f"<{named.index(thing)}>"
        for word, thing in zip(sentence.words, sentence.things, strict=True)
        if word not in _IDLE
    ]
    return min(" ".join(Symmetry(x, y).reworded(words)) for x in (False, True) for y in (False, True))
