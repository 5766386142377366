"""Trains the potential to pick the right edit among the candidates, and the speaker to word it."""

from __future__ import annotations

import hashlib
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wayword.adapter.candidates import KEEP, Example, candidates
from wayword.adapter.cues import ROWS, cues_of
from wayword.adapter.networks import Networks, Said
from wayword.adapter.reader import SPECIAL, UNKNOWN, EditReader, Numbers, Wording, as_heard, as_spoken, flat, starts_of
from wayword.adapter.word_vectors import WordVectors
from wayword.learning.training import Checkpoint, Progress, Schedule, train
from wayword.logic.errors import InputError

_BATCH = 32
_FEWEST_BATCHES = 120  # in an epoch: a few examples are gone over several times
_FORGOTTEN, _DROPPED = 0.25, 0.06  # the shares of words known only by their pretrained vector, and not at all
_SCRAPS = 0.12  # as a share of the examples
_TEMPTING, _SAMPLED = 32, 32  # wrong candidates: of each tempting sort, and at random
_TALLIES = 1_000_003
_LEAST_USES = 2  # of a cue, in right edits


@dataclass(frozen=True, slots=True)
class Settings:
    epochs: int = 8
    demonstrated_steps: int = 80_000
    members: int = 3
    seed: int = 0


class Lesson(NamedTuple):
    """An example, cut down to what training needs."""

    heard: list[str]
    spoken: list[str] | None  # None for a scrap
    cues: Numbers
    owners: Numbers
    right: int  # the first so many candidates are right
    stands_for: list[float]  # for each candidate, the logarithm of how many it was sampled from


