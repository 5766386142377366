"""The learned route speaker: an encoder over a path's stretches, and a decoder that names what is seen on them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wayword.grounding.pragmatics import Scored
from wayword.routes.maps.route_map import Path, RouteMap, Stretch
from wayword.routes.maps.sights import Sights
from wayword.routes.models.decoding_beam import State, beam_search
from wayword.routes.models.embedding import DROPOUT, SHAPES, SLOTS, BothWays, KnownMarks, Scenery
from wayword.routes.route_words import END, FURTHER, OPENING, PAD, SPECIAL, Phrase, Sentence, Vocabulary

LONGEST_SENTENCE = 30
GLIMPSE = 4  # the encoder sees a slot through so few numbers that it cannot learn a map by heart


class Speaker(nn.Module):
    def __init__(self, words: Sequence[str], marks: Sequence[str], phrases: Sequence[Phrase], width: int = 96) -> None:
        """It says only sentences that are made of `phrases` from start to end. With none, it may say anything."""
        super().__init__()
        self.phrases, self._onward = phrases, dict[tuple[int, int], list[int]]()
        for before, last, following in phrases:
            self._onward.setdefault((before, last), []).append(following)
        self.vocabulary, self.marks, self.width = Vocabulary(words), KnownMarks(marks), width
        self.glimpses = nn.Parameter(0.3 * torch.randn(len(self.marks), GLIMPSE))
        self.names = nn.Parameter(torch.zeros(len(self.marks), len(words)))  # the words that stand for each mark
        self.seeing = nn.Linear(SLOTS * GLIMPSE + SHAPES, width)
        self.encoder = BothWays(width, width // 2)
        self.embedding = nn.Embedding(len(words), width)
        self.decoder = nn.LSTM(2 * width, width, batch_first=True)
        self.query, self.mixing = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.roles, self.output = nn.Linear(width, SLOTS), nn.Linear(width, len(words))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, sentences: Sequence[Sentence], route_map: RouteMap, paths: Sequence[Path]) -> Tensor:
        """The log-probability of each sentence, said of its path."""
        numbers = pad_sequence([torch.tensor(self.vocabulary.numbers(words)) for words in sentences], batch_first=True)
        chances, _ = self._decode(numbers[:, :-1], None, self._encode(route_map, paths))
        return (chances.gather(2, numbers[:, 1:, None])[..., 0] * (numbers[:, 1:] > 0)).sum(1)

    @torch.no_grad()
    def propose(self, route_map: RouteMap, path: Path, *, opening: bool, count: int) -> list[Scored[Sentence]]:
        """The likeliest single sentences for the path, best first."""
        *rows, names = self._encode(route_map, [path])
        marker, stop = OPENING if opening else FURTHER, SPECIAL.index(END)

        def step(state: State) -> tuple[Tensor, State]:
            last, recent, hidden, cell = state
            seen = (*(row.expand(len(last), *row.shape[1:]) for row in rows), names)
            chances, (hidden, cell) = self._decode(last[:, None], (hidden[None], cell[None]), seen)
            return chances[:, 0].masked_fill(~self._sayable(recent), -torch.inf), (last, recent, hidden[0], cell[0])

        def say(state: State, said: Tensor) -> State:
            return said, torch.stack([state[1][:, 1], said], 1), *state[2:]

        blank, nothing = torch.zeros(1, self.width), torch.full((1, 2), SPECIAL.index(PAD))
        start = (torch.tensor([SPECIAL.index(marker)]), nothing, blank, blank)
        found = beam_search(start, step, say, stop=stop, width=count, longest=LONGEST_SENTENCE)
        return [Scored((marker, *(self.vocabulary.words[n] for n in one.item), END), one.score) for one in found]

    def _sayable(self, recent: Tensor) -> Tensor:
        """By (row, word), what may come after each row's last two words."""
        sayable = torch.zeros(len(recent), len(self.vocabulary), dtype=torch.bool)
        for row, (before, last) in enumerate(recent.tolist()):
            first = len(SPECIAL) if last == SPECIAL.index(PAD) else SPECIAL.index(END)  # no sentence is empty
            sayable[row, self._onward.get((before, last), slice(first, None))] = True
        return sayable

    def _encode(self, route_map: RouteMap, paths: Sequence[Path]) -> tuple[Tensor, ...]:
        described = [_sights_along(route_map, path) for path in paths]
        marks, shapes = (pad_sequence(list(part), batch_first=True) for part in zip(*described, strict=True))
        present, known = shapes.any(2), self.marks.numbers(Scenery.of(route_map))
        seen = torch.cat([self.dropout((marks @ self.glimpses[known]).flatten(2)), shapes], 2)
        seen = self.seeing(seen).tanh()
        memory = self.dropout(self.encoder(seen, present) + seen)
        gist = (memory * present[..., None]).sum(1, keepdim=True) / present.sum(1)[:, None, None]
        return memory, gist, marks, present, self.names[known]

    def _decode(
        self, said: Tensor, carried: tuple[Tensor, Tensor] | None, seen: Sequence[Tensor]
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        memory, gist, marks, present, names = seen
        words = self.dropout(0.3 * self.embedding(said))
        hidden, carried = self.decoder(torch.cat([words, gist.expand_as(words)], 2), carried)
        affinity = self.query(hidden) @ memory.mT / self.width**0.5
        attention = affinity.masked_fill(~present[:, None], -torch.inf).softmax(2)
        mixed = self.dropout(self.mixing(torch.cat([hidden, attention @ memory], 2)).tanh())
        in_view = (attention @ marks.flatten(2)).unflatten(2, marks.shape[2:])
        named = (self.roles(mixed).softmax(2)[..., None] * in_view).sum(2)
        return (self.output(mixed) + 5 * named @ names).log_softmax(2), carried


def _sights_along(route_map: RouteMap, path: Path) -> tuple[Tensor, Tensor]:
    """Marks and shapes of the start, then of each stretch and the pose that it leads to."""
    sights, stretches = Sights.of(route_map), [Stretch(path.start, path.start), *route_map.stretches_along(path)]
    marks, shapes = sights.along(stretches)
    poses = [route_map.number[stretch.target] for stretch in stretches]
    joined = np.hstack([sights.pose_marks[poses], marks]), np.hstack([sights.pose_shapes[poses], shapes])
    return torch.from_numpy(joined[0]), torch.from_numpy(joined[1])
