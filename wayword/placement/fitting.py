"""Fits the potentials to moves, by likelihood."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import torch
from torch import Tensor

from wayword.learning.training import Checkpoint, Progress, Schedule, train
from wayword.logic.errors import InputError
from wayword.placement.batching import Case, batch_scenes, batch_words
from wayword.placement.layout import Layout, Scale, lay_out, thing_features
from wayword.placement.placer import Experience, case_of, numbered
from wayword.placement.potentials import Potentials
from wayword.placement.requests import wording
from wayword.placement.symmetry import SYMMETRIES, Symmetry
from wayword.placement.tabletop import Move

BATCH, LEAST_BATCHES = 64, 40  # few moves are cut into smaller batches, so that an epoch still has steps enough
AS_SAID = 0.3  # the share of examples that is never mirrored or turned
SLOT_SPREAD = 0.06  # in spacings: how far from its slot a thing is put down


@dataclass(frozen=True, slots=True)
class _Example:
    case: Case
    moving: int
    layout: Layout
    to: Tensor


class Lessons:
    """The moves whose text names the thing that moved, made ready to learn from."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self.scale = scale = Scale.of(moves)
        features, layout = cache(partial(thing_features, scale=scale)), cache(partial(lay_out, scale=scale))
        self.examples = [
            _Example(
                case_of(sentence, move.table, features(move.table), scale),
                sentence.named.index(move.thing),
                layout(move.table, move.thing),
                torch.from_numpy(scale.inward([move.to], move.table)),
            )
            for move in moves
            if move.thing in (sentence := move.table.names.link(move.text)).named
        ]
        if not self.examples:
            raise InputError(
                "no text names the thing that it moves: give the things an `aka` for what people call them"
            )
        sentences = [example.case.sentence for example in self.examples]
        counts = Counter(word for sentence in sentences for word in sentence.words)
        common = [word for word, count in counts.most_common() if count > 1]
        words = list(dict.fromkeys(word for symmetry in SYMMETRIES for word in symmetry.reworded(common)))
        surfaces = sorted({move.table.surface for move in moves})
        self.experience = Experience(words, sorted(set(map(wording, sentences))), surfaces, scale)
        self._numbers = numbered(words)

    def fit(
        self, epochs: int, seed: int, checkpoint: Path | None = None, report: Callable[[Progress], object] | None = None
    ) -> Potentials:
        """One member of the ensemble."""
        data = [(each.case.sentence, each.case.positions.tolist(), each.to.tolist()) for each in self.examples]
        return train(
            lambda: Potentials(len(self.experience.words), self.scale),
            self._batches,
            self._loss,
            Schedule(epochs, learning_rate=0.008, weight_decay=0.1, seed=seed),
            checkpoint=Checkpoint(checkpoint, repr(data)) if checkpoint else None,
            report=report,
        )

    def _batches(self, chance: random.Random) -> list[list[tuple[_Example, Symmetry]]]:
        """Each is of sentences of like length."""
        size = min(BATCH, max(len(self.examples) // LEAST_BATCHES, 4))
        ordered = sorted(self.examples, key=lambda example: len(example.case.sentence.words) + 8 * chance.random())
        shown = [(each, Symmetry() if chance.random() < AS_SAID else chance.choice(SYMMETRIES)) for each in ordered]
        batches = [shown[start : start + size] for start in range(0, len(shown), size)]
        chance.shuffle(batches)
        return batches

    def _loss(self, network: Potentials, shown: Sequence[tuple[_Example, Symmetry]]) -> Tensor:
        examples, symmetries = zip(*shown, strict=True)
        batch = batch_words([each.case for each in examples], symmetries, self._numbers)
        scenes = batch_scenes([each.layout for each in examples])
        moving, to = torch.tensor([each.moving for each in examples]), torch.stack([each.to for each in examples])
        encoded = network.encode(batch)
        chances = network.where(batch, encoded, moving, scenes)
        # A place stands for a small Gaussian round it: as wide as a cell on the grid, and narrow for a slot.
        cell = max(self.scale.reach) / (self.scale.cells - 1)
        fits = torch.cat([_log_gaussian(self.scale.grid(), to, cell), _log_gaussian(scenes.slots, to, SLOT_SPREAD)], 1)
        where = (chances + fits).logsumexp(1).mean()
        return torch.nn.functional.nll_loss(network.which(batch, encoded), moving) - where


def _log_gaussian(places: Tensor, to: Tensor, spread: float) -> Tensor:
    x, y = (places - to).unbind(2)
    return (-(x * x + y * y) / (2 * spread**2)).clamp(min=-40) - 2 * torch.tensor(spread).log()
