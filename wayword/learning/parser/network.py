"""A BERT encoder with heads that label words, point from word to word, and read the whole text as a chore."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional

from wayword.grounding.neural.labels import CHORE_ROLES, CHORES, CLASSES, POINTERS
from wayword.grounding.neural.tokenizing import MAX_PIECES

POINTER_WIDTH = 32
REACH = 12  # pointers tell distances apart up to this many words
HEAD_GAIN = 6.0  # new layers must move faster than pretrained ones, under one learning rate


@dataclass(frozen=True, slots=True)
class Shape:
    vocabulary: int
    kinds: int  # of thing, in chores
    width: int = 384
    layers: int = 12
    heads: int = 12


class Dense(nn.Module):
    """Its weight is laid out as ONNX multiplies it, so that it keeps its name in the exported file."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * 0.03 / gain)
        self.bias = nn.Parameter(torch.randn(outputs) * 1e-4)
        self.gain = gain

    def forward(self, given: Tensor) -> Tensor:
        plain = functional.linear(given, self.weight.T, self.bias) if self.training else given @ self.weight + self.bias
        return plain if self.gain == 1 else plain * self.gain


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.width = shape.heads, shape.width
        self.attend, self.merge = Dense(shape.width, 3 * shape.width), Dense(shape.width, shape.width)
        self.widen, self.narrow = Dense(shape.width, 4 * shape.width), Dense(4 * shape.width, shape.width)
        self.first_norm, self.second_norm = nn.LayerNorm(shape.width, 1e-12), nn.LayerNorm(shape.width, 1e-12)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        batch, length, size = states.shape[0], states.shape[1], self.width // self.heads
        query, key, value = self.attend(states).view(batch, length, 3, self.heads, size).permute(2, 0, 3, 1, 4).unbind()
        with torch.autocast("cpu", enabled=False):  # small products are quicker in full precision
            weights = (query.float() @ key.float().transpose(-1, -2) * size**-0.5 + padding).softmax(-1)
            mixed = (weights @ value.float()).transpose(1, 2).reshape(batch, length, self.width)
        states = self.first_norm(states + self.merge(mixed))
        result: Tensor = self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width
        self.pieces = nn.Embedding(shape.vocabulary, width)
        self.positions = nn.Embedding(MAX_PIECES, width)
        self.marks = nn.Embedding(3, width)
        for table in (self.pieces, self.positions, self.marks):
            nn.init.normal_(table.weight, std=0.02 if table is not self.marks else 0.002)
        self.norm = nn.LayerNorm(width, 1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.point = Dense(width, 2 * len(POINTERS) * POINTER_WIDTH, HEAD_GAIN / 2)
        self.distances = nn.Embedding(2 * REACH + 2, len(POINTERS))
        nn.init.normal_(self.distances.weight, std=1e-3)
        self.label = Dense(2 * width, sum(map(len, CLASSES.values())), HEAD_GAIN)
        self.scene = Dense(shape.kinds, 2 * width, HEAD_GAIN)
        self.chore = Dense(2 * width, len(CHORES) + 2, HEAD_GAIN)
        self.kinds = nn.ModuleList(Dense(2 * width, shape.kinds, HEAD_GAIN) for _ in CHORE_ROLES)

    def forward(self, pieces: Tensor, marks: Tensor, firsts: Tensor, absent: Tensor) -> tuple[Tensor, ...]:
        """Scores of classes [text, word, class], pointers [text, pointer, from, to], chores, and their kinds.

        Pieces are padded with 0 and firsts with -1. `absent` is 1 for each kind of thing that the world lacks.
        """
        places = torch.arange(pieces.shape[1])
        states = self.norm(self.pieces(pieces) + self.positions(places) + self.marks(marks) * HEAD_GAIN)
        padding = (pieces == 0).float()[:, None, None] * -1e4
        for layer in self.layers:
            states = layer(states, padding)
        words = states.gather(1, firsts.clamp(min=0)[..., None].expand(-1, -1, states.shape[2]))
        pointers = self._pointers(words) + (firsts < 0).float()[:, None, None] * -1e4
        verbs = pointers[:, POINTERS.index("verb")].softmax(-1) @ words
        present = (firsts >= 0).float()[..., None]
        whole = (words * present).sum(1) / present.sum(1)
        emphasis = 1 + self.scene(absent.float()).tanh()  # "pan" is likelier a pot in some kitchens than in others
        kinds = [
            head(emphasis * torch.cat([whole, (pointers[:, POINTERS.index(role), :1].softmax(-1) @ words)[:, 0]], -1))
            for role, head in zip(CHORE_ROLES, self.kinds, strict=True)
        ]
        chore = self.chore(emphasis * torch.cat([whole, words[:, 0]], -1))
        return self.label(torch.cat([words, verbs], -1)), pointers, chore, torch.stack(kinds, 1)

    def _pointers(self, words: Tensor) -> Tensor:
        sides = self.point(words).view(words.shape[0], words.shape[1], 2, len(POINTERS), POINTER_WIDTH)
        source, target = sides.permute(2, 0, 3, 1, 4).float().unbind()
        places = torch.arange(words.shape[1])
        distance = (places[None] - places[:, None]).clamp(-REACH, REACH) + REACH + 1
        prior = self.distances(distance * (places[None] > 0)).permute(2, 0, 1) * (10 * HEAD_GAIN)
        with torch.autocast("cpu", enabled=False):
            scores: Tensor = source @ target.transpose(-1, -2) * POINTER_WIDTH**-0.5 + prior
        return scores

    def adopt(self, bert: Mapping[str, Tensor]) -> None:
        """Takes the encoder's weights from a Hugging Face BERT."""
        state = {
            "pieces.weight": bert["embeddings.word_embeddings.weight"],
            "positions.weight": bert["embeddings.position_embeddings.weight"]
            + bert["embeddings.token_type_embeddings.weight"][0],
        }
        state |= layer_weights(bert, len(self.layers))
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        self.load_state_dict(state, strict=False)


def layer_weights(model: Mapping[str, Tensor], layers: int, suffix: str = "") -> dict[str, Tensor]:
    """A Hugging Face encoder's layers under our names. `suffix` ends its names for the query, key and value."""
    sources = {
        "attend": [f"attention.self.{part}{suffix}" for part in ("query", "key", "value")],
        "merge": ["attention.output.dense"],
        "first_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "second_norm": ["output.LayerNorm"],
    }
    state = {}
    for number, (name, parts), kind in product(range(layers), sources.items(), ("weight", "bias")):
        joined = torch.cat([model[f"encoder.layer.{number}.{part}.{kind}"] for part in parts])
        state[f"layers.{number}.{name}.{kind}"] = joined.t()
    return state
