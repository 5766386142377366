"""Ranks the candidate edits by their potential, and checks the best against what a speaker would have said."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wayword.adapter.candidates import Edit, candidates
from wayword.adapter.cues import ROLES, ROWS, cues_of, roles
from wayword.adapter.networks import Networks, Said
from wayword.adapter.situation import MOST_MENTIONS, Situation
from wayword.adapter.word_vectors import WordVectors
from wayword.grammar.generate.from_trees import listing

_MENTIONS = ("<thing>", "<task's thing>", "<task's place>")
SPECIAL = ("<pad>", "<unknown>", "<end>", *_MENTIONS, *ROLES)
UNKNOWN, END = 1, 2
SURE = 0.99  # the chance from which the likeliest task is taken without asking
RAREST_WORD = 0.002  # a speaker who meant the edit must give each word of the change at least this chance
SPEAKER_WEIGHT = 0.3
_CHECKED = 24  # candidates

Numbers: TypeAlias = NDArray[np.int64]


class Ranked(NamedTuple):
    edit: Edit
    chance: float
    is_sayable: bool  # whether a speaker who meant it might have said just these words


@dataclass(frozen=True)
class Wording:
    """The words that the networks know."""

    vocabulary: tuple[str, ...]
    vectors: WordVectors

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    def numbers(self, words: Sequence[str]) -> Tensor:
        return torch.tensor([self._numbers.get(word, UNKNOWN) for word in words] + [END])

    def said(self, sentences: Sequence[Sequence[str]]) -> Said:
        words = pad_sequence([self.numbers(each) for each in sentences], batch_first=True)
        rows = [torch.tensor([*map(self.vectors.row, each), 0]) for each in sentences]
        is_mention = (words > END) & (words < len(SPECIAL))
        ranks = is_mention.cumsum(1) * is_mention
        return Said(words, pad_sequence(rows, batch_first=True), ranks * (ranks <= MOST_MENTIONS))


def as_heard(situation: Situation) -> list[str]:
    """A mention tells only whether the task has the thing."""
    firsts = {name for job in situation.jobs for name in job.args[:1]}

    def mention(things: Sequence[str]) -> str:
        return _MENTIONS[1 if firsts.intersection(things) else 2 * any(name in situation.in_task for name in things)]

    return [mention(token.things) if token.things else token.word for token in situation.tokens]


def as_spoken(situation: Situation, edit: Edit) -> list[str]:
    parts = iter(roles(edit, situation))
    return [next(parts) if token.things else token.word for token in situation.tokens]


def flat(cues: Sequence[Sequence[int]]) -> tuple[Numbers, Numbers]:
    """All the cues in a row, and the candidate that each belongs to."""
    return np.fromiter(chain.from_iterable(cues), np.int64), np.repeat(np.arange(len(cues)), list(map(len, cues)))


@dataclass(frozen=True)
class EditReader:
    wording: Wording
    keys: Numbers  # of the cues that it knows, in order
    networks: Networks
    speaker_weight: float = SPEAKER_WEIGHT
    rarest_word: float = RAREST_WORD

    @property
    def vocabulary(self) -> tuple[str, ...]:
        return self.wording.vocabulary

    @torch.inference_mode()
    def ranked(self, situation: Situation) -> list[Ranked]:
        """The likeliest edits, best first. The speaker shares out again the chance that the potential gives them."""
        edits = candidates(situation)
        cues, owners = flat(cues_of(edits, situation))
        places = np.searchsorted(self.keys, cues // ROWS).clip(max=len(self.keys) - 1)
        is_known = self.keys[places] == cues // ROWS
        rows, columns, owned = (torch.from_numpy(each[is_known]) for each in (cues % ROWS, places, owners))
        said = self.wording.said([as_heard(situation)])
        weights = torch.stack([potential(said)[0, rows, columns] for potential in self.networks.potentials])
        potentials = torch.zeros(len(weights), len(edits)).index_add(1, owned, weights)
        chances, best = potentials.softmax(1).mean(0).topk(min(_CHECKED, len(edits)))
        chosen = [edits[number] for number in best.tolist()]

        words = torch.stack([self.wording.numbers(as_spoken(situation, edit)) for edit in chosen])
        bags = [columns[owned == number] for number in best]
        spoken = self.networks.speaker(words, torch.cat(bags), starts_of(bags))
        shares = (chances.log() + self.speaker_weight * spoken.sum(1)).softmax(0) * chances.sum()
        sayable = spoken.amin(1).exp() >= self.rarest_word
        return sorted(map(Ranked, chosen, shares.tolist(), sayable.tolist()), key=lambda each: -each.chance)

    def doubts(self, situation: Situation, best: Ranked) -> list[str]:
        """Why the edit is to be confirmed, however likely it is."""
        found = untaught([token.word for token in situation.tokens if not token.things], self.vocabulary)
        meant = [token.things for token in situation.tokens if token.things]
        for rivals in _left_open(situation, best.edit):
            found.append(f"One name fits {listing([f'the {name}' for name in rivals[:5]])}.")
        if not found and (not best.is_sayable or len(meant) > MOST_MENTIONS):
            found.append("I was not taught to put it that way.")
        return list(dict.fromkeys(found))


def _left_open(situation: Situation, edit: Edit) -> list[Sequence[str]]:
    """Things that neither the words nor the task tell apart. The potential's choice among them is only a habit."""
    things, in_task = situation.things, situation.in_task
    cast = {edit.new, edit.old, *(edit.job.args if edit.job else ())}
    cast |= {name for step in (edit.step, edit.other) if step is not None for name in situation.jobs[step].args}
    groups: list[Sequence[str]] = list(situation.mentions)
    if edit.new and things[edit.new].has_name and not any(edit.new in meant for meant in groups):
        is_news = edit.new not in in_task
        groups.append([name for name, thing in things.items() if thing.kind == things[edit.new].kind and is_news])
    sides = [{name in in_task for name in meant if name in cast} or {True, False} for meant in groups]
    rivals = ([name for name in meant if (name in in_task) in side] for meant, side in zip(groups, sides, strict=True))
    return [each for each in rivals if len(each) > 1]


def starts_of(bags: Sequence[Tensor]) -> Tensor:
    return torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)


def untaught(words: Sequence[str], vocabulary: Sequence[str]) -> list[str]:
    unfamiliar = dict.fromkeys(word for word in words if word not in vocabulary and word.isalnum())
    return [f'I was not taught the word "{word}".' for word in list(unfamiliar)[:5]]
