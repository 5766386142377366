"""Words and sights as tensors: what the route models share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wayword.routes.maps.route_map import RouteMap
from wayword.routes.maps.sights import POSE_SHAPES, POSE_SLOTS, STRETCH_SHAPES, STRETCH_SLOTS, Array, Sights
from wayword.routes.route_words import SPECIAL, UNKNOWN, Text, Vocabulary

SLOTS, SHAPES = POSE_SLOTS + STRETCH_SLOTS, POSE_SHAPES + STRETCH_SHAPES
DROPOUT = 0.35
FORGETTING = 0.1  # how often training reads a word as an unknown one


@dataclass(frozen=True, slots=True)
class Scenery:
    """A row for each of a map's poses and stretches: its marks slot by slot, then its shapes."""

    marks: list[str]
    poses: Tensor
    stretches: Tensor
    targets: Tensor

    @staticmethod
    def of(route_map: RouteMap) -> Scenery:
        def joined(marks: Array, shapes: Array) -> Tensor:
            return torch.from_numpy(np.hstack([marks.reshape(len(marks), -1), shapes]))

        if "scenery" not in route_map.shared:
            sights = Sights.of(route_map)
            poses, stretches = joined(sights.pose_marks, sights.pose_shapes), joined(*sights.along(route_map.stretches))
            targets = torch.tensor([route_map.number[stretch.target] for stretch in route_map.stretches])
            route_map.shared["scenery"] = Scenery(sights.marks, poses, stretches, targets)
        scenery: Scenery = route_map.shared["scenery"]
        return scenery


class KnownMarks:
    """Numbers the marks seen in training. All others share the number 0."""

    def __init__(self, marks: Sequence[str]) -> None:
        self._numbers = {mark: number + 1 for number, mark in enumerate(marks)}

    def __len__(self) -> int:
        return len(self._numbers) + 1

    def numbers(self, scenery: Scenery) -> Tensor:
        return torch.tensor([self._numbers.get(mark, 0) for mark in scenery.marks])


def few_marks(logits: Tensor) -> Tensor:
    """Shares of the last dimension's marks, which compete with each other and with meaning none."""
    return nn.functional.pad(logits, (0, 1), value=3.0).softmax(-1)[..., :-1]


class BothWays(nn.Module):
    """A bidirectional LSTM over padded rows. Two plain ones are several times faster on a CPU than a packed one."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward, self.backward = (nn.LSTM(inputs, width, batch_first=True) for _ in range(2))

    def forward(self, rows: Tensor, present: Tensor) -> Tensor:
        mirror = (present.sum(1, keepdim=True) - 1 - torch.arange(rows.shape[1])) % rows.shape[1]
        row = torch.arange(len(rows))[:, None]
        return torch.cat([self.onward(rows)[0], self.backward(rows[row, mirror])[0][row, mirror]], 2)


class SentenceEncoder(nn.Module):
    def __init__(self, words: Sequence[str], width: int) -> None:
        super().__init__()
        self.vocabulary = Vocabulary(words)
        self.embedding = nn.Embedding(len(words), width)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.context = BothWays(width, width)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor, Tensor]:
        """By (sentence, word): each word alone, each in its context, and which are not padding."""
        numbers = pad_sequence([torch.tensor(self.vocabulary.numbers(words)) for words in sentences], batch_first=True)
        present = numbers > 0
        if self.training:
            forgotten = (torch.rand(numbers.shape) < FORGETTING) & (numbers >= len(SPECIAL))
            numbers = numbers.masked_fill(forgotten, SPECIAL.index(UNKNOWN))
        words = self.dropout(self.embedding(numbers))
        return words, self.dropout(self.context(words, present)), present

    def flat(self, texts: Sequence[Text]) -> tuple[Tensor, Tensor]:
        """The words of all the texts in one row, alone and in the context of their sentence."""
        words, contexts, present = self([sentence for text in texts for sentence in text])
        return words[present], contexts[present]
