"""Adjectives of degree, and the attributes that they measure."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from wayword.worlds.lexicon.knowledge.tables import choices, wordings


class Scale(NamedTuple):
    attribute: str
    sign: int = 1  # -1 if the adjective is about having less: "light"
    unit: str = ""


@cache
def scales() -> dict[str, list[Scale]]:
    """What each plain adjective may measure, likeliest first."""
    found: dict[str, list[Scale]] = defaultdict(list)
    for measure in wordings()["measures"]:
        for pole, sign in ("more", 1), ("less", -1):
            for adjective in choices(measure[pole]):
                found[adjective] += [Scale(a, sign, measure.get("unit", "")) for a in choices(measure["attributes"])]
    return dict(found)


@cache
def degrees() -> dict[str, str]:
    """The plain adjective of each comparative and superlative."""
    return {_stem(adjective) + ending: adjective for adjective in scales() for ending in ("er", "est")}


def _stem(adjective: str) -> str:
    if re.fullmatch(r"[^aeiou]+[aeiou][gmnt]", adjective):
        return adjective + adjective[-1]
    return re.sub("y$", "i", adjective.removesuffix("e"))
