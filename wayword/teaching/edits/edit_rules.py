"""What an edit can be: one or two letters, anywhere or at an end of the word, and what takes their place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

Pair = tuple[str, str]  # a word, before and after

ANYWHERE, START, END = "anywhere", "start", "end"
VOWEL, CONSONANT, ANY = "V", "C", "."
FOUND = "&"  # in a replacement: the letters that were found
LETTER = "_"  # in a shape: some letter in particular
_VOWELS = "aeiou"
_CLASSES = {VOWEL: f"[{_VOWELS}]", CONSONANT: f"[^{_VOWELS}]"}


@dataclass(frozen=True, slots=True, order=True)
class Rule:
    place: str
    pattern: str  # each character is a letter, VOWEL, CONSONANT or ANY
    replacement: str  # letters and FOUND

    def __call__(self, word: str) -> str:
        return _compiled(self.place, self.pattern).sub(lambda found: self.replacement.replace(FOUND, found[0]), word)

    def explains(self, pairs: Sequence[Pair]) -> bool:
        return all(self(before) == after for before, after in pairs)

    @property
    def shape(self) -> Rule:
        return Rule(self.place, *(re.sub("[a-z]", LETTER, part) for part in (self.pattern, self.replacement)))

    @property
    def letters(self) -> tuple[str, str]:
        """Those that the pattern names, and those that the replacement does."""
        return re.sub("[^a-z]", "", self.pattern), re.sub("[^a-z]", "", self.replacement)

    def filled(self, sought: str, written: str) -> Rule:
        """The rule of this shape that has these letters."""
        pattern, replacement = (part.replace(LETTER, "{}") for part in (self.pattern, self.replacement))
        return Rule(self.place, pattern.format(*sought), replacement.format(*written))


_PATTERNS = ["".join(items) for size in (1, 2) for items in product((ANY, VOWEL, CONSONANT, LETTER), repeat=size)]
_REPLACEMENTS = (LETTER, LETTER * 2, LETTER + FOUND, FOUND + LETTER, FOUND * 2, "")
# Simplest first.
SHAPES = [Rule(place, *parts) for parts in product(_PATTERNS, _REPLACEMENTS) for place in (ANYWHERE, START, END)]


@lru_cache(maxsize=4096)
def _compiled(place: str, pattern: str) -> re.Pattern[str]:
    body = "".join(_CLASSES.get(item, item) for item in pattern)
    return re.compile("^" * (place == START) + body + "$" * (place == END))


def explaining(pair: Pair) -> Iterator[Rule]:
    """Every rule that makes this one change."""
    before, after = pair
    patterns = dict.fromkeys(
        "".join(items)
        for size in (1, 2)
        for start in range(len(before) - size + 1)
        for items in product(*map(_described, before[start : start + size]))
    )
    for place, pattern in product((ANYWHERE, START, END), patterns):
        if found := _compiled(place, pattern).search(before):
            written, past = after[found.start() :], after[found.end() :]
            guesses = (written[:1], written[:2], written[:1] + FOUND, FOUND + past[:1], FOUND * 2, "")
            rules = (Rule(place, pattern, guess) for guess in dict.fromkeys(guesses) if guess != FOUND)
            yield from (rule for rule in rules if rule(before) == after)


def _described(letter: str) -> tuple[str, str, str]:
    return ANY, VOWEL if letter in _VOWELS else CONSONANT, letter


def fitting(pairs: Sequence[Pair]) -> list[Rule]:
    """Every rule that explains all the pairs. There is none if no word changes."""
    changed = next((pair for pair in pairs if pair[0] != pair[1]), None)
    return [rule for rule in explaining(changed) if rule.explains(pairs)] if changed else []
