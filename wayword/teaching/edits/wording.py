"""Rules in English: one plain way to show them, and varied ways (model-written) to train the reader on."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from wayword.teaching.edits.edit_rules import ANY, ANYWHERE, CONSONANT, FOUND, SHAPES, START, VOWEL, Rule

Choose = Callable[[Sequence[str]], str]
_KINDS = {VOWEL: "vowel", CONSONANT: "consonant", ANY: "letter"}


def say(rule: Rule) -> str:
    return _said(rule, lambda choices: choices[0])


def invented(chance: random.Random) -> tuple[str, Rule]:
    """A random rule, described in one of many ways."""
    rule = chance.choice(SHAPES).filled(*("".join(chance.choices(ascii_lowercase, k=2)) for _ in range(2)))
    return say(rule) if chance.random() < 0.4 else _said(rule, chance.choice), rule


def _said(rule: Rule, choose: Choose) -> str:
    quoted = choose(['"{}"', "{}", "{}", "the letter {}"]).format
    found = _found(rule, choose, quoted)
    if rule.place == ANYWHERE:
        return _deed(rule, f"{choose(['each', 'every', 'any'])} {found}", choose, quoted)
    edge, side = ("starts", "first") if rule.place == START else ("ends", "last")
    if set(rule.pattern) == {ANY}:
        return _deed(rule, f"the {side} {'letter' if rule.pattern == ANY else 'two letters'}", choose, quoted)
    condition = f"{choose(['if the', 'if a', 'when a'])} word {edge} with a {found}"
    target = choose(["it", "that"] if len(rule.pattern) == 1 else ["that pair", "them", "both letters"])
    return f"{condition}, {_deed(rule, target, choose, quoted)}"


def _found(rule: Rule, choose: Choose, quoted: Callable[[str], str]) -> str:
    if len(rule.letters[0]) == 2:
        return f"pair {quoted(rule.pattern).removeprefix('the letter ')}"
    first, *rest = (_KINDS.get(item) or f"letter {quoted(item).removeprefix('the letter ')}" for item in rule.pattern)
    if not rest:
        return first
    if first == rest[0] and rule.pattern[0] in _KINDS:
        return f"pair of {first}s"
    second = "any letter" if rest == ["letter"] else f"a {rest[0]}"
    return f"{first} {choose(['followed by', 'that is followed by', 'and then'])} {second}"


def _deed(rule: Rule, target: str, choose: Choose, quoted: Callable[[str], str]) -> str:
    written = quoted(rule.letters[1])
    if not rule.replacement:
        return f"{choose(['remove', 'delete', 'drop'])} {target}"
    if rule.replacement == FOUND * 2:
        return f"{choose(['double', 'repeat', 'duplicate'])} {target}"
    if FOUND in rule.replacement:
        side = "after" if rule.replacement[0] == FOUND else choose(["before", "in front of"])
        return f"{choose(['add', 'put', 'insert'])} {written} {side} {target}"
    return choose(["replace {} with {}", "change {} to {}", "swap {} for {}", "turn {} into {}"]).format(
        target, written
    )
