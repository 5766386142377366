"""Sentences and scenes as tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wayword.placement.layout import Layout
from wayword.placement.mentions import Sentence
from wayword.placement.symmetry import SYMMETRIES, Symmetry

PADDING, UNKNOWN = 0, 1
ROLES = 6  # of a word: it names nothing, or the first thing named, the second, and so on


@dataclass(frozen=True, slots=True)
class Case:
    """A sentence on a table. The tensors have a row for each thing named."""

    sentence: Sentence
    positions: Tensor
    features: Tensor


@dataclass(frozen=True, slots=True)
class Words:
    """A batch of cases. Its *landmarks* are the things named, case by case."""

    words: Tensor  # case, word
    roles: Tensor  # case, word
    symmetries: Tensor  # case
    named: Tensor  # case, landmark: whether there is one
    mentions: Tensor  # case, landmark, word
    positions: Tensor  # case, landmark, axis
    features: Tensor  # case, landmark, feature


@dataclass(frozen=True, slots=True)
class Scenes:
    slots: Tensor  # case, slot, axis
    is_slot: Tensor
    slot_features: Tensor
    filled: Tensor
    grid_features: Tensor


def batch_words(cases: Sequence[Case], symmetries: Sequence[Symmetry], numbers: Mapping[str, int]) -> Words:
    longest = max(len(case.sentence.words) for case in cases)
    words, ranks = [], []
    for case, symmetry in zip(cases, symmetries, strict=True):
        sentence = case.sentence
        rank_of: dict[str | None, int] = {thing: rank for rank, thing in enumerate(sentence.named, 1)}
        padding = [PADDING] * (longest - len(sentence.words))
        words.append([numbers.get(word, UNKNOWN) for word in symmetry.reworded(sentence.words)] + padding)
        ranks.append([rank_of.get(thing, 0) for thing in sentence.things] + padding)
    ranked = torch.tensor(ranks)
    mentions = ranked[:, None] == torch.arange(1, int(ranked.max()) + 1)[:, None]
    return Words(
        torch.tensor(words),
        ranked.clamp(max=ROLES - 1),
        torch.tensor([SYMMETRIES.index(symmetry) for symmetry in symmetries]),
        mentions.any(2),
        mentions.float(),
        _padded([case.positions for case in cases]),
        _padded([case.features for case in cases]),
    )


def batch_scenes(layouts: Sequence[Layout]) -> Scenes:
    counts = torch.tensor([len(layout.slots) for layout in layouts])
    return Scenes(
        _padded([layout.slots for layout in layouts]),
        torch.arange(int(counts.max())) < counts[:, None],
        _padded([layout.slot_features for layout in layouts]),
        _padded([layout.filled for layout in layouts]),
        torch.stack([layout.grid_features for layout in layouts]),
    )


def _padded(rows: list[Tensor]) -> Tensor:
    return pad_sequence(rows, batch_first=True)
