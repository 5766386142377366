"""The grammar's rules and words, as compiling.py left them. If their files have changed, they are compiled anew."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
COMPILED = _FOLDER / "compiled.json"
RULE_FILES = [_FOLDER / "rules" / f"{name}.lark" for name in ("text", "orders", "questions", "phrases", "changes")]
# In this order their terminals are tried.
WORD_FILES = {
    "english": [
        _FOLDER / "words" / f"{name}.yaml"
        for name in ("shared", "spellings", "questions", "measures", "clauses", "talk", "phrases")
    ],
    "changes": [_FOLDER / "words" / "changes" / f"{name}.yaml" for name in ("openings", "remarks", "targets")],
}


def fingerprint() -> int:
    paths = [*RULE_FILES, *(path for each in WORD_FILES.values() for path in each)]
    return zlib.crc32(b"".join(path.read_bytes() for path in paths).replace(b"\r", b""))


@cache
def compiled() -> dict[str, Any]:
    data: dict[str, Any] = json.loads(COMPILED.read_bytes())
    if data["fingerprint"] == fingerprint():
        return data
    from wayword.grammar.compiling import compile_grammar

    return compile_grammar()


def expanded(template: str, classes: Mapping[str, str]) -> list[str]:
    """Every phrase that a template stands for: "a (| b | <c>)" is "a", "a b", and "a" with each phrase of c."""

    def choices(tokens: Iterator[str]) -> list[str]:
        done, current = [], [""]
        for token in tokens:
            if token == ")":
                break
            if token == "|":
                done += current
                current = [""]
                continue
            options = [token]
            if token == "(":
                options = choices(tokens)
            elif token[0] == "<":
                options = expanded(classes[token[1:-1]], classes)
            current = [f"{start} {option}".strip() for start in current for option in options]
        return done + current

    return list(dict.fromkeys(choices(iter(re.findall(r"[()|]|[^\s()|]+", template)))))


@cache
def word_class(name: str) -> tuple[str, ...]:
    """The phrases of a class in words/."""
    classes = compiled()["classes"]
    return tuple(expanded(classes[name], classes))


class Vocabulary:
    """The phrases of one set of word files."""

    def __init__(self, name: str) -> None:
        self.terminals: dict[str, dict[str, str]] = compiled()["terminals"][name]
        self._states = compiled()["automata"][name]

    def phrases_at(self, words: Sequence[str], start: int) -> Iterator[tuple[str, str, int]]:
        """The terminal, meaning and length of each phrase that begins at a word, shortest first."""
        moves = self._states[-1][0]
        for end in range(start, len(words)):
            if words[end] not in moves:
                return
            moves, labels = self._states[moves[words[end]]]
            for terminal, meaning in labels:
                yield terminal, meaning, end - start + 1

    def phrases_of(self, terminal: str) -> dict[str, str]:
        """Each with its first meaning."""
        found: dict[str, str] = {}
        for meaning, template in self.terminals[terminal].items():
            for phrase in expanded(template, compiled()["classes"]):
                found.setdefault(phrase, meaning)
        return found

    def words(self) -> frozenset[str]:
        return frozenset(word for moves, _ in self._states for word in moves)
