"""ELLA (Mirchandani et al. 2021): a bonus for each relevant low-level instruction, taken back on success."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, softplus

from wayword.learning.shaping import DISCOUNT, Potential
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Recording
from wayword.rewards.models.ella_relevance import Relevance
from wayword.rewards.models.encoders import WIDTH, Eye, Watcher, reader_for
from wayword.rewards.models.layout import Layout
from wayword.rewards.models.reward_model import Clip, RewardModel, inferring
from wayword.rewards.sentences import Sentence, sentence_for

MOST_INSTRUCTIONS = 1000
MOST_INTEREST = 2.0  # what is owed for a bonus grows to at most so many times the bonus


class Ella(RewardModel):
    """Training teaches it when each low-level instruction is done. All its potentials teach one `relevance`."""

    method, needs, weight, epochs = "ella", ("sentence", "frames"), 0.06, 10

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.reader, self.eye = reader_for(layout), Eye(layout, depth=0)
        self.head = nn.Linear(WIDTH, WIDTH)
        self.relevance = Relevance(layout.instructions)
        self._numbers = {instruction: number for number, instruction in enumerate(layout.instructions)}
        self._said: Tensor | None = None

    def forward(self, frames: Tensor) -> Tensor:
        """By (frame, instruction), the logit that it is done."""
        said = self.reader(self.layout.instructions) if self._said is None else self._said
        self._said = None if self.training else said.detach()
        logits: Tensor = self.head(self.eye(frames)) @ said.T / 4 - 2
        return logits

    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor:
        """An instruction is done in its last frame, and not before. The others seldom are, so each counts little."""
        own = one_hot(torch.tensor([self._numbers[clip.sentence] for clip in clips]), len(self._numbers)).bool()
        last = [clip.frames[-1] for clip in clips]
        earlier = [clip.frames[chance.choice([-2, chance.randrange(len(clip.frames) - 1)])] for clip in clips]
        at_end, before = self(torch.stack(last + earlier)).chunk(2)
        mistaken = softplus(at_end).masked_fill(own, 0).mean() + softplus(before).masked_fill(own, 0).mean()
        return softplus(-at_end[own]).mean() + softplus(before[own]).mean() + 2 * mistaken

    def judge(self, clips: Sequence[Clip]) -> dict[str, float]:
        done = [self(clip.frames)[:, self._numbers[clip.sentence]] > 0 for clip in clips]
        return {
            "done_at_the_end": float(torch.stack([each[-1] for each in done]).float().mean()),
            "not_done_before": 1 - float(torch.cat([each[:-1] for each in done]).float().mean()),
        }

    @inferring()
    def relevant(self, sentence: str) -> list[str]:
        """The low-level instructions that are now thought to serve the task."""
        return [one for one, serves in zip(self._numbers, self.relevance.relevant(sentence), strict=True) if serves]

    @inferring()
    def along(self, episode: Recording) -> list[float]:
        clip = self.clip(episode)
        ledger = Ledger(self.relevance.relevant(clip.sentence), DISCOUNT)
        return [0.0, *map(ledger.owed_after, self(clip.frames[1:]) > 0)]

    def potential(
        self, env: Any, sentence: Sentence = None, *, discount: float = DISCOUNT, planned: bool = False
    ) -> Potential:
        """If `planned`, the relevant instructions are the subgoals of an `Instructed` environment, not learned ones."""
        if planned and not env.has_wrapper_attr("subgoals"):
            raise InputError("planned subgoals come from an Instructed environment: wrap this one in it first")
        return _Bonuses(self, env, sentence, discount, planned)

    def among(self, subgoals: Sequence[str]) -> Tensor:
        """By instruction, whether it is one of them."""
        if not (found := torch.tensor([one in subgoals for one in self._numbers])).any():
            raise InputError(f"ELLA was trained on none of the subgoals {list(subgoals)}: record episodes of those")
        return found


class Ledger:
    """ELLA as a potential: the bonuses so far, with interest at the discount rate.

    Shaping by it pays 1 for each relevant instruction, once, and nothing in between; the last step takes all back.
    In a long episode that debt would outweigh the success, so past `MOST_INTEREST` the interest is paid step by step.
    """

    def __init__(self, relevant: Tensor, discount: float) -> None:
        self._relevant, self._discount = relevant, discount
        self.done = torch.zeros_like(relevant)
        self._bonuses, self._owed = 0, 0.0

    def owed_after(self, done_now: Tensor) -> float:
        self.done |= done_now
        bonuses = int((self.done & self._relevant).sum())
        self._owed = min(self._owed + bonuses - self._bonuses, MOST_INTEREST * bonuses) / self._discount
        self._bonuses = bonuses
        return self._owed


class _Bonuses:
    def __init__(self, model: Ella, env: Any, sentence: Sentence, discount: float, planned: bool) -> None:
        self._model, self._sentence, self._discount = model, sentence, discount
        self._env, self._planned = env, planned
        self._watcher = Watcher(env, model.layout, lambda frame: model(frame)[0] > 0)

    @inferring()
    def reset(self, observation: Any) -> float:
        if self._planned:
            relevant = self._model.among(self._env.get_wrapper_attr("subgoals")())
        else:
            self._task = sentence_for(self._sentence, observation)
            relevant = self._model.relevance.relevant(self._task)
        self._ledger = Ledger(relevant, self._discount)
        return 0.0

    @inferring()
    def step(self, action: Any, observation: Any) -> float:
        return self._ledger.owed_after(self._watcher.now())

    def end(self, success: bool) -> None:
        if success and not self._planned:
            self._model.relevance.note_success(self._task, self._ledger.done)
