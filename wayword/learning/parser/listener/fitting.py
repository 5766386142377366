"""Batches of lessons, their loss, and the checker's calibration."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from wayword.grounding.listening.listener import MARKS, PADDING, SPEECH_ACTS, Pieces
from wayword.learning.parser.examples import UNLABELLED
from wayword.learning.parser.listener.lessons import Lesson, marked_words
from wayword.learning.parser.listener.network import Network

PIECES_A_BATCH = 1000
LONGEST = 96  # in pieces
_MARK_WEIGHT = 0.25  # of a word's mark, against a whole text's label
_DOUBT = 0.01  # some labels are wrong


class Batch(NamedTuple):
    pieces: Tensor
    sides: Tensor
    marks: Tensor
    acts: Tensor
    agreements: Tensor


def batched(lessons: Sequence[Lesson], pieces: Pieces, chance: random.Random) -> list[Batch]:
    """Lessons of like length go together, so that little is spent on padding."""
    rows = [row for lesson in lessons if len((row := _row(lesson, pieces))[0]) <= LONGEST]
    rows.sort(key=lambda row: (len(row[0]), chance.random()))
    groups: list[list[tuple[list[int], ...]]] = [[]]
    for row in rows:
        if (len(groups[-1]) + 1) * len(row[0]) > PIECES_A_BATCH:
            groups.append([])
        groups[-1].append(row)
    chance.shuffle(groups)
    return [
        Batch._make(
            pad_sequence(list(map(torch.tensor, column)), batch_first=True, padding_value=padding)
            for column, padding in zip(zip(*group, strict=True), (PADDING, 0, *[UNLABELLED] * 3), strict=True)
        )
        for group in groups
    ]


def _row(lesson: Lesson, pieces: Pieces) -> tuple[list[int], ...]:
    words, word_marks = marked_words(lesson.text)
    encoded = pieces.encode(words, lesson.reading)
    marks = [UNLABELLED] * len(encoded.pieces)
    for first, mark in zip(encoded.firsts, word_marks if lesson.is_marked else [], strict=False):
        marks[first] = mark
    act = SPEECH_ACTS.index(lesson.act) if lesson.act else UNLABELLED
    return encoded.pieces, encoded.sides, marks, [act], [UNLABELLED if lesson.reading is None else int(lesson.agrees)]


def loss(network: Network, batch: Batch) -> Tensor:
    """The negative log-probability of all that is labelled, for each 25 pieces."""
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        acts, marks, agreement, _ = (each.float() for each in network(batch.pieces, batch.sides, batch.pieces[:1, :1]))
    is_pair = batch.agreements[:, 0] != UNLABELLED
    agrees = batch.agreements[is_pair, 0] * (1 - 2 * _DOUBT) + _DOUBT
    total = (
        functional.cross_entropy(acts, batch.acts[:, 0], reduction="sum") / 2
        + functional.cross_entropy(marks.view(-1, len(MARKS)), batch.marks.flatten(), reduction="sum") * _MARK_WEIGHT
        + functional.binary_cross_entropy_with_logits(agreement[is_pair], agrees, reduction="sum")
    )
    return total / (PIECES_A_BATCH / 25)


@torch.no_grad()
def calibrate(network: Network, batches: Sequence[Batch]) -> tuple[float, float]:
    """The temperature and bias under which the pairs' labels are likeliest (Platt 1999)."""
    odds = torch.cat([network(batch.pieces, batch.sides, batch.pieces[:1, :1])[2] for batch in batches])
    agrees = torch.cat([batch.agreements[:, 0] for batch in batches]).float()
    choices = [(temperature / 20, bias / 10) for temperature in range(10, 50) for bias in range(-15, 16)]
    return min(choices, key=lambda c: float(functional.binary_cross_entropy_with_logits(odds / c[0] + c[1], agrees)))
