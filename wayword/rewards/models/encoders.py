"""Frames and sentences as vectors: what the reward models share."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, layer_norm, relu

from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Frames, checked_frames
from wayword.rewards.sentences import checked
from wayword.routes.models.embedding import SentenceEncoder
from wayword.routes.route_words import END, OPENING, SPECIAL, UNKNOWN, words_of

WIDTH = 128  # of a frame's vector, and of a sentence's
CHANNELS = 32
PATCH = 4  # the pixels along a cell's side, once a frame has been shrunk
_MOST_REMEMBERED = 256


def vocabulary(sentences: Iterable[str]) -> tuple[str, ...]:
    return (*SPECIAL, *sorted({word for sentence in sentences for word in words_of(sentence)}))


class PooledSentence(nn.Module):
    """The route models' sentence encoder, pooled. It drops no words in training: a lost colour is another task."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__()
        self.encoder = SentenceEncoder(words, CHANNELS)
        nn.init.normal_(self.encoder.embedding.weight)
        self.encoder.embedding.weight.data[SPECIAL.index(UNKNOWN)] = 0
        self.pooled = nn.Linear(3 * CHANNELS, WIDTH)

    def forward(self, sentences: Sequence[str]) -> Tensor:
        rows = {sentence: row for row, sentence in enumerate(dict.fromkeys(sentences))}
        words, contexts, present = self.encoder.eval()([(OPENING, *words_of(sentence), END) for sentence in rows])
        shares = present / present.sum(1, keepdim=True).sqrt()
        vectors: Tensor = self.pooled((torch.cat([words, contexts], 2) * shares[..., None]).sum(1))
        return vectors[[rows[sentence] for sentence in sentences]]

    def one(self, sentence: str) -> Tensor:
        if not any(word in self.encoder.vocabulary for word in words_of(checked(sentence))):
            raise InputError(f"the model was trained on none of the words of {sentence!r}")
        vector: Tensor = self([sentence])
        return vector


class Eye(nn.Module):
    """Cuts a frame into `cells` by `cells` patches. Each layer of `depth` relates patches one cell further apart."""

    def __init__(self, cells: int, depth: int) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, CHANNELS, PATCH, PATCH)
        self.mixing = nn.Conv2d(CHANNELS, CHANNELS, 1)
        self.layers = nn.ModuleList(nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1) for _ in range(depth))
        self.anywhere, self.somewhere = nn.Linear(CHANNELS, WIDTH), nn.Linear(CHANNELS * cells * cells, WIDTH)
        self.register_buffer("usual", torch.zeros(cells * PATCH, cells * PATCH, 3))

    def adjust(self, frames: Tensor) -> None:
        """To the frames that it will learn from, so that what never changes in them is blank."""
        self.get_buffer("usual").copy_(frames[:: len(frames) // 1000 + 1].median(0).values)

    def forward(self, frames: Tensor, attention: Tensor | None = None) -> Tensor:
        cells = self.cells(frames, attention).permute(0, 2, 3, 1).flatten(1, 2)
        return relu(layer_norm(self.anywhere(cells.max(1).values) + self.somewhere(cells.flatten(1)) / 4, [WIDTH]))

    def cells(self, frames: Tensor, attention: Tensor | None = None) -> Tensor:
        """By (frame, channel, row, column). `attention` scales the channels, so a sentence can say what to look for."""
        seen: Tensor = self.patches(((frames - self.get_buffer("usual")) / 32).permute(0, 3, 1, 2))
        seen = self.mixing(relu(seen))
        seen = relu(seen if attention is None else seen * attention[:, :, None, None])
        for layer in self.layers:
            seen = seen + relu(layer(seen))
        return seen


def shrunk(frames: Frames, cells: int) -> Tensor:
    """Frames of any size, at the size that an `Eye` takes."""
    pixels, side = torch.from_numpy(frames.copy()), cells * PATCH
    if frames.shape[1:3] == (side, side):
        return pixels
    parts = (adaptive_avg_pool2d(part.permute(0, 3, 1, 2).float(), side) for part in torch.split(pixels, 16))
    return torch.cat([part.round().byte().permute(0, 2, 3, 1) for part in parts])


def rendered(env: Any) -> Frames:
    if getattr(env, "render_mode", None) != "rgb_array":
        raise InputError("this needs frames: make the environment with render_mode='rgb_array'")
    return checked_frames(env.render(), dimensions=3)


class Watcher:
    """What `see` makes of an environment's frame now. Many frames of an episode come again, so some are remembered."""

    def __init__(self, env: Any, cells: int, see: Callable[[Tensor], Tensor]) -> None:
        self._env, self._cells, self._see = env, cells, see
        self._seen: dict[bytes, Tensor] = {}

    def now(self) -> Tensor:
        frame = rendered(self._env)
        if (key := hashlib.sha1(frame.tobytes(), usedforsecurity=False).digest()) not in self._seen:
            if len(self._seen) >= _MOST_REMEMBERED:
                self._seen.clear()
            self._seen[key] = self._see(shrunk(frame[None], self._cells))
        return self._seen[key]


def layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs)
    )