def lessons(examples: Iterable[Example], seed: int = 0) -> tuple[list[Lesson], int]:
    """And how many examples were left out, because no candidate is right."""
    chance, made, left_out = random.Random(seed), [], 0
    rivals = _Rivals(chance)
    for example in examples:
        if not example.right:
            left_out += 1
            continue
        made.append(rivals.lesson(example))
        if chance.random() < _SCRAPS:  # A few words, out of order, change nothing; or any known words would be obeyed.
            said = example.situation.tokens
            scrap = replace(example.situation, tokens=chance.sample(said, chance.randint(0, min(4, len(said) // 2))))
            made.append(rivals.lesson(Example(scrap, candidates(scrap), [KEEP]))._replace(spoken=None))
    return made, left_out


class _Rivals:
    """Chooses the wrong candidates to train against. Random ones are too easy: they never show a turn the other way."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._if_right, self._if_any = np.ones(_TALLIES), np.ones(_TALLIES)  # how often each cue has been seen

    def lesson(self, example: Example) -> Lesson:
        situation, others, right = example
        edits = [*right, *(edit for edit in others if edit not in right)]
        listed = cues_of(edits, situation)
        named = {None, *(name for meant in situation.mentions for name in meant), *(edit.new for edit in right)}
        kept = {number for number, edit in enumerate(edits) if edit.new in named} | self._tempting(listed)
        rest = [number for number in range(len(edits)) if number not in kept]
        sampled = self._chance.sample(rest, min(_SAMPLED, len(rest)))
        stands_for = [0.0] * len(kept) + [math.log(len(rest) / len(sampled)) for _ in sampled]
        cues, owners = flat([listed[number] for number in sorted(kept) + sampled])
        return Lesson(as_heard(situation), as_spoken(situation, right[0]), cues, owners, len(right), stands_for)

    def _tempting(self, listed: Sequence[Sequence[int]]) -> set[int]:
        """Those most like the first, which is right; and those most like the right ones of earlier examples."""
        cues, owners = flat(listed)
        tallies = cues // ROWS % _TALLIES
        alike = np.bincount(owners, np.isin(cues, listed[0]))
        usual = np.bincount(owners, np.log(self._if_right[tallies] / self._if_any[tallies]))
        np.add.at(self._if_right, tallies[owners == 0], 1)
        np.add.at(self._if_any, tallies, 1 / len(listed))
        return {int(number) for scores in (alike, usual) for number in np.argsort(-scores, kind="stable")[:_TEMPTING]}


def train_reader(
    taught: Sequence[Lesson],
    vectors: WordVectors,
    settings: Settings,
    checkpoint: Path | None = None,
    report: Callable[[Progress], object] | None = None,
) -> EditReader:
    """Maximises the chance of all the edits that lead to the true task, and that of the words given the edit."""
    if not taught:
        raise InputError("no example differs from its source by one edit, so there is nothing to learn from them")
    wording = Wording(tuple(dict.fromkeys([*SPECIAL, *(word for each in taught for word in each.heard)])), vectors)
    keys, uses = np.unique(np.concatenate([e.cues[e.owners < e.right] // ROWS for e in taught]), return_counts=True)
    keys = keys[uses >= min(_LEAST_USES, uses.max())]
    course = _Course(taught, wording, keys)

    def batches(chance: random.Random) -> list[list[int]]:
        listed = list(range(len(taught))) * -(-_FEWEST_BATCHES * _BATCH // len(taught))
        chance.shuffle(listed)
        count = len(listed) // _BATCH
        return [listed[start::count] for start in range(count)]

    digest = hashlib.sha256(repr((settings, wording.vocabulary, vectors.table.float().sum())).encode())
    for lesson in taught:
        digest.update(lesson.cues.tobytes() + " ".join(lesson.heard).encode(errors="replace"))
    networks = train(
        partial(Networks, settings.members, len(wording.vocabulary), vectors.table, len(keys)),
        batches,
        course.loss,
        Schedule(settings.epochs, learning_rate=0.008, weight_decay=0.1, seed=settings.seed),
        checkpoint=Checkpoint(checkpoint, digest.hexdigest()) if checkpoint else None,
        report=report,
    )
    return EditReader(wording, keys, networks)


class _Course:
    """The lessons as tensors."""

    def __init__(self, taught: Sequence[Lesson], wording: Wording, keys: Numbers) -> None:
        self._count, self._has_vectors = len(keys), len(wording.vectors.words) > 1
        self._said = wording.said([each.heard for each in taught])
        spoken = [wording.numbers(each.spoken) if each.spoken else torch.zeros(1).long() for each in taught]
        self._spoken = pad_sequence(spoken, batch_first=True)
        self._priors = [torch.tensor(each.stands_for) for each in taught]
        self._right = torch.tensor([each.right for each in taught])
        self._cues, self._owners, self._bags = [], [], []
        for each in taught:
            places = np.searchsorted(keys, each.cues // ROWS).clip(max=len(keys) - 1)
            is_known = keys[places] == each.cues // ROWS
            self._cues.append(torch.from_numpy((each.cues % ROWS * len(keys) + places)[is_known]).int())
            self._owners.append(torch.from_numpy(each.owners[is_known]).int())
            self._bags.append(torch.from_numpy(places[is_known & (each.owners == 0)]))

    def loss(self, networks: Networks, batch: list[int]) -> Tensor:
        length = int((self._said.words[batch] > 0).sum(1).max())
        said = Said(*(part[batch, :length] for part in self._said))
        priors = pad_sequence([self._priors[case] for case in batch], batch_first=True, padding_value=-1e9)
        size = (int(said.mentions.max()) + 1) * self._count
        cues = torch.cat([self._cues[case] + number * size for number, case in enumerate(batch)]).long()
        owners = torch.cat([self._owners[case] + number * priors.shape[1] for number, case in enumerate(batch)]).long()
        is_wrong = torch.arange(priors.shape[1]) >= self._right[batch, None]
        total = torch.zeros(())
        for potential in networks.potentials:
            weights = potential(self._blurred(said)).flatten().gather(0, cues)
            chances = priors.flatten().scatter_add(0, owners, weights).view_as(priors).log_softmax(1)
            total = total - chances.masked_fill(is_wrong, -1e9).logsumexp(1).mean() / len(networks.potentials)
        words, bags = self._spoken[batch, :length], [self._bags[case] for case in batch]
        words = words.masked_fill((torch.rand(words.shape) < _DROPPED / 2) & (words >= len(SPECIAL)), UNKNOWN)
        spoken: Tensor = networks.speaker(words, torch.cat(bags), starts_of(bags))
        return total - spoken.sum() / (words > 0).sum().clamp(min=1)

    def _blurred(self, said: Said) -> Said:
        draws = torch.rand(said.words.shape).masked_fill(said.words < len(SPECIAL), 1)
        forgotten = draws < (_FORGOTTEN if self._has_vectors else _DROPPED)
        words, rows = said.words.masked_fill(forgotten, UNKNOWN), said.rows.masked_fill(draws < _DROPPED, 0)
        return Said(words, rows, said.mentions)
