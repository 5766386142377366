"""The two networks that read a change: a potential over candidate edits, and a speaker who words an edit."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from wayword.adapter.cues import ROWS

WIDTH = 48
_HISTORY = 2  # the words before, that the speaker sees


class Said(NamedTuple):
    """A batch of sentences, padded with zeros."""

    words: Tensor  # case, token
    rows: Tensor  # case, token: in the pretrained table
    mentions: Tensor  # case, token: 1 for the first mention, 2 for the second, ...; else 0


class Potential(nn.Module):
    """Words have no positions, only neighbours, so that a phrase means the same wherever it stands."""

    def __init__(self, words: int, table: Tensor, cues: int) -> None:
        super().__init__()
        self._table = table
        self.word, self.rank = nn.Embedding(words, WIDTH), nn.Embedding(ROWS, WIDTH, padding_idx=0)
        nn.init.normal_(self.word.weight, std=0.3)
        self.pretrained = nn.Linear(table.shape[1], WIDTH, bias=False)
        self.context = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, size, padding=size // 2) for size in (3, 5))
        self.sentence, self.mention = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.mixed = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.weights = nn.Linear(2 * WIDTH, cues)
        nn.init.zeros_(self.weights.weight)
        nn.init.zeros_(self.weights.bias)

    def forward(self, said: Said) -> Tensor:
        """The weight of each cue: by case, row and cue."""
        present = (said.words > 0)[..., None]
        words = self.word(said.words) + self.pretrained(self._table[said.rows]) + self.rank(said.mentions)
        for layer in self.context:
            words = words * present
            words = words + layer(words.mT).mT.relu()
        whole = (self.sentence(words).relu() * present).amax(1, keepdim=True)
        places = said.mentions[:, None] == torch.arange(1, int(said.mentions.max()) + 1)[:, None]
        mentions = (self.mention(places.float() @ words) + self.mixed(whole)).relu()
        weights: Tensor = self.weights(dropout(torch.cat([whole, mentions], 1), 0.1, self.training))
        return weights


class Speaker(nn.Module):
    """The chance of each next word, given the last two and the edit. A mention is said as its role in the edit."""

    def __init__(self, words: int, cues: int) -> None:
        super().__init__()
        self.cue, self.word = nn.EmbeddingBag(cues, WIDTH, mode="sum"), nn.Embedding(words, WIDTH)
        nn.init.normal_(self.cue.weight, std=0.02)
        self.hidden, self.next = nn.Linear((_HISTORY + 1) * WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, words)

    def forward(self, words: Tensor, cues: Tensor, starts: Tensor) -> Tensor:
        """Log probabilities by case and word; 0 for padding. `starts` cuts `cues` into the cases."""
        count = words.shape[1]
        edit = self.cue(cues, starts)[:, None].expand(-1, count, -1)
        before = [self.word(pad(words, (back, 0))[:, :count]) for back in range(1, _HISTORY + 1)]
        hidden = self.hidden(dropout(torch.cat([edit, *before], -1), 0.1, self.training)).relu()
        chances: Tensor = self.next(hidden).log_softmax(-1).gather(-1, words[..., None])[..., 0] * (words > 0)
        return chances


class Networks(nn.Module):
    """Several potentials start from different weights. They differ on unfamiliar words, so their doubt is real."""

    def __init__(self, members: int, words: int, table: Tensor, cues: int) -> None:
        super().__init__()
        table = table.float()
        self.potentials = nn.ModuleList(Potential(words, table, cues) for _ in range(members))
        self.speaker = Speaker(words, cues)
