"""A sentence mirrored or turned is a new example: "left of" teaches "right of", "above" and "below"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple


def _swaps(pairs: str) -> dict[str, str]:
    listed = [pair.split("/") for pair in pairs.split()]
    return dict(listed) | {second: first for first, second in listed}


_MIRRORED_X = _swaps(
    "left/right west/east leftmost/rightmost northwest/northeast southwest/southeast lefthand/righthand"
)
_MIRRORED_Y = _swaps(
    "above/below top/bottom up/down upper/lower north/south northwest/southwest northeast/southeast "
    "upwards/downwards upward/downward highest/lowest topmost/bottommost behind/front"
) | {"under": "above", "underneath": "above", "beneath": "above", "over": "below", "higher": "lower"}
_TRANSPOSED = (
    _swaps(
        "east/north west/south northwest/southeast row/column rows/columns horizontal/vertical "
        "horizontally/vertically leftmost/lowest rightmost/highest"
    )
    | dict.fromkeys(("above", "top", "up", "upper", "upward", "upwards", "over", "higher", "behind"), "right")
    | dict.fromkeys(("below", "bottom", "down", "lower", "downward", "downwards", "under", "underneath"), "left")
    | {"beneath": "left", "front": "left"}
)
_PARTS = frozenset({"edge", "edges", "side", "sides", "corner", "corners", "face", "hand"})
DIRECTION_WORDS = frozenset({*_MIRRORED_X, *_MIRRORED_Y, *_TRANSPOSED, "middle", "centre", "center", "back"})


class Symmetry(NamedTuple):
    """The table is mirrored first, and then x and y change places."""

    mirrors_x: bool = False
    mirrors_y: bool = False
    transposes: bool = False

    def reworded(self, words: Sequence[str]) -> list[str]:
        """Only roughly right ("pick down", "left above"), so the network is told which symmetry it is shown."""
        if self.mirrors_x:
            words = [_MIRRORED_X.get(word, word) for word in words]
        if self.mirrors_y:
            words = [_MIRRORED_Y.get(word, word) for word in words]
        if self.transposes:
            words = [_transposed(word, words[place + 1 : place + 2]) for place, word in enumerate(words)]
        return list(words)


SYMMETRIES = [Symmetry(*flags) for flags in product((False, True), repeat=3)]


def _transposed(word: str, following: Sequence[str]) -> str:
    if word in ("left", "right"):
        of_a_part, of_a_place = ("bottom", "below") if word == "left" else ("top", "above")
        return of_a_part if _PARTS.intersection(following) else of_a_place
    return _TRANSPOSED.get(word, word)
