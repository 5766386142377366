"""VIP and LIV (Ma et al. 2023): an embedding, learned from clips with no actions, whose distance is a cost to go."""

from __future__ import annotations

import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any, ClassVar, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy, normalize

from wayword.learning.shaping import Potential
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Frames, Recording, checked_frames
from wayword.rewards.models.encoders import WIDTH, Eye, Watcher, reader_for
from wayword.rewards.models.layout import Layout
from wayword.rewards.models.reward_model import Clip, RewardModel, inferring, other_sentences, rank_correlation
from wayword.rewards.sentences import Sentence, sentence_for

Goal: TypeAlias = str | Frames
GAMMA = 0.98
SIZE = 64
_MOST_STEPS = 8  # of a clip in a batch
_TEMPERATURE = 0.04


def value_loss(first: Tensor, now: Tensor, following: Tensor) -> Tensor:
    """VIP's objective on distances to the goal. A step costs 1; each goal adds one that stays there and costs 0."""
    errors = torch.cat([1 + GAMMA * following - now, torch.zeros_like(first)])
    return (1 - GAMMA) * first.mean() + errors.logsumexp(0) - torch.tensor(len(errors)).log()


class Vip(RewardModel):
    method, weight, epochs, first_person = "vip", 0.03, 10, False
    needs: ClassVar[tuple[str, ...]] = ("frames",)
    can_start_pretrained = True

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.eye, self.head = Eye(layout, depth=3), nn.Linear(WIDTH, SIZE)

    def forward(self, frames: Tensor) -> Tensor:
        embedded: Tensor = self.head(self.eye(frames))
        return embedded

    def distance(self, embedded: Tensor, goal: Tensor) -> Tensor:
        return 4 * ((embedded - goal).square().sum(-1) + 1e-12).sqrt()

    def aim(self, goal: Goal) -> Tensor:
        """The goal's place in the embedding."""
        if isinstance(goal, str):
            raise InputError("VIP's goal is a picture of the task done; for a sentence, train LIV")
        embedded: Tensor = self(self.layout.prepared(checked_frames(goal, dimensions=3)[None]))
        return embedded

    def aims(self, clips: Sequence[Clip]) -> Tensor:
        """Each clip's own goal."""
        embedded: Tensor = self(torch.stack([clip.frames[-1] for clip in clips]))
        return embedded

    @inferring()
    def distances(self, frames: Frames, goal: Goal) -> list[float]:
        """From each of the frames."""
        seen = self.layout.prepared(checked_frames(frames, dimensions=4))
        return self.distance(self(seen), self.aim(goal)).tolist()

    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor:
        embedded = self._embedded(clips, chance)
        return self._value_loss(embedded, torch.stack([each[-1] for each in embedded]))

    def _embedded(self, clips: Sequence[Clip], chance: random.Random) -> tuple[Tensor, ...]:
        """For each clip: its first frame, a stretch of frames in a row, and its last."""
        picked = []
        for clip in clips:
            start = min(
                max(chance.randrange(1 - _MOST_STEPS, len(clip.frames)), 0), max(len(clip.frames) - _MOST_STEPS - 1, 0)
            )
            picked.append([0, *range(start, min(start + _MOST_STEPS + 1, len(clip.frames))), len(clip.frames) - 1])
        distinct = [sorted(set(times)) for times in picked]
        embedded = self(torch.cat([clip.frames[times] for clip, times in zip(clips, distinct, strict=True)]))
        parts = zip(embedded.split([len(times) for times in distinct]), distinct, picked, strict=True)
        return tuple(part[[kept.index(time) for time in times]] for part, kept, times in parts)

    def _value_loss(self, embedded: Sequence[Tensor], goals: Tensor) -> Tensor:
        sizes = torch.tensor([len(each) for each in embedded])
        distances = self.distance(torch.cat(list(embedded)), goals.repeat_interleave(sizes, 0))
        firsts = sizes.cumsum(0) - sizes
        now = torch.cat(
            [
                torch.arange(first + 1, first + size - 2)
                for first, size in zip(firsts.tolist(), sizes.tolist(), strict=True)
            ]
        )
        return value_loss(distances[firsts], distances[now], distances[now + 1])

    def judge(self, clips: Sequence[Clip]) -> dict[str, float]:
        """Against the steps that each episode still had to go: within episodes, and over all their frames at once.

        The last frame is left out: for VIP it is the goal itself, so its distance is 0 whatever was learned.
        """
        pairs = zip(clips, self.aims(clips), strict=True)
        if not (found := [self.distance(self(clip.frames[:-1]), goal) for clip, goal in pairs if len(clip.frames) > 2]):
            return {}
        true = [torch.arange(len(each)).flip(0) for each in found]
        return {
            "rank_correlation": fmean(map(rank_correlation, found, true)),
            "pooled_rank_correlation": rank_correlation(torch.cat(found), torch.cat(true)),
        }

    @inferring()
    def along(self, episode: Recording) -> list[float]:
        clip = self.clip(episode)
        return (-self.distance(self(clip.frames), self.aims([clip]))).tolist()

    def potential(self, env: Any, sentence: Sentence = None, *, goal: Frames | None = None) -> Potential:
        if goal is None and not isinstance(self, Liv):
            raise InputError("VIP's goal is a picture of the task done: give it as `goal`")
        return _Nearness(self, env, sentence, goal)


