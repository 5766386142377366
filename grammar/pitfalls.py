"""Wordings that the grammar would take in a sense that they seldom have, as its trees keep no commas and no "both"."""

from __future__ import annotations

import re
from collections.abc import Iterable

from wayword.grammar.refusal import Ambiguous

_WORD = r"[^ ,.!?;]+ "
_DONT = r"(?:don't|do not|never)(?! forget| fail)"
_PITFALLS = {
    # "Bring the milk, or the juice if the milk is warm", with no "if" earlier in the sentence.
    re.compile(rf"(?:^|[.!?;] )(?:(?!if )[^ .!?;]+ )+?, or (?:(?!if ){_WORD})+if "): (
        'I cannot tell which of the choices the "if" is about: say "otherwise".'
    ),
    # "Don't visit both the hall and the study" allows either alone.
    re.compile(rf"\b{_DONT} (?:{_WORD}){{1,3}}both (?!(?:{_WORD})*(?:together|at once|at the same))"): (
        'I can only rule out "both" at the same time.'
    ),
    re.compile(rf"\bif any of (?:{_WORD})+, (?:then )?{_WORD}it\b"): (
        'I cannot tell whether "it" is each of them: say "them", or name it.'
    ),
    re.compile(rf"\bfirst (?:{_WORD})+last (?:, )?and "): 'I cannot tell whether "last" is after all the rest.',
    re.compile(rf"\b(?:throw|toss|chuck) (?:(?!(?:in|into|on|onto|to|and|then) ){_WORD})+at "): (
        'I can only put things down, not throw them "at" anything.'
    ),
}


def check_wording(words: Iterable[str]) -> None:
    text = " ".join(words)
    for pattern, message in _PITFALLS.items():
        if pattern.search(text):
            raise Ambiguous(message)
