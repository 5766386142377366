"""Wordings that the grammar would take in a sense that they seldom have, as its trees keep no commas and no "both"."""

from __future__ import annotations

import re

from wayword.grammar.refusal import Ambiguous, NotUnderstood

_WORD = r"[^ ,.!?;]+ "
_DONT = r"(?:don't|do not|never)(?! forget| fail)"
_OPENING_A_CLAUSE = frozenset("the a an it there i we you he she they my any".split())  # noqa: SIM905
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


def check_wording(words: list[str]) -> None:
    text = " ".join(words)
    for pattern, message in _PITFALLS.items():
        if pattern.search(text):
            raise Ambiguous(message)
    if _gives_a_reason(words):
        raise NotUnderstood('I cannot tell what "in case" governs.')


def _gives_a_reason(words: list[str]) -> bool:
    """ "in case the lamp is off" names no case, and is no condition."""
    triples = zip(words, words[1:], words[2:], strict=False)
    return any(triple[:2] == ("in", "case") and triple[2] in _OPENING_A_CLAUSE for triple in triples)
