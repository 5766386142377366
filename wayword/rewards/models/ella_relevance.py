"""ELLA's relevance classifier: which low-level instructions serve a task, learned from its successes as they come."""

from __future__ import annotations

import random
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from wayword.learning.training import Schedule, train
from wayword.routes.route_words import words_of

_SLOTS = 256  # for hashed words and pairs of words: the tasks' own words are not known beforehand
_PLACES = 16  # of a task's first words
_PRIOR = 1.0  # the logit with which every instruction starts
_MOST_TASKS = 256
_LESSON = Schedule(epochs=12, learning_rate=0.15, weight_decay=0.01)


@lru_cache(maxsize=4096)
def _bag(sentence: str) -> Tensor:
    words, bag = words_of(sentence), torch.zeros(_SLOTS)
    bag[[zlib.crc32(part.encode()) % _SLOTS for part in [*words, *map(" ".join, pairwise(words))]]] = 1
    return bag


@lru_cache(maxsize=1024)
def _matches(task: str, instructions: tuple[str, ...]) -> Tensor:
    """By (instruction, place in the task): whether the instruction has the word that stands there."""
    words = (words_of(task) + [""] * _PLACES)[:_PLACES]
    return torch.tensor([[word in own for word in words] for own in map(words_of, instructions)]).float()


class Relevance(nn.Module):
    """It starts by accepting all. It weighs the task's words, and where in the task an instruction's words stand.

    Instructions that begin with the same word share the second kind of weight, which carries over to new things.
    """

    def __init__(self, instructions: Sequence[str]) -> None:
        super().__init__()
        self._instructions, verbs = tuple(instructions), [words_of(one)[0] for one in instructions]
        self._verbs = torch.tensor([verbs.index(verb) for verb in verbs])
        self.by_words = nn.Parameter(torch.zeros(_SLOTS, len(instructions)))
        self.by_place = nn.Parameter(torch.zeros(len(instructions), _PLACES))
        self.by_verb = nn.Parameter(torch.zeros(len(instructions)))
        self._needed: dict[str, Tensor] = {}  # by task: the instructions that were done in every success
        self._successes, self._next_lesson = 0, 1

    def forward(self, tasks: Sequence[str]) -> Tensor:
        bags = torch.stack([_bag(task) for task in tasks])
        matches = torch.stack([_matches(task, self._instructions) for task in tasks])
        placed = (matches * self.by_place[self._verbs]).sum(-1)
        return _PRIOR + self.by_verb[self._verbs] + 2 * placed + bags @ self.by_words / bags.sum(1, keepdim=True)

    def relevant(self, task: str) -> Tensor:
        accepted: Tensor = self([task])[0] > 0
        return accepted

    def note_success(self, task: str, done: Tensor) -> None:
        """Lessons come at once at first, then ever more rarely."""
        self._needed[task] = self._needed.pop(task, done) & done
        if len(self._needed) > _MOST_TASKS:
            del self._needed[next(iter(self._needed))]
        self._successes += 1
        if self._successes >= self._next_lesson:
            self._next_lesson = self._successes + min(1 + self._successes // 4, 200)
            self._learn()

    def _learn(self) -> None:
        labels = torch.stack(list(self._needed.values())).float()

        def batches(_: random.Random) -> list[list[str]]:
            return [list(self._needed)]

        def loss(model: Relevance, tasks: list[str]) -> Tensor:
            return binary_cross_entropy_with_logits(model(tasks), labels)

        with torch.enable_grad():
            train(lambda: self, batches, loss, _LESSON)
