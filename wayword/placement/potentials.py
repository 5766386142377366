"""The network: a potential for which thing moves, and a sum of potentials for where it goes.

Each thing named, and the table's centre, lays a potential over the offsets from itself. They add up, so "left of A",
"between A and B" and "in A's row and B's column" are one mechanism. The scene adds its own, for free and tidy places.
"""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from wayword.placement.batching import PADDING, ROLES, UNKNOWN, Scenes, Words
from wayword.placement.layout import EXACT, GRID_FEATURES, SLOT_FEATURES, THING_FEATURES, Scale
from wayword.placement.symmetry import SYMMETRIES

WIDTH, HIDDEN = 64, 128
DROPOUT, WORD_DROPOUT = 0.15, 0.04
NEVER = -1e4
KNOTS = torch.tensor([-12, -6, -4, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 4, 6, 12])  # between which a potential is linear
# A landmark's potential is a table over the knots, a row of them for each axis, a hill on each, and `_alignment`.
PARTS = [len(KNOTS) ** 2, 2 * len(KNOTS), 6, 3]


@dataclass(frozen=True, slots=True)
class Encoded:
    sentence: Tensor  # case, feature
    landmarks: Tensor  # case, landmark, feature


class Potentials(nn.Module):
    def __init__(self, words: int, scale: Scale) -> None:
        super().__init__()
        self.axes = scale.axes()
        self.words = nn.Embedding(UNKNOWN + 1 + words, WIDTH)
        self.roles = nn.Embedding(ROLES, WIDTH)
        self.symmetries = nn.Embedding(len(SYMMETRIES), WIDTH)
        for embedding, spread in (self.words, 0.4), (self.roles, 0.2), (self.symmetries, 0.02):
            nn.init.normal_(embedding.weight, std=spread)
        self.forwards = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.backwards = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.mover = _layers(4 * WIDTH + THING_FEATURES, 32, 1)
        self.relation = _layers(6 * WIDTH + THING_FEATURES + 2, HIDDEN, sum(PARTS))
        self.slot = _layers(SLOT_FEATURES, 16, 1)
        self.clearance = nn.Linear(GRID_FEATURES, 1)
        self.exactness = nn.Linear(2 * WIDTH, 1)

    def encode(self, batch: Words) -> Encoded:
        words, is_word = batch.words, batch.words != PADDING
        if self.training:
            words = words.masked_fill((torch.rand(words.shape) < WORD_DROPOUT) & (batch.roles == 0), UNKNOWN)
        embedded = self.words(words) + self.roles(batch.roles) + self.symmetries(batch.symmetries)[:, None]
        # Each sentence is reversed within its own length, so that padding never comes before a word.
        order = (is_word.sum(1, keepdim=True) - 1 - torch.arange(words.shape[1])) % words.shape[1]
        rows = torch.arange(len(words))[:, None]
        states = torch.cat([self.forwards(embedded)[0], self.backwards(embedded[rows, order])[0][rows, order]], 2)
        sentence = (states + NEVER * ~is_word[..., None]).max(1).values
        landmarks = batch.mentions @ states / batch.mentions.sum(2, keepdim=True).clamp(min=1)
        return Encoded(self.dropout(sentence), self.dropout(landmarks))

    def which(self, batch: Words, encoded: Encoded) -> Tensor:
        """For each landmark, the log chance that it is the one to move."""
        sentence = encoded.sentence[:, None].expand_as(encoded.landmarks)
        scores: Tensor = self.mover(torch.cat([encoded.landmarks, sentence, batch.features], 2))[..., 0]
        return scores.masked_fill(~batch.named, NEVER).log_softmax(1)

    def where(self, batch: Words, encoded: Encoded, moving: Tensor, scenes: Scenes) -> Tensor:
        """The log chance of each place: the grid's, and then the slots."""
        on_grid, on_slots = self.worded(batch, encoded, moving, scenes, self.axes)
        slots = on_slots + self.slot(scenes.slot_features)[..., 0] + self.exactness(encoded.sentence)
        grid = on_grid + self.clearance(scenes.grid_features)[..., 0]
        return torch.cat([grid, slots.masked_fill(~scenes.is_slot, NEVER)], 1).log_softmax(1)

    def worded(
        self, batch: Words, encoded: Encoded, moving: Tensor, scenes: Scenes, axes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The sum of the landmarks' potentials, on a grid and on the slots. The centre is each case's last landmark."""
        count = len(moving)
        is_moving = nn.functional.one_hot(moving, batch.named.shape[1])[..., None].float()
        own = _with_centre(torch.cat([encoded.landmarks, batch.features, is_moving], 2))
        case, rank = nn.functional.pad(batch.named, (0, 1), value=True).nonzero().T
        is_centre = (rank == batch.named.shape[1])[:, None]
        shared = torch.cat([encoded.sentence, encoded.landmarks[torch.arange(count), moving]], 1)
        said = self.relation(torch.cat([own[case, rank], shared[case], is_centre], 1))
        table, by_axis, peak, in_line = said.split(PARTS, 1)
        table = table.unflatten(1, (len(KNOTS), len(KNOTS)))
        by_axis, peak = by_axis.unflatten(1, (2, -1)), peak.unflatten(1, (2, -1))
        mirrors_x, mirrors_y, transposes = torch.tensor(SYMMETRIES)[batch.symmetries[case]].T[..., None, None]
        table = torch.where(transposes, table.mT, table)
        by_axis, peak = (torch.where(transposes, part.flip(1), part) for part in (by_axis, peak))
        signs = 1 - 2 * torch.cat([mirrors_x, mirrors_y], 1)

        def along_axes(offsets: Tensor) -> tuple[Tensor, Tensor]:
            """Of offsets by landmark, axis and place: their shares in the knots, and each axis's own potential."""
            offsets = signs * offsets
            shares = _shares(offsets)
            middle, depth, sharpness = peak[..., None].unbind(2)
            hill = -nn.functional.softplus(depth - 1) * ((offsets - middle).square() * sharpness.sigmoid() * 8).log1p()
            return shares, hill + (shares @ by_axis[..., None])[..., 0]

        origins = _with_centre(batch.positions)[case, rank][..., None]
        shares, alone = along_axes(axes - origins)
        grid = shares[:, 0] @ table @ shares[:, 1].mT + alone[:, 0, :, None] + alone[:, 1, None]
        offsets = scenes.slots[case].mT - origins
        shares, alone = along_axes(offsets)
        slots = (shares[:, 0] @ table * shares[:, 1]).sum(2) + alone.sum(1)
        slots = slots + (in_line[..., None] * _alignment(offsets, scenes.filled[case])).sum(1)
        return _by_case(grid.flatten(1), case, count), _by_case(slots, case, count)


def _layers(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _with_centre(by_landmark: Tensor) -> Tensor:
    return nn.functional.pad(by_landmark, (0, 0, 0, 1))


def _by_case(by_landmark: Tensor, case: Tensor, count: int) -> Tensor:
    return by_landmark.new_zeros(count, by_landmark.shape[1]).index_add(0, case, by_landmark)


def _shares(offsets: Tensor) -> Tensor:
    """Each offset as a blend of the two knots that it lies between."""
    offsets = offsets.clamp(KNOTS[0], KNOTS[-1]).contiguous()
    upper = torch.bucketize(offsets, KNOTS).clamp(min=1)[..., None]
    share = (offsets[..., None] - KNOTS[upper - 1]) / KNOTS.diff()[upper - 1]
    return torch.zeros(*offsets.shape, len(KNOTS)).scatter_(-1, upper, share).scatter_(-1, upper - 1, 1 - share)


def _alignment(offsets: Tensor, filled: Tensor) -> Tensor:
    """Whether a slot is a whole number of spacings from the landmark; is in its row, column or diagonal as well;
    and then follows a filled slot, as "the first open space" does."""
    steps = offsets.round()
    is_whole = ((offsets - steps).abs() < EXACT).all(1)
    x, y = steps.unbind(1)
    in_line = is_whole & ((x * y == 0) | (x.abs() == y.abs()))
    nearer = (3 * (1 - x.sign()) + 1 - y.sign()).long()  # its number among those AROUND the slot
    follows = in_line & (filled.gather(2, nearer[..., None])[..., 0] > 0)
    return torch.stack([is_whole, in_line, follows], 1).float()
