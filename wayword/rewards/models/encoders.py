"""Frames and sentences as vectors: what the reward models share."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, relu

from wayword.logic.errors import InputError, suggestion
from wayword.rewards.episode_files import Frames, checked_frames
from wayword.rewards.models.layout import PATCH, Layout
from wayword.rewards.models.pretrained import IMAGE_WIDTH, TEXT_WIDTH, text_features
from wayword.rewards.sentences import checked
from wayword.routes.models.embedding import SentenceEncoder
from wayword.routes.route_words import END, OPENING, SPECIAL, UNKNOWN, words_of

WIDTH = 128  # of a frame's vector, and of a sentence's
CHANNELS = 32
_MOST_REMEMBERED = 256


def vocabulary(sentences: Iterable[str]) -> tuple[str, ...]:
    return (*SPECIAL, *sorted({word for sentence in sentences for word in words_of(sentence)}))


class Reader(nn.Module):
    """Sentences as vectors."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__()
        self._known = frozenset([*words, ","])

    def adjust(self, sentences: Iterable[str]) -> None:
        """To the sentences that it will learn from."""

    def one(self, sentence: str) -> Tensor:
        """A word that training never saw is refused: passing over "never" or "purple" would reward another task."""
        if unseen := [word for word in words_of(checked(sentence)) if word not in self._known]:
            hint = suggestion(unseen[0], sorted(self._known - {*SPECIAL}))
            raise InputError(f"{sentence!r}: the model was never trained on the word {unseen[0]!r}{hint}")
        vector: Tensor = self([sentence])
        return vector


class _PooledSentence(Reader):
    """The route models' sentence encoder, pooled. It drops no words in training: a lost colour is another task."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__(words)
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


class _PretrainedSentence(Reader):
    def __init__(self, words: Sequence[str]) -> None:
        super().__init__(words)
        self.standard, self.projected = _Standard(TEXT_WIDTH), nn.Linear(TEXT_WIDTH, WIDTH)

    def adjust(self, sentences: Iterable[str]) -> None:
        self.standard.adjust(torch.stack([*map(text_features, sentences)]))

    def forward(self, sentences: Sequence[str]) -> Tensor:
        vectors: Tensor = self.projected(self.standard(torch.stack([*map(text_features, sentences)])))
        return vectors


def reader_for(layout: Layout) -> Reader:
    return (_PretrainedSentence if layout.pretrained else _PooledSentence)(layout.words)


class _Standard(nn.Module):
    """Centres and scales frozen features. One task's frames, or its sentences, differ in a small part of them."""

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("spread", torch.ones(()))

    def adjust(self, sample: Tensor) -> None:
        self.get_buffer("mean").copy_(sample.mean(0))
        self.get_buffer("spread").copy_((sample - sample.mean(0)).std().clamp(min=1e-3))

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.get_buffer("mean")) / self.get_buffer("spread")


class Eye(nn.Module):
    """Sees `cells` by `cells` patches, or their pretrained features. Each layer of `depth` looks one cell further."""

    def __init__(self, layout: Layout, depth: int) -> None:
        super().__init__()
        cells = layout.cells
        self.patches = (
            nn.Conv2d(IMAGE_WIDTH, CHANNELS, 1) if layout.pretrained else nn.Conv2d(3, CHANNELS, PATCH, PATCH)
        )
        self.mixing = nn.Conv2d(CHANNELS, CHANNELS, 1)
        self.layers = nn.ModuleList(nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1) for _ in range(depth))
        self.anywhere, self.somewhere = nn.Linear(CHANNELS, WIDTH), nn.Linear(CHANNELS * cells * cells, WIDTH)
        self.standard = _Standard(cells, cells, IMAGE_WIDTH) if layout.pretrained else None
        if not layout.pretrained:
            self.register_buffer("usual", torch.zeros(cells * PATCH, cells * PATCH, 3))

    def adjust(self, frames: Tensor) -> None:
        """To the frames that it will learn from, so that what never changes in them is blank."""
        sample = frames[:: len(frames) // 1000 + 1]
        if self.standard:
            self.standard.adjust(sample.float())
        else:
            self.get_buffer("usual").copy_(sample.median(0).values)

    def forward(self, frames: Tensor, attention: Tensor | None = None) -> Tensor:
        cells = self.cells(frames, attention).permute(0, 2, 3, 1).flatten(1, 2)
        return relu(layer_norm(self.anywhere(cells.max(1).values) + self.somewhere(cells.flatten(1)) / 4, [WIDTH]))

    def cells(self, frames: Tensor, attention: Tensor | None = None) -> Tensor:
        """By (frame, channel, row, column). `attention` scales the channels, so a sentence can say what to look for."""
        changed = self.standard(frames) if self.standard else (frames - self.get_buffer("usual")) / 32
        seen: Tensor = self.patches(changed.permute(0, 3, 1, 2))
        seen = self.mixing(relu(seen))
        seen = relu(seen if attention is None else seen * attention[:, :, None, None])
        for layer in self.layers:
            seen = seen + relu(layer(seen))
        return seen


def rendered(env: Any) -> Frames:
    if getattr(env, "render_mode", None) != "rgb_array":
        raise InputError("this needs frames: make the environment with render_mode='rgb_array'")
    return checked_frames(env.render(), dimensions=3)


class Watcher:
    """What `see` makes of an environment's frame now. Many frames of an episode come again, so some are remembered."""

    def __init__(self, env: Any, layout: Layout, see: Callable[[Tensor], Tensor]) -> None:
        self._env, self._layout, self._see = env, layout, see
        self._seen: dict[bytes, Tensor] = {}

    def now(self) -> Tensor:
        frame = rendered(self._env)
        if (key := hashlib.sha1(frame.tobytes(), usedforsecurity=False).digest()) not in self._seen:
            if len(self._seen) >= _MOST_REMEMBERED:
                self._seen.clear()
            self._seen[key] = self._see(self._layout.prepared(frame[None]))
        return self._seen[key]


def layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs)
    )
