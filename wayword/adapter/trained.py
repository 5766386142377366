"""A trained adapter."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wayword.adapter.change_mentions import WordVectors, tokens_of
from wayword.adapter.control import Control, relations
from wayword.adapter.moves import Move, destinations, nearness
from wayword.adapter.predictor import Committee, encode
from wayword.arenas.arena import Arena, Episode, Goal, Point, State

_LIKELIEST = 24  # anchors and moves that are looked at, for each thing
_PLACES = 3  # for each thing
_FAINTEST = 1e-4


class Guess(NamedTuple):
    goal: Goal
    chance: float


@dataclass(frozen=True)
class ChangeReader:
    """Reads a change to a demonstration as a new goal."""

    vocabulary: tuple[str, ...]
    vectors: WordVectors
    moves: tuple[Move, ...]
    network: Committee

    def guesses(self, cases: Sequence[tuple[Episode, str]]) -> list[list[Guess]]:
        """For each case, goals, likeliest first. Some may be ones that the arena does not allow."""
        inputs = encode([(shown, tokens_of(text, shown.names)) for shown, text in cases], self.vocabulary, self.vectors)
        with torch.inference_mode():
            chances = self.network(inputs).exp().mean(0).numpy()
        return [self._ranked(shown, row) for (shown, _), row in zip(cases, chances, strict=True)]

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


@dataclass(frozen=True)
class Adapter:
    arena: Arena
    reader: ChangeReader = field(repr=False)
    control: Control = field(repr=False)

    def steps_to_go(self, states: Sequence[State], goal: Goal) -> list[float]:
        """The learned distance. Its negative is the potential, and the value by which states are ranked."""
        with torch.inference_mode():
            return self.control.steps_to_go(relations(self.arena, states, [goal])).tolist()

    def actions(self, states: Sequence[State], source: Goal, goal: Goal | None = None) -> Tensor:
        """The policy's logits or velocities for the source goal; adapted to the new `goal`, if one is given."""
        seen = relations(self.arena, states, [source])
        with torch.no_grad():
            if goal is None:
                unchanged: Tensor = self.control.policy(seen)
                return unchanged
            return self.control.adapted(seen, relations(self.arena, states, [goal]))


def likeliest_new_goal(shown: Episode, guesses: Sequence[Guess]) -> Guess | None:
    """A change changes something, and asks for what can be."""
    return next((guess for guess in guesses if is_new_goal(shown, guess.goal)), None)


def is_new_goal(shown: Episode, goal: Goal) -> bool:
    return goal != shown.states[-1].points and not shown.arena.fault(goal, shown.names)
