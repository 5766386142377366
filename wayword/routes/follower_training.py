"""Training a follower on a user's pairs, with a report on pairs that it never saw."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wayword.learning.saving import check_destination
from wayword.learning.training import Progress
from wayword.logic.errors import InputError
from wayword.routes import model_fitting as learning
from wayword.routes.maps.grounds import Ground, map_of
from wayword.routes.models.follower import Follower
from wayword.routes.pairs import read_pairs
from wayword.routes.route_words import Pair

FEWEST_PAIRS = 10
HELD_OUT, MOST_HELD_OUT = 0.1, 500  # for tuning, and as many again for the report


@dataclass(frozen=True, slots=True)
class Report:
    """Counts of pairs, and the shares of those held out that ended at the right place and took the very path."""

    trained_on: int
    too_few_words: int
    tuned_on: int
    held_out: int
    right_end: float
    right_path: float

    def __str__(self) -> str:
        skipped = f" Left out {self.too_few_words}, with too few words for their paths." * bool(self.too_few_words)
        return (
            f"Trained on {self.trained_on} pairs and tuned on {self.tuned_on}.{skipped}\n"
            f"Of {self.held_out} held out, {self.right_end:.0%} ended at the right place "
            f"and {self.right_path:.0%} took the very path."
        )


def train_follower(
    pairs: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    world: Ground | Mapping[str, Ground],
    *,
    out: str | os.PathLike[str] | None = None,
    epochs: int = learning.Settings().epochs,
    seed: int = 0,
    progress: Callable[[str, Progress], object] | None = None,
) -> tuple[Follower, Report]:
    """`pairs` is a JSON Lines file, or its objects. `world` may be several, by the names in the pairs' `map`.

    With `out`, the follower is saved, and a stopped run resumes.
    """
    if epochs < 1:
        raise InputError(f"epochs must be at least 1, not {epochs}")
    destination = None if out is None else Path(out)
    if destination:
        check_destination(destination)
    maps = {name: map_of(one) for name, one in world.items()} if isinstance(world, Mapping) else map_of(world)
    training, tuning, held_out = _divide(read_pairs(pairs, maps), seed)
    usable = [pair for pair in training if learning.shown_lattice(pair)]
    settings = learning.Settings(epochs=epochs, seed=seed)
    follower = learning.train_follower(usable, tuning, settings, checkpoints=destination, report=progress)
    if destination:
        learning.save_follower(follower, destination)
        learning.remove_checkpoints(destination)
    walked = [(pair.path, follower.routes(pair.sentences, pair.map, pair.path.start)[0].item.path) for pair in held_out]
    right_end = sum(shown.ends_at(path.end) for shown, path in walked) / len(walked)
    right_path = sum(shown.ends_at(path.end) and shown.places == path.places for shown, path in walked) / len(walked)
    return follower, Report(len(usable), len(training) - len(usable), len(tuning), len(held_out), right_end, right_path)


def _divide(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair], list[Pair]]:
    """For training, tuning and the report. Copies of a pair stay together, so that the report is of new ones."""
    distinct = list(dict.fromkeys(pairs))
    if len(distinct) < FEWEST_PAIRS:
        raise InputError(f"training needs at least {FEWEST_PAIRS} different pairs, and there are {len(distinct)}")
    count = min(round(HELD_OUT * len(distinct)), MOST_HELD_OUT)
    held = random.Random(seed).sample(distinct, 2 * count)
    kept_out = set(held)
    return [pair for pair in pairs if pair not in kept_out], held[:count], held[count:]
