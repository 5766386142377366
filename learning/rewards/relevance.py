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

from wayword.grounding.routes.words import words_of
from wayword.learning.training import Schedule, train

_SLOTS = 256  # for hashed words and pairs of words: the tasks' own words are not known beforehand
_PRIOR = 1.0  # the logit with which every instruction starts
_MOST_TASKS = 256
_LESSON = Schedule(epochs=12, learning_rate=0.1, weight_decay=0.01)


@lru_cache(maxsize=4096)
def _bag(sentence: str) -> Tensor:
    words, bag = words_of(sentence), torch.zeros(_SLOTS)
    bag[[zlib.crc32(part.encode()) % _SLOTS for part in [*words, *map(" ".join, pairwise(words))]]] = 1
    return bag


class Relevance(nn.Module):
    """It starts by accepting all. It weighs the task's words, and the words of an instruction that the task lacks."""

    def __init__(self, instructions: Sequence[str]) -> None:
        super().__init__()
        self._bags = torch.stack([_bag(instruction) for instruction in instructions])
        self.by_task = nn.Parameter(torch.zeros(_SLOTS, len(instructions)))
        self.unshared = nn.Parameter(torch.zeros(_SLOTS))
        self.always = nn.Parameter(torch.zeros(len(instructions)))
        self.per_unshared = nn.Parameter(torch.zeros(()))
        self._needed: dict[str, Tensor] = {}  # by task: the instructions that were done in every success
        self._successes, self._next_lesson = 0, 1

    def forward(self, tasks: Sequence[str]) -> Tensor:
        bags = torch.stack([_bag(task) for task in tasks])
        unshared = (1 - bags) * (self.per_unshared + self.unshared / 4) @ self._bags.T
        shared = bags @ self.by_task / bags.sum(1, keepdim=True)
        return _PRIOR + self.always + shared + unshared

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

        with torch.enable_grad():  # type: ignore[no-untyped-call]
            train(lambda: self, batches, loss, _LESSON)
