"""Names that every PDDL reader takes: lower-case ASCII, no keyword, and no two alike, whatever their kinds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["action", "object", "predicate", "function", "type"]

_KEYWORDS = re.findall(
    r"\S+",
    """define domain problem and or not imply exists forall when either object number true false undefined
    increase decrease assign scale-up scale-down total-cost total-time minimize maximize preference oneof unknown
    always sometime sometime-before sometime-after at-most-once within always-within hold-during hold-after""",
)
_SUFFIXES: Mapping[Kind, str] = {"predicate": "-holds", "function": "-value", "type": "-type"}


def spelling(name: str) -> str:
    """The nearest that PDDL comes to the name."""
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    word = re.sub(r"[^a-z0-9_-]+", "-", unaccented.lower()).strip("-")
    return word if word[:1].isalpha() else f"x{word}"


def unused(word: str, taken: Container[str]) -> str:
    candidate, number = word, 1
    while candidate in taken:
        number += 1
        candidate = f"{word}-{number}"
    return candidate


def safe_names(names: Mapping[Kind, Iterable[str]]) -> dict[Kind, dict[str, str]]:
    """A PDDL name for each name. A name that is safe keeps its spelling, unless an earlier kind has it."""
    taken = set(_KEYWORDS)
    repeats: dict[str, int] = {}  # so that a thousand names with one spelling do not each count from 2
    safe: dict[Kind, dict[str, str]] = {}
    for kind, group in names.items():
        safe[kind] = {}
        spellings = {name: spelling(name) for name in group}
        for name, word in sorted(spellings.items(), key=lambda pair: pair[0] != pair[1]):
            stem = candidate = word + _SUFFIXES.get(kind, "") if word in taken else word
            while candidate in taken:
                repeats[stem] = repeats.get(stem, 1) + 1
                candidate = f"{stem}-{repeats[stem]}"
            taken.add(candidate)
            safe[kind][name] = candidate
    return safe
