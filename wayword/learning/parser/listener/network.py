"""A DeBERTa-v3 encoder (He et al. 2021) with heads for the speech act, each word's mark, and a pair's agreement."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from wayword.grounding.listening.listener import MARKS, PADDING, SIDES, SPEECH_ACTS
from wayword.learning.parser.network import HEAD_GAIN, Dense, layer_weights

WIDTH, HEADS, LAYERS = 384, 6, 12
FROZEN_LAYERS = 3  # the sides are added above these, so that no gradient has to pass through them
REACH = 32  # attention tells distances apart up to this many pieces
_HEAD_WIDTH = WIDTH // HEADS
_EPSILON = 1e-7
_ENTAILED, _NEUTRAL = 1, 2  # among the labels of the pretrained classifier


class Layer(nn.Module):
    """Attention goes by content and by distance. What each distance contributes is fixed by pretraining."""

    keys_by_distance: Tensor
    queries_by_distance: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.attend, self.merge = Dense(WIDTH, 3 * WIDTH), Dense(WIDTH, WIDTH)
        self.widen, self.narrow = Dense(WIDTH, 4 * WIDTH), Dense(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, _EPSILON), nn.LayerNorm(WIDTH, _EPSILON)
        for name in ("keys_by_distance", "queries_by_distance"):
            self.register_buffer(name, torch.randn(HEADS, _HEAD_WIDTH, 2 * REACH + 1))

    def forward(self, states: Tensor, padding: Tensor, distances: Tensor, reversed_distances: Tensor) -> Tensor:
        """`states` is [text, piece, width]; `padding` and the distances are [head, text, piece, piece]."""
        batch, length = states.shape[0], states.shape[1]
        parts = self.attend(states).view(batch, length, 3, HEADS, _HEAD_WIDTH).permute(2, 3, 0, 1, 4)
        query, key, value = parts.contiguous().unbind()

        def by_distance(content: Tensor, table: Tensor, index: Tensor) -> Tensor:
            return (content.flatten(1, 2) @ table).view(HEADS, batch, length, -1).float().gather(3, index)

        scores = by_distance(query, self.keys_by_distance, distances)
        scores = scores + by_distance(key, self.queries_by_distance, reversed_distances).transpose(2, 3)
        with torch.autocast("cpu", enabled=False):  # small products are quicker in full precision
            scores = scores + query.float() @ key.float().transpose(2, 3)
            mixed = (scores * (3 * _HEAD_WIDTH) ** -0.5 + padding).softmax(-1) @ value.float()
        states = self.first_norm(states + self.merge(mixed.permute(1, 2, 0, 3).reshape(batch, length, WIDTH)))
        result: Tensor = self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class Network(nn.Module):
    def __init__(self, vocabulary: int, layers: int = LAYERS) -> None:
        super().__init__()
        self.pieces, self.sides = nn.Embedding(vocabulary, WIDTH), nn.Embedding(len(SIDES), WIDTH)
        nn.init.normal_(self.sides.weight, std=1e-3)
        self.norm = nn.LayerNorm(WIDTH, _EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(layers))
        self.pool, self.agree = Dense(WIDTH, WIDTH), Dense(WIDTH, 1)
        self.act, self.mark = Dense(WIDTH, len(SPEECH_ACTS), HEAD_GAIN), Dense(WIDTH, len(MARKS), HEAD_GAIN)

    def forward(self, pieces: Tensor, sides: Tensor, named: Tensor) -> tuple[Tensor, ...]:
        """Scores of acts [text, act], marks [text, piece, mark] and agreement [text]; and a vector for each `named`."""
        states = self.norm(self.pieces(pieces))
        present = (pieces != PADDING).float()
        places = torch.arange(pieces.shape[1])
        distances = (places[:, None] - places[None]).clamp(-REACH, REACH) + REACH
        shape = (HEADS, pieces.shape[0], -1, -1)
        context = (present[None, :, None] - 1) * 1e4, distances.expand(shape), distances.T.expand(shape)
        for number, layer in enumerate(self.layers):
            if number == FROZEN_LAYERS:
                states = states + self.sides(sides) * (2 * HEAD_GAIN)
            states = layer(states, *context)
        whole = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        agreement = self.agree(functional.gelu(self.pool(states[:, 0])))[:, 0]
        meanings = (self.pieces(named) * (named != PADDING)[..., None]).sum(1)
        return self.act(whole), self.mark(states), agreement, meanings

    def adopt(self, model: Mapping[str, Tensor], kept: Sequence[int]) -> None:
        """Takes the weights of a Hugging Face DeBERTa-v3 for entailment, with only the `kept` pieces."""
        weights = {name.removeprefix("deberta."): tensor for name, tensor in model.items()}
        state = {"pieces.weight": weights["embeddings.word_embeddings.weight"][list(kept)]}
        state |= layer_weights(weights, len(self.layers), suffix="_proj")
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            state[f"pool.{kind}"] = weights[f"pooler.dense.{kind}"].t()
            labels = weights[f"classifier.{kind}"]
            state[f"agree.{kind}"] = (labels[_ENTAILED] - labels[_NEUTRAL])[..., None] / 2
        table = weights["encoder.rel_embeddings.weight"]
        table = table[len(table) // 2 - REACH : len(table) // 2 + REACH + 1]
        scale, shift = weights["encoder.LayerNorm.weight"], weights["encoder.LayerNorm.bias"]
        table = functional.layer_norm(table, (WIDTH,), scale, shift, _EPSILON)
        for number in range(len(self.layers)):
            projected = table @ state[f"layers.{number}.attend.weight"] + state[f"layers.{number}.attend.bias"]
            queries, keys, _ = projected.view(-1, 3, HEADS, _HEAD_WIDTH).permute(1, 2, 3, 0)
            state[f"layers.{number}.keys_by_distance"], state[f"layers.{number}.queries_by_distance"] = keys, queries
        self.load_state_dict(state, strict=False)
