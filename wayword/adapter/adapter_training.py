"""Training an adapter on a user's triples, with a report on triples that it never saw."""

from __future__ import annotations

import os
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wayword.adapter import adapter_fitting as training
from wayword.adapter.adapter_file import save_adapter
from wayword.adapter.imitating import imitate
from wayword.adapter.trained import Adapter
from wayword.adapter.word_vectors import no_vectors, pretrained_vectors
from wayword.arenas.random_tasks import arena_named
from wayword.arenas.triples import Triple, read_triples
from wayword.learning.saving import check_destination
from wayword.logic.errors import InputError

FEWEST_TRIPLES = 20
HELD_OUT, MOST_HELD_OUT = 0.1, 300
_USUAL = training.Settings()


@dataclass(frozen=True, slots=True)
class Report:
    """Of the triples held out, the shares that end right when it guesses, that it asks about, and that go wrong."""

    trained_on: int
    left_out: int
    held_out: int
    right: float
    asks: float
    wrong_unasked: float

    def __str__(self) -> str:
        skipped = f" Left out {self.left_out}, whose goals move as few others do." * bool(self.left_out)
        return (
            f"Trained on {self.trained_on} triples.{skipped}\n"
            f"Of {self.held_out} held out, the likeliest goal is right in {self.right:.0%}. "
            f"It asks or refuses in {self.asks:.0%}, and goes wrong without asking in {self.wrong_unasked:.0%}."
        )


def train_adapter(
    triples: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    world: str,
    *,
    size: tuple[int, int] | None = None,
    vectors: str | None = None,
    out: str | os.PathLike[str] | None = None,
    epochs: int = _USUAL.epochs,
    demonstrated_steps: int = _USUAL.demonstrated_steps,
    seed: int = 0,
    progress: training.Reporter | None = None,
) -> tuple[Adapter, Report]:
    """`triples` is a JSON Lines file, or its objects. With `out`, the adapter is saved, and a stopped run resumes.

    `vectors` names a pretrained BERT-like model, or its folder, whose table of words helps with new wordings.
    """
    for name, value in ("epochs", epochs), ("demonstrated_steps", demonstrated_steps):
        if value < 1:
            raise InputError(f"{name} must be at least 1, not {value}")
    destination, arena = None if out is None else Path(out), arena_named(world)
    if destination:
        check_destination(destination)
    if size:  # The triples give the number of things.
        arena = replace(arena, width=size[0], height=size[1], movers=1)
    distinct = list(dict.fromkeys(read_triples(triples, arena)))
    if len(distinct) < FEWEST_TRIPLES:
        raise InputError(f"training needs at least {FEWEST_TRIPLES} different triples, and there are {len(distinct)}")
    random.Random(seed).shuffle(distinct)
    held = min(round(HELD_OUT * len(distinct)), MOST_HELD_OUT)
    adapter, left_out = training.train_adapter(
        distinct[held:],
        pretrained_vectors(vectors) if vectors else no_vectors(),
        training.Settings(epochs, demonstrated_steps, seed=seed),
        checkpoints=destination,
        report=progress,
    )
    if destination:
        save_adapter(adapter, destination)
        training.remove_checkpoints(destination)
    return adapter, Report(len(distinct) - held - left_out, left_out, held, *judge(adapter, distinct[:held]))


def judge(adapter: Adapter, triples: list[Triple]) -> tuple[float, float, float]:
    """The three shares of a `Report`. Right means that the replayed plan ends at the triple's goal."""
    right = asks = wrong = 0
    for triple in triples:
        first = imitate(triple.change, triple.source, adapter, timeout=2)
        guessed = first if first.episode else imitate(triple.change, triple.source, adapter, guess=True, timeout=2)
        reached = guessed.episode is not None and adapter.arena.reached(guessed.episode.states[-1], triple.goal)
        right, asks, wrong = right + reached, asks + (not first.episode), wrong + bool(first.episode and not reached)
    return right / len(triples), asks / len(triples), wrong / len(triples)
