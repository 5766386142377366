"""The one error that bad input raises."""

from __future__ import annotations

from collections.abc import Iterable


class InputError(ValueError):
    """A file, formula or option that cannot be used. The message names the place and the cause."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A clause that offers the choice nearest to a misspelt word; empty if none is near."""
    from rapidfuzz import fuzz, process

    near = process.extractOne(word, list(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
    return f"; did you mean {near[0]!r}?" if near else ""
