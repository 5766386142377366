"""Training a placer on a user's moves, with a report on moves that it never saw."""

from __future__ import annotations

import math
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

from wayword.learning.saving import check_destination, checkpoint_file
from wayword.learning.training import Progress
from wayword.logic.errors import InputError
from wayword.placement.fitting import Lessons
from wayword.placement.moves import read_moves
from wayword.placement.placer import Placement, Placer
from wayword.placement.tabletop import Move
from wayword.worlds.world import World

EPOCHS, MEMBERS = 14, 3
FEWEST_MOVES = 20
HELD_OUT, MOST_HELD_OUT = 0.1, 500


@dataclass(frozen=True, slots=True)
class Score:
    """The distances are from the true place, in the table's own units."""

    moves: int
    right_thing: float
    mean_distance: float
    median_distance: float


@dataclass(frozen=True, slots=True)
class Report:
    trained_on: int
    unnamed: int
    spacing: float
    held_out: Score

    def __str__(self) -> str:
        score = self.held_out
        skipped = f" Left out {self.unnamed} whose text does not name the thing that moved." * bool(self.unnamed)
        return (
            f"Trained on {self.trained_on} moves, in which neighbours stand {self.spacing:.3g} m apart.{skipped}\n"
            f"Of {score.moves} held out, {score.right_thing:.0%} moved the right thing. The place was off by "
            f"{score.mean_distance:.3f} m on average, and the median was {score.median_distance:.3f} m."
        )


def train_placer(
    moves: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    world: World,
    *,
    out: str | os.PathLike[str] | None = None,
    epochs: int = EPOCHS,
    members: int = MEMBERS,
    seed: int = 0,
    progress: Callable[[str, Progress], object] | None = None,
) -> tuple[Placer, Report]:
    """`moves` is a JSON Lines file, or its objects. With `out`, the placer is saved, and a stopped run resumes."""
    if min(epochs, members) < 1:
        raise InputError(f"epochs and members must be at least 1, not {epochs} and {members}")
    destination = None if out is None else Path(out)
    if destination:
        check_destination(destination)
    training, held_out = _divide(read_moves(moves, world), seed)
    lessons = Lessons(training)
    placer = fit_placer(lessons, epochs, members, seed, destination, progress)
    found = [placer.place(move.text, move.table) for move in held_out]
    used = len(lessons.examples)
    return placer, Report(used, len(training) - used, lessons.scale.spacing, score(held_out, found))


def fit_placer(
    lessons: Lessons,
    epochs: int,
    members: int,
    seed: int,
    destination: Path | None = None,
    progress: Callable[[str, Progress], object] | None = None,
) -> Placer:
    chance, networks, checkpoints = random.Random(seed), [], []
    for number in range(1, members + 1):
        checkpoint = checkpoint_file(destination, f"member{number}") if destination else None
        report = progress and partial(progress, f"network {number} of {members}")
        networks.append(lessons.fit(epochs, chance.getrandbits(32), checkpoint, report))
        checkpoints += [checkpoint] if checkpoint else []
    placer = Placer(lessons.experience, networks)
    if destination:
        placer.save(destination)
    for finished in checkpoints:
        finished.unlink()
    return placer


def score(moves: Sequence[Move], found: Sequence[Placement | None]) -> Score:
    """Where nothing was found, the answer counts as the wrong thing, put at the table's own position."""
    pairs = list(zip(moves, found, strict=True))
    distances = [math.dist(move.to, answer.to if answer else move.table.origin) for move, answer in pairs]
    right = mean(answer is not None and answer.thing == move.thing for move, answer in pairs)
    return Score(len(moves), right, mean(distances), median(distances))


def _divide(moves: Sequence[Move], seed: int) -> tuple[list[Move], list[Move]]:
    """All the texts for one move stay together, so that the report is of new moves."""
    distinct = list(dict.fromkeys((move.thing, move.to) for move in moves))
    if len(distinct) < FEWEST_MOVES:
        raise InputError(f"training needs at least {FEWEST_MOVES} different moves, and there are {len(distinct)}")
    held = set(random.Random(seed).sample(distinct, min(round(HELD_OUT * len(distinct)), MOST_HELD_OUT)))
    return (
        [move for move in moves if (move.thing, move.to) not in held],
        [move for move in moves if (move.thing, move.to) in held],
    )
