"""Behaviour cloning on the frozen features of VIP or LIV, and its reward-weighted form."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from wayword.learning import saving
from wayword.learning.rewards.embeddings import SIZE, Goal, Vip, checked_embedding
from wayword.learning.rewards.encoders import WIDTH, layers, shrunk
from wayword.learning.rewards.episodes import Frames, Source, checked_frames, read_episodes
from wayword.learning.rewards.methods import built
from wayword.learning.rewards.model import Clip, inferring
from wayword.learning.training import Schedule, train
from wayword.logic.errors import InputError

FORMAT = saving.Format("cloned policy", 1)
_BATCH = 128
_MOST_WEIGHT = 10.0


class Policy(nn.Module):
    """Its goal is a picture, or with LIV a sentence."""

    def __init__(self, embedding: Vip, actions: int, *, discrete: bool) -> None:
        super().__init__()
        self.embedding, self.actions, self.discrete = embedding, actions, discrete
        self.head = layers(WIDTH + 3 * SIZE, actions)

    def act(self, frame: Frames, goal: Goal) -> Any:
        """The likeliest action: a number, or an array."""
        with inferring():
            seen = shrunk(checked_frames(frame, dimensions=3)[None], self.embedding.layout.cells)
            chosen = self.head(_features(self.embedding, seen, self.embedding.aim(goal))[0])[0]
        return int(chosen.argmax()) if self.discrete else chosen.numpy()

    def save(self, path: str | os.PathLike[str]) -> None:
        saving.check_destination(Path(path))
        details = {"method": self.embedding.method, "layout": msgspec.to_builtins(self.embedding.layout)}
        details |= {"actions": self.actions, "discrete": self.discrete}
        saving.save(Path(path), FORMAT, self.state_dict(), details)


def load_policy(path: str | os.PathLike[str]) -> Policy:
    with saving.opened(Path(path), FORMAT) as (tensors, details):
        policy = Policy(
            checked_embedding(built(details)),
            msgspec.convert(details["actions"], int),
            discrete=bool(details["discrete"]),
        )
        policy.load_state_dict(tensors)
    return policy.eval()


def clone(embedding: Vip, episodes: Source, *, sharpness: float = 0.0, epochs: int = 20, seed: int = 0) -> Policy:
    """Learns the episodes' actions from their frames and goals: with LIV their sentences, with VIP their last frames.

    A `sharpness` above 0 makes it reward-weighted regression: each step counts by exp(sharpness * its reward), where
    the reward is the fall in distance, in standard deviations. Steps that led nowhere then count for little.
    """
    embedding = checked_embedding(embedding)
    if not (0 <= sharpness < math.inf and epochs >= 1):
        raise InputError(f"the sharpness must be 0 or more and the epochs 1 or more, not {sharpness} and {epochs}")
    recordings = read_episodes(episodes, (*embedding.needs, "actions"))
    clips = [Clip.of(episode, embedding.layout.cells) for episode in recordings]
    if len({clip.actions.shape[1:] for clip in clips}) > 1:
        raise InputError("the episodes' actions are not all of one shape")
    with inferring():
        seen = [_features(embedding, clip.frames, embedding.aims([clip])) for clip in clips]
    features, actions = torch.cat([rows[:-1] for rows, _ in seen]), torch.cat([clip.actions for clip in clips])
    rewards = torch.cat([-distances.diff() for _, distances in seen])
    scores = (rewards - rewards.mean()) / (rewards.std(correction=0) + 1e-6)
    weights = (sharpness * scores).exp().clamp(max=_MOST_WEIGHT)
    discrete = actions.ndim == 1
    policy = Policy(embedding, int(actions.max()) + 1 if discrete else actions.shape[1], discrete=discrete)

    def loss(head: nn.Module, batch: Tensor) -> Tensor:
        chosen, shown = head(features[batch]), actions[batch]
        errors: Tensor = (
            cross_entropy(chosen, shown, reduction="none") if discrete else (chosen - shown).square().sum(1)
        )
        return (weights[batch] * errors).mean() / weights.mean()

    policy.head = train(
        lambda: layers(features.shape[1], policy.actions),
        lambda _: torch.split(torch.randperm(len(actions)), _BATCH),
        loss,
        Schedule(epochs, learning_rate=0.004, seed=seed),
    )
    return policy.eval()


def _features(embedding: Vip, frames: Tensor, goal: Tensor) -> tuple[Tensor, Tensor]:
    """A row for each frame, and its distance to the goal."""
    seen = embedding.eye(frames)
    embedded = embedding.head(seen)
    here, there = (nn.functional.layer_norm(part, [SIZE]) for part in (embedded, goal.expand_as(embedded)))
    return torch.cat([seen, there, here * there, here - there], 1), embedding.distance(embedded, goal)
