"""LEARN (Goyal et al. 2019): does the mix of actions so far go with the sentence?"""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from wayword.learning.shaping import Potential
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Recording
from wayword.rewards.models.encoders import WIDTH, layers, reader_for
from wayword.rewards.models.layout import Layout
from wayword.rewards.models.reward_model import Clip, RewardModel, inferring, other_sentences
from wayword.rewards.sentences import Sentence, sentence_for

MEMORY = 20  # steps


class Learn(RewardModel):
    method, needs, weight, epochs = "learn", ("sentence", "actions"), 0.05, 20

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.reader, self.mix = reader_for(layout), nn.Linear(layout.actions + 1, WIDTH)
        self.head = layers(WIDTH, 1)

    def forward(self, counts: Tensor, sentences: Tensor) -> Tensor:
        """The logit that they are related."""
        logits: Tensor = self.head(torch.relu(self.mix(8 * _frequencies(counts)) + sentences))[:, 0]
        return logits

    def relatedness(self, counts: Tensor, sentence: Tensor) -> Tensor:
        """P(related) - P(unrelated), less 1: a potential that ends above 0 is taken out of the reward for success."""
        return torch.tanh(self(counts, sentence) / 2) - 1

    def even(self) -> Tensor:
        """The counts that an episode starts with, so that its first actions do not swing the potential."""
        return MEMORY * _frequencies(torch.ones(1, self.layout.actions + 1))

    def counts(self, actions: Tensor) -> Tensor:
        """One more column counts all the actions that training never saw."""
        if actions.is_floating_point():
            raise InputError("LEARN counts actions, so they must be whole numbers, one for each step")
        return one_hot(actions.clamp(max=self.layout.actions), self.layout.actions + 1).sum(0).float()

    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor:
        """A whole episode is related to its sentence, and not to another. Random mixes of actions are unrelated.

        Blends of the two get labels in between: else the potential would be flat wherever a learner starts. Many of the
        random mixes are of one or two actions, so that repeating a useful action does not pay. Both sentences get the
        same blends: else the potential would dip at the episode's own mix, where the other sentence may fit as well.
        """
        blends, shares = self.blends(clips)
        sentences = self.reader([clip.sentence for clip in clips] + other_sentences(clips, chance))
        labels = torch.cat([shares, torch.zeros_like(shares)])
        return binary_cross_entropy_with_logits(self(blends.repeat(2, 1), sentences), labels)

    def blends(self, clips: Sequence[Clip]) -> tuple[Tensor, Tensor]:
        """Each episode's mix of actions blended with a random one, and its share in the blend."""
        shown = torch.stack([self._shown(clip) for clip in clips])
        peaks, shares = 1 + 6 * torch.rand(len(clips), 1), torch.rand(len(clips))
        return _frequencies(torch.rand(shown.shape) ** peaks + 1e-6).lerp(shown, shares[:, None]), shares

    def _shown(self, clip: Clip) -> Tensor:
        """Evened out by a square root: a learner must try the rare actions more often than an expert needs them."""
        return _frequencies(self.counts(clip.actions).sqrt())

    def judge(self, clips: Sequence[Clip]) -> dict[str, float]:
        counts = torch.stack([self._shown(clip) for clip in clips])
        own = self(counts, self.reader([clip.sentence for clip in clips]))
        other = self(counts, self.reader(other_sentences(clips, random.Random(0))))
        return {"prefers_right_sentence": float((own > other).float().mean())}

    @inferring()
    def along(self, episode: Recording) -> list[float]:
        clip = self.clip(episode)
        self.counts(clip.actions)  # refuses actions that cannot be counted
        potential = _Relatedness(self, clip.sentence, MEMORY)
        return [potential.reset(None), *(potential.step(action, None) for action in clip.actions)]

    def potential(self, env: Any, sentence: Sentence = None, *, memory: float = MEMORY) -> Potential:
        """Actions fade over `memory` steps. If that is infinite, late actions hardly move the potential."""
        if not memory >= 1:
            raise InputError(f"the memory must be 1 step or more, not {memory}")
        if not hasattr(env.action_space, "n"):
            raise InputError(f"LEARN counts actions, so they must be discrete, not {env.action_space}")
        return _Relatedness(self, sentence, memory)


class _Relatedness:
    def __init__(self, model: Learn, sentence: Sentence, memory: float) -> None:
        self._model, self._sentence, self._kept = model, sentence, 1 - 1 / memory

    @inferring()
    def reset(self, observation: Any) -> float:
        self._said = self._model.reader.one(sentence_for(self._sentence, observation))
        self._counts = self._model.even()
        return self._value()

    @inferring()
    def step(self, action: Any, observation: Any) -> float:
        self._counts *= self._kept
        self._counts[0, min(int(action), self._model.layout.actions)] += 1
        return self._value()

    def _value(self) -> float:
        return float(self._model.relatedness(self._counts, self._said))


def _frequencies(counts: Tensor) -> Tensor:
    return counts / counts.sum(-1, keepdim=True)
