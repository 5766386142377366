"""Batches of examples, their loss, and the training run."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from wayword.grounding.neural.labels import CHORES, CLASS_BOUNDS
from wayword.grounding.neural.tokenizing import Encoded, Pieces
from wayword.learning.parser.examples import UNLABELLED, Example
from wayword.learning.parser.network import Network

PIECES_A_BATCH = 900
TEMPERATURES = tuple(tenths / 10 for tenths in range(8, 21))


class Batch(NamedTuple):
    inputs: tuple[Tensor, Tensor, Tensor, Tensor]
    classes: Tensor
    pointers: Tensor
    chores: Tensor


def batched(examples: Sequence[Example], pieces: Pieces, kinds: int, chance: random.Random) -> list[Batch]:
    """Sentences of like length go together, so that little is spent on padding."""
    encoded = [(pieces.encode(example.words, example.marks), example) for example in examples]
    encoded.sort(key=lambda pair: (len(pair[0].pieces), chance.random()))
    groups: list[list[tuple[Encoded, Example]]] = [[]]
    for pair in encoded:
        if groups[-1] and (len(groups[-1]) + 1) * len(pair[0].pieces) > PIECES_A_BATCH:
            groups.append([])
        groups[-1].append(pair)
    chance.shuffle(groups)
    return [_batch(group, kinds) for group in groups]


def _batch(group: list[tuple[Encoded, Example]], kinds: int) -> Batch:
    def padded(row: Callable[[Encoded, Example], object], value: int) -> Tensor:
        return pad_sequence([torch.tensor(row(*pair)) for pair in group], batch_first=True, padding_value=value)

    absent = torch.zeros(len(group), kinds, dtype=torch.long)
    for row, (_, example) in enumerate(group):
        absent[row, list(example.absent)] = 1
    return Batch(
        (padded(lambda e, _: e.pieces, 0), padded(lambda e, _: e.marks, 0), padded(lambda e, _: e.firsts, -1), absent),
        padded(lambda _, example: example.classes, UNLABELLED),
        padded(lambda _, example: example.pointers, UNLABELLED),
        padded(lambda _, example: example.chore, UNLABELLED),
    )


def loss(network: Network, batch: Batch) -> Tensor:
    """The negative log-probability of all that is labelled, for each 16 pieces."""
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        classes, pointers, chores, kinds = network(*batch.inputs)
    pairs = [
        *_word_labels(classes, pointers, batch),
        (chores[:, : len(CHORES)], batch.chores[:, 0]),
        (chores[:, len(CHORES) :], batch.chores[:, 1]),
        (kinds.masked_fill(batch.inputs[-1][:, None].bool(), -1e4), batch.chores[:, 2:]),
    ]
    return _surprise(pairs) / (PIECES_A_BATCH / 16)


@torch.no_grad()
def calibrate(network: Network, batches: Sequence[Batch]) -> tuple[float, float]:
    """The temperature under which the labels are likeliest, and the share of sentences with every label right."""
    scored = ((network(*batch.inputs), batch) for batch in batches)
    outputs = [_word_labels(scores[0], scores[1], batch) for scores, batch in scored]
    pairs = [pair for output in outputs for pair in output]
    temperature = min(TEMPERATURES, key=lambda t: float(_surprise([(scores / t, gold) for scores, gold in pairs])))
    exact = [
        torch.stack(
            [_agrees(scores.argmax(-1), gold, loosely=index == 0) for index, (scores, gold) in enumerate(output)]
        ).all(0)
        for output in outputs
    ]
    return temperature, float(torch.cat(exact).float().mean())


def _agrees(chosen: Tensor, gold: Tensor, *, loosely: bool) -> Tensor:
    """For each sentence. `loosely` is for tags, of which the first two, aside and cue, both leave a word out."""
    same = (chosen == gold) | (gold == UNLABELLED) | ((chosen < 2) & (gold < 2) & loosely)
    return same.flatten(1).all(1)


def _word_labels(classes: Tensor, pointers: Tensor, batch: Batch) -> list[tuple[Tensor, Tensor]]:
    pairs = [(classes[..., start:end], batch.classes[..., i]) for i, (start, end) in enumerate(pairwise(CLASS_BOUNDS))]
    return [*pairs, (pointers.transpose(1, 2), batch.pointers)]


def _surprise(pairs: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    parts = [functional.cross_entropy(s.flatten(0, -2).float(), gold.flatten(), reduction="sum") for s, gold in pairs]
    return torch.stack(parts).sum()
