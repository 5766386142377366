"""The learned rewards by name: fitting one to episodes, and loading one."""

from __future__ import annotations

import hashlib
import os
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch

from wayword.learning import saving
from wayword.learning.training import Checkpoint, Progress, Schedule, train
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import MOST_ACTIONS, Recording
from wayword.rewards.models.ella import MOST_INSTRUCTIONS, Ella
from wayword.rewards.models.encoders import Eye, Reader, vocabulary
from wayword.rewards.models.layout import Layout
from wayword.rewards.models.learn import Learn
from wayword.rewards.models.pixl2r import PixL2R
from wayword.rewards.models.reward_model import FORMAT, Clip, RewardModel
from wayword.rewards.models.vip_liv import Liv, Vip

METHODS: dict[str, type[RewardModel]] = {
    "learn": Learn,
    "pixl2r": PixL2R,
    "ella": Ella,
    "vip": Vip,
    "liv": Liv,
}
BATCH = 32  # episodes
_LEAST_UPDATES = 20  # in an epoch: few episodes are gone through several times


def method_named(name: str) -> type[RewardModel]:
    if name not in METHODS:
        raise InputError(f"{name!r} is not a method; choose one of {', '.join(METHODS)}")
    return METHODS[name]


def layout_for(method: type[RewardModel], episodes: Sequence[Recording], cells: int, *, pretrained: bool) -> Layout:
    if pretrained and not method.can_start_pretrained:
        able = ", ".join(name for name, one in METHODS.items() if one.can_start_pretrained)
        raise InputError(f"{method.method} cannot start from pretrained encoders; these can: {able}")
    sentences = sorted({episode.sentence for episode in episodes if episode.sentence})
    if "sentence" in method.needs and len(sentences) < 2:
        raise InputError(f"{method.method} learns by telling sentences apart, and every episode has {sentences[0]!r}")
    if method is Ella and len(sentences) > MOST_INSTRUCTIONS:
        raise InputError(f"there are {len(sentences):,} low-level instructions; the limit is {MOST_INSTRUCTIONS:,}")
    actions = max((int(one.actions.max()) + 1 for one in episodes if one.actions is not None), default=0)
    instructions = tuple(sentences) if method is Ella else ()
    return Layout(vocabulary(sentences), cells, min(max(actions, 0), MOST_ACTIONS), instructions, pretrained)


def fit(
    method: type[RewardModel],
    layout: Layout,
    clips: Sequence[Clip],
    *,
    epochs: int,
    seed: int,
    checkpoint: Path | None = None,
    report: Callable[[Progress], object] | None = None,
) -> RewardModel:
    def build() -> RewardModel:
        model = method(layout)
        if isinstance(eye := getattr(model, "eye", None), Eye):
            eye.adjust(torch.cat([clip.frames for clip in clips[:500]]))
        if isinstance(reader := getattr(model, "reader", None), Reader):
            reader.adjust(clip.sentence for clip in clips[:500])
        return model

    def batches(chance: random.Random) -> list[tuple[list[Clip], random.Random]]:
        listed: list[tuple[list[Clip], random.Random]] = []
        while len(listed) < _LEAST_UPDATES:
            order = chance.sample(clips, len(clips))
            listed += [(order[start : start + BATCH], chance) for start in range(0, len(order), BATCH)]
        return listed

    resuming = Checkpoint(checkpoint, f"{method.method} {layout} {_digest(clips)}") if checkpoint else None
    schedule = Schedule(epochs, learning_rate=0.004, seed=seed)
    return train(build, batches, lambda model, batch: model.loss(*batch), schedule, checkpoint=resuming, report=report)


def load_reward(path: str | os.PathLike[str]) -> RewardModel:
    with saving.opened(Path(path), FORMAT) as (tensors, details):
        model = built(details)
        model.load_state_dict(tensors)
    return model.eval()


def built(details: dict[str, Any]) -> RewardModel:
    """A model of the shape that was saved, with no weights yet."""
    with torch.random.fork_rng(devices=[]):
        return method_named(str(details["method"]))(msgspec.convert(details["layout"], Layout))


def _digest(clips: Sequence[Clip]) -> str:
    digest = hashlib.sha256()
    for clip in clips:
        digest.update(
            clip.sentence.encode(errors="replace") + clip.actions.numpy().tobytes() + clip.frames.numpy().tobytes()
        )
    return digest.hexdigest()
