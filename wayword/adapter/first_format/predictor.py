"""The relational goal predictor: a transformer over things and words, which moves each thing's goal or leaves it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from wayword.adapter.first_format.mentions import UNKNOWN, Token
from wayword.adapter.word_vectors import WordVectors
from wayword.arenas.arena import Episode

WIDTH, LAYERS, HEADS = 64, 2, 4
_STEPS, _MENTIONS = 8, 4  # the most that are told apart by their order
_FEATURES = 7 + _STEPS


class Inputs(NamedTuple):
    """A batch, padded with zeros."""

    words: Tensor  # case, token
    rows: Tensor  # case, token: in the pretrained table
    links: Tensor  # case, token, thing: whom each mention means
    things: Tensor  # case, thing, feature


def encode(cases: Sequence[tuple[Episode, Sequence[Token]]], vocabulary: Sequence[str], vectors: WordVectors) -> Inputs:
    numbers = {word: number for number, word in enumerate(vocabulary)}
    length, count = max(1, *(len(tokens) for _, tokens in cases)), max(len(shown.names) for shown, _ in cases)
    words, rows = np.zeros((2, len(cases), length), np.int64)
    links = np.zeros((len(cases), length, count), np.float32)
    things = np.zeros((len(cases), count, _FEATURES), np.float32)
    for case, (shown, tokens) in enumerate(cases):
        for position, (word, meant) in enumerate(tokens):
            words[case, position], rows[case, position] = numbers.get(word, UNKNOWN), vectors.row(word)
            for thing in meant:
                links[case, position, thing] = 1 / len(meant)
        arena, order = shown.arena, shown.order()
        for thing, ends in enumerate(zip(shown.states[0].points, shown.states[-1].points, strict=True)):
            start, end = ((point - arena.corner / 2) / max(arena.width, arena.height) for point in ends)
            flags = 1, thing < arena.movers, order[-1:] == [thing]
            things[case, thing, :7] = *flags, start.real, start.imag, end.real, end.imag
        for step, thing in enumerate(order[:_STEPS]):
            things[case, thing, 7 + step] = 1
    return Inputs(*map(torch.from_numpy, (words, rows, links, things)))


class GoalPredictor(nn.Module):
    """Words have no positions, only neighbours, so that a phrase means the same wherever it stands."""

    def __init__(self, words: int, table: Tensor, moves: int, movers: int) -> None:
        super().__init__()
        self._table, self._movers = table, movers
        self.word = nn.Embedding(words, WIDTH)
        self.pretrained = nn.Linear(table.shape[1], WIDTH, bias=False)
        self.rank = nn.Embedding(_MENTIONS + 1, WIDTH)
        self.thing = nn.Linear(_FEATURES, WIDTH)
        self.context = nn.Conv1d(WIDTH, WIDTH, 5, padding=2)
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 2 * WIDTH, 0, batch_first=True, norm_first=True)
        self.layers = nn.TransformerEncoder(layer, LAYERS, nn.LayerNorm(WIDTH), enable_nested_tensor=False)
        self.move, self.query, self.key = nn.Linear(WIDTH, moves), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, inputs: Inputs) -> Tensor:
        """Log probabilities of each anchor and move, by case and thing that can move."""
        said, present = inputs.words > 0, inputs.things[..., 0] > 0
        things, mentions = self.thing(inputs.things), inputs.links.sum(-1) > 0
        words = self.word(inputs.words) + self.pretrained(self._table[inputs.rows])
        words = words + self.rank((mentions.cumsum(1) * mentions).clamp(max=_MENTIONS)) * mentions[..., None]
        words = (words + inputs.links @ things) * said[..., None]
        words = words + self.context(words.mT).mT.relu()
        things = things + inputs.links.mT @ words
        tokens = self.layers(torch.cat([things, words], 1), src_key_padding_mask=~torch.cat([present, said], 1))
        things, movers = tokens[:, : present.shape[1]], tokens[:, : self._movers]
        anchors = (self.query(movers) @ self.key(things).mT / WIDTH**0.5).masked_fill(~present[:, None], -1e9)
        joint: Tensor = anchors.log_softmax(-1)[..., None] + self.move(movers).log_softmax(-1)[:, :, None]
        return joint


class Committee(nn.ModuleList):
    """Predictors that start from different weights. They differ on unfamiliar words, which makes their doubt real."""

    def __init__(self, members: int, words: int, table: Tensor, moves: int, movers: int) -> None:
        table = table.float()
        super().__init__(GoalPredictor(words, table, moves, movers) for _ in range(members))

    def forward(self, inputs: Inputs) -> Tensor:
        return torch.stack([member(inputs) for member in self])