class Liv(Vip):
    """Frames and sentences share the embedding, so either can be the goal."""

    method, needs = "liv", ("sentence", "frames")

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.reader, self.meaning = reader_for(layout), nn.Linear(WIDTH, SIZE)

    def distance(self, embedded: Tensor, goal: Tensor) -> Tensor:
        return (1 - cosine_similarity(embedded, goal, -1)) / (1 - GAMMA)

    def aim(self, goal: Goal) -> Tensor:
        embedded: Tensor = self.meaning(self.reader.one(goal)) if isinstance(goal, str) else super().aim(goal)
        return embedded

    def aims(self, clips: Sequence[Clip]) -> Tensor:
        embedded: Tensor = self.meaning(self.reader([clip.sentence for clip in clips]))
        return embedded

    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor:
        """VIP's loss towards the last frame and towards the sentence, and a contrast that pairs those two."""
        embedded, said = self._embedded(clips, chance), self.aims(clips)
        ends = torch.stack([each[-1] for each in embedded])
        logits = normalize(ends) @ normalize(said).T / _TEMPERATURE
        same = torch.tensor([[one.sentence == other.sentence for other in clips] for one in clips]).float()
        same /= same.sum(1, keepdim=True)
        contrast = (cross_entropy(logits, same) + cross_entropy(logits.T, same)) / 2
        return self._value_loss(embedded, ends) + self._value_loss(embedded, said) + contrast

    def judge(self, clips: Sequence[Clip]) -> dict[str, float]:
        ends, wrong = super().aims(clips), self.meaning(self.reader(other_sentences(clips, random.Random(0))))
        preferred = self.distance(ends, self.aims(clips)) < self.distance(ends, wrong)
        return super().judge(clips) | {"prefers_right_sentence": float(preferred.float().mean())}


def checked_embedding(model: object) -> Vip:
    if not isinstance(model, Vip):
        raise InputError(f"this needs a VIP or LIV model, not a {type(model).__name__}")
    return model


class _Nearness:
    def __init__(self, model: Vip, env: Any, sentence: Sentence, goal: Frames | None) -> None:
        self._model, self._sentence, self._goal = model, sentence, goal
        self._watcher = Watcher(env, model.layout, model)

    @inferring()
    def reset(self, observation: Any) -> float:
        self._aim = self._model.aim(sentence_for(self._sentence, observation) if self._goal is None else self._goal)
        return self.step(None, observation)

    @inferring()
    def step(self, action: Any, observation: Any) -> float:
        return -float(self._model.distance(self._watcher.now(), self._aim))
