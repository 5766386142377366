"""Learned potentials: a conditional random field in which each word takes one stretch of the route, often none.

A route's score sums over every way of sharing it out among the words, in order (after Andreas and Klein 2015).
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wayword.routes.maps.route_map import HEADINGS, RouteMap
from wayword.routes.maps.sights import POSE_SHAPES, POSE_SLOTS, STRETCH_SHAPES, value_of
from wayword.routes.models.embedding import SHAPES, SLOTS, KnownMarks, Scenery, SentenceEncoder, few_marks
from wayword.routes.models.route_lattice import Lattice, free_lattice
from wayword.routes.route_words import Text, words_of

# A word pays for each claim that it makes. Without that it describes all it saw, and so learns the map by heart.
MARK_PRICE = 0.01
SHAPE_PRICES = torch.tensor([0.02] * POSE_SHAPES + [0.0] * len(HEADINGS) + [0.005] * (STRETCH_SHAPES - len(HEADINGS)))
OUTLIER = 8.0  # a pair that surprises more than this counts for less: people take wrong turns
PLACING = 0.5  # the share of the loss that asks where on the map a sentence fits
NEVER = -1e4  # a score whose exponential is 0, and which still has a gradient


class Potentials(nn.Module):
    def __init__(self, words: Sequence[str], marks: Sequence[str], width: int = 64) -> None:
        super().__init__()
        self.encoder, self.marks = SentenceEncoder(words, width), KnownMarks(marks)
        self.names = nn.Linear(width, len(self.marks))  # the marks that a word stands for
        self.hints = nn.Linear(2 * width, len(self.marks))  # and those that its context suggests
        self.quoting = nn.Parameter(torch.tensor(3.0))  # the worth of a word that is an attribute's own value
        self.roles = nn.Linear(2 * width, 2 * SLOTS)  # where the names and the hints are to be seen
        self.shapes = nn.Linear(2 * width, SHAPES)
        with torch.no_grad():
            self.shapes.bias[POSE_SHAPES] = 3.0  # most words stay where they are

    def forward(self, texts: Sequence[Text], route_map: RouteMap) -> Tensor:
        """Scores by (word, text, stretch). Past the end of a text, only staying is possible."""
        return _scores(*self._weights(texts, route_map), texts, route_map)

    def loss(self, texts: Sequence[Text], route_map: RouteMap, shown: Sequence[Lattice]) -> Tensor:
        """Raises each shown path against all others from its start, and against those from anywhere.

        The second part teaches where a sentence fits, which lets a later sentence settle doubts about an earlier one.
        """
        marks, shapes = self._weights(texts, route_map)
        scores = _scores(marks, shapes, texts, route_map)
        everywhere = totals(scores, [free_lattice(route_map)])
        from_start = everywhere[torch.arange(len(shown)), [int(lattice.poses[0]) for lattice in shown]]
        surprise = torch.lerp(from_start, everywhere.logsumexp(1), PLACING) - totals(scores, shown)[:, 0]
        claims = MARK_PRICE * marks.abs().sum() + (shapes.abs() @ SHAPE_PRICES).sum()
        return (OUTLIER * torch.log1p(surprise / OUTLIER)).mean() + claims / len(texts)

    def _weights(self, texts: Sequence[Text], route_map: RouteMap) -> tuple[Tensor, Tensor]:
        """What each word claims: by (word, slot, mark) and by (word, shape)."""
        scenery = Scenery.of(route_map)
        words, contexts = self.encoder.flat(texts)
        known = self.marks.numbers(scenery)
        quoted = _quotations([word for text in texts for sentence in text for word in sentence], scenery.marks)
        meant = torch.stack([self.names(words)[:, known] + self.quoting * quoted, self.hints(contexts)[:, known]], 1)
        return self.roles(contexts).view(-1, SLOTS, 2) @ (2 * few_marks(meant)), self.shapes(contexts)


def _scores(marks: Tensor, shapes: Tensor, texts: Sequence[Text], route_map: RouteMap) -> Tensor:
    scenery = Scenery.of(route_map)
    arriving = torch.cat([marks[:, :POSE_SLOTS].flatten(1), shapes[:, :POSE_SHAPES]], 1) @ scenery.poses.T
    moving = torch.cat([marks[:, POSE_SLOTS:].flatten(1), shapes[:, POSE_SHAPES:]], 1) @ scenery.stretches.T
    scores = moving + arriving.gather(1, scenery.targets.expand(len(moving), -1))
    staying = torch.where(torch.arange(scores.shape[1]) < len(route_map.poses), 0.0, NEVER)
    rows = torch.split(torch.arange(len(scores)), [sum(map(len, text)) for text in texts])
    padded = pad_sequence(list(rows), padding_value=len(scores))
    return torch.cat([scores, staying[None]]).index_select(0, padded.flatten()).view(*padded.shape, -1)


def totals(scores: Tensor, lattices: Sequence[Lattice]) -> Tensor:
    """By (text, state), the log of the summed weights of all ways on to a final state. One lattice may serve all."""
    count = scores.shape[1]

    def column(name: str, padding: float = 0) -> Tensor:
        arrays = [torch.from_numpy(getattr(lattice, name)) for lattice in lattices]
        return pad_sequence(arrays, batch_first=True, padding_value=padding).expand(count, -1)

    mass = nn.functional.pad(column("final").double(), (0, 1))  # padding arcs lead to this last, dead, state
    sources, targets = column("sources"), column("targets", mass.shape[1] - 1)
    arcs = scores.gather(2, column("stretches").expand(len(scores), -1, -1))
    peaks = arcs.detach().amax(2, keepdim=True)
    scale = peaks.sum(0).double()
    for weights in reversed((arcs - peaks).clamp(min=-80).exp().double().unbind()):
        mass = torch.zeros_like(mass).scatter_add(1, sources, weights * mass.gather(1, targets))
        top = mass.detach().amax(1, keepdim=True).clamp(min=1e-300)
        mass, scale = mass / top, scale + top.log()
    return mass[:, :-1].clamp(min=1e-300).log() + scale


def _quotations(words: Sequence[str], marks: Sequence[str]) -> Tensor:
    columns = _columns_by_word(tuple(marks))
    quoted = np.zeros((len(words), len(marks)), np.float32)
    for row, word in enumerate(words):
        if word in columns:
            quoted[row, columns[word]] = 1
    return torch.from_numpy(quoted)


@lru_cache(maxsize=64)
def _columns_by_word(marks: tuple[str, ...]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for column, mark in enumerate(marks):
        for word in words_of(value_of(mark)):
            columns.setdefault(word, []).append(column)
    return columns
