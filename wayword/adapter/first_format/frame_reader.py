"""Reads a change to a demonstration as a new goal, by a move for each thing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import torch

from wayword.adapter.first_format.mentions import tokens_of
from wayword.adapter.first_format.moves import Move, destinations, nearness
from wayword.adapter.first_format.predictor import Committee, encode
from wayword.adapter.reader import untaught
from wayword.adapter.word_vectors import WordVectors
from wayword.arenas.arena import Arena, Episode, Point
from wayword.arenas.guesses import Guess, Guesses
from wayword.grammar.generate.from_trees import listing

_SURE = 0.9
_LIKELIEST = 24  # anchors and moves that are looked at, for each thing
_PLACES = 3  # for each thing
_FAINTEST = 1e-4


@dataclass(frozen=True)
class FrameReader:
    vocabulary: tuple[str, ...]
    vectors: WordVectors
    moves: tuple[Move, ...]
    networks: Committee

    def guesses(self, shown: Episode, change: str) -> Guesses:
        tokens = tokens_of(change, shown.names)
        with torch.inference_mode():
            chances = self.networks(encode([(shown, tokens)], self.vocabulary, self.vectors)).exp().mean(0).numpy()
        listed, words = self._ranked(shown, chances[0]), [token.word for token in tokens if not token.things]
        doubts = untaught(words, self.vocabulary)
        for meant in dict.fromkeys(token.things for token in tokens if len(token.things) > 1):
            doubts.append(f"One name fits {listing([f'the {shown.names[thing]}' for thing in meant])}.")
        return Guesses(listed, doubts, listed[0].chance >= _SURE and not doubts, words)

    def _ranked(self, shown: Episode, chances: np.ndarray) -> list[Guess]:
        task, options = shown.task, []
        for thing, points in enumerate(destinations(task, self.moves)):
            flat = np.where(np.isnan(points), 0, chances[thing, : len(points)]).ravel()
            best = np.argsort(-flat)[:_LIKELIEST]
            options.append(_places(task.arena, points.ravel()[best].tolist(), flat[best].tolist()))
        guesses = (
            Guess((*(point for point, _ in chosen), *task.goal[len(chosen) :]), math.prod(p for _, p in chosen))
            for chosen in product(*options)
        )
        return sorted(guesses, key=lambda guess: -guess.chance)


def _places(arena: Arena, points: Sequence[Point], chances: Sequence[float]) -> list[tuple[Point, float]]:
    """Moves that end at the same place pool their chances."""
    pooled: dict[Point, float] = {}
    for point, chance in zip(points, chances, strict=True):
        if chance > _FAINTEST or not pooled:
            place = next((place for place in pooled if abs(place - point) <= nearness(arena)), arena.snapped(point))
            pooled[place] = pooled.get(place, 0) + chance
    return sorted(pooled.items(), key=lambda entry: -entry[1])[:_PLACES]
