"""Behaviour cloning on the frozen features of VIP or LIV, and its reward-weighted form."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, layer_norm

from wayword.learning import saving
from wayword.learning.training import Schedule, train
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Frames, Source, checked_frames, read_episodes
from wayword.rewards.models.encoders import CHANNELS, layers
from wayword.rewards.models.methods import built
from wayword.rewards.models.reward_model import Clip, inferring
from wayword.rewards.models.vip_liv import SIZE, Goal, Vip, checked_embedding

FORMAT = saving.Format("cloned policy", 1)
_BATCH = 128
_LOOKS = 64  # channels
_MOST_WEIGHT = 10.0


class _Head(nn.Module):
    """From the frozen features of each cell, as the goal has them looked at, to an action."""

    def __init__(self, actions: int) -> None:
        super().__init__()
        self.mixing, self.attention = nn.Conv2d(CHANNELS, _LOOKS, 1), nn.Linear(SIZE, _LOOKS)
        self.near = nn.Sequential(
            nn.Conv2d(_LOOKS, CHANNELS, 3, padding=1), nn.ReLU(), nn.Conv2d(CHANNELS, _LOOKS, 3, padding=1), nn.ReLU()
        )
        self.choice = layers(_LOOKS + SIZE, actions)

    def forward(self, cells: Tensor, goals: Tensor) -> Tensor:
        goals = layer_norm(goals, [SIZE])
        seen = self.mixing(layer_norm(cells, cells.shape[1:])) * (1 + self.attention(goals))[:, :, None, None]
        chosen: Tensor = self.choice(torch.cat([self.near(seen.relu()).flatten(2).max(2).values, goals], 1))
        return chosen


class Policy(nn.Module):
    """Its goal is a picture, or with LIV a sentence."""

    def __init__(self, embedding: Vip, actions: int, *, discrete: bool) -> None:
        super().__init__()
        self.embedding, self.actions, self.discrete = embedding, actions, discrete
        self.head = _Head(actions)

    def act(self, frame: Frames, goal: Goal) -> Any:
        """The likeliest action: a number, or an array."""
        with inferring():
            seen = self.embedding.layout.prepared(checked_frames(frame, dimensions=3)[None])
            chosen = self.head(self.embedding.eye.cells(seen), self.embedding.aim(goal))[0]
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


def clone(embedding: Vip, episodes: Source, *, sharpness: float = 0.0, epochs: int = 10, seed: int = 0) -> Policy:
    """Learns the episodes' actions from their frames and goals: with LIV their sentences, with VIP their last frames.

    A `sharpness` above 0 makes it reward-weighted regression: each step counts by exp(sharpness * its reward), where
    the reward is the fall in distance, in standard deviations. Steps that led nowhere then count for little.
    """
    embedding = checked_embedding(embedding)
    if not (0 <= sharpness < math.inf and epochs >= 1):
        raise InputError(f"the sharpness must be 0 or more and the epochs 1 or more, not {sharpness} and {epochs}")
    recordings = read_episodes(episodes, (*embedding.needs, "actions"))
    clips = [Clip.of(episode, embedding.layout) for episode in recordings]
    if len({clip.actions.shape[1:] for clip in clips}) > 1:
        raise InputError("the episodes' actions are not all of one shape")
    with inferring():
        aims = [embedding.aims([clip]) for clip in clips]
        cells = torch.cat([embedding.eye.cells(clip.frames[:-1]) for clip in clips])
        distances = [embedding.distance(embedding(clip.frames), aim) for clip, aim in zip(clips, aims, strict=True)]
    goals = torch.cat([aim.expand(len(clip.actions), -1) for clip, aim in zip(clips, aims, strict=True)])
    actions, rewards = torch.cat([clip.actions for clip in clips]), -torch.cat([each.diff() for each in distances])
    scores = (rewards - rewards.mean()) / (rewards.std(correction=0) + 1e-6)
    weights = (sharpness * scores).exp().clamp(max=_MOST_WEIGHT)
    discrete = actions.ndim == 1
    policy = Policy(embedding, int(actions.max()) + 1 if discrete else actions.shape[1], discrete=discrete)

    def loss(head: nn.Module, batch: Tensor) -> Tensor:
        chosen, shown = head(cells[batch], goals[batch]), actions[batch]
        errors: Tensor = (
            cross_entropy(chosen, shown, reduction="none") if discrete else (chosen - shown).square().sum(1)
        )
        return (weights[batch] * errors).mean() / weights.mean()

    policy.head = train(
        lambda: _Head(policy.actions),
        lambda _: torch.split(torch.randperm(len(actions)), _BATCH),
        loss,
        Schedule(epochs, learning_rate=0.004, seed=seed),
    )
    return policy.eval()
