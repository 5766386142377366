"""What every learned reward has: its layout, its loss on a batch of episodes, and a potential."""

from __future__ import annotations

import os
import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import torch
from torch import Tensor, nn

from wayword.learning import saving
from wayword.learning.shaping import Potential
from wayword.learning.training import one_thread
from wayword.rewards.episode_files import Recording, read_episodes
from wayword.rewards.models.layout import Layout
from wayword.rewards.sentences import Sentence

FORMAT = saving.Format("reward model", 1)


@dataclass(frozen=True, slots=True, eq=False)
class Clip:
    """A recording as tensors. A part that it lacks is empty."""

    sentence: str
    actions: Tensor
    frames: Tensor

    @staticmethod
    def of(episode: Recording, layout: Layout) -> Clip:
        actions = torch.empty(0) if episode.actions is None else torch.from_numpy(episode.actions)
        frames = torch.empty(0) if episode.frames is None else layout.prepared(episode.frames)
        return Clip(episode.sentence or "", actions, frames)


class RewardModel(nn.Module, ABC):
    method: ClassVar[str]
    needs: ClassVar[tuple[str, ...]]  # the parts of a recording
    weight: ClassVar[float]  # suits a task that pays about 1 for success
    epochs: ClassVar[int]
    can_start_pretrained: ClassVar[bool] = False
    first_person: ClassVar[bool] = True  # whether it learns Minigrid better from the robot's view than from above

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout

    @abstractmethod
    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor: ...

    @abstractmethod
    def judge(self, clips: Sequence[Clip]) -> dict[str, float]:
        """Shares and correlations, of which 1 is the best."""

    @abstractmethod
    def along(self, episode: Recording) -> list[float]:
        """The potential at the start, and after each step."""

    @abstractmethod
    def potential(self, env: Any, sentence: Sentence = None) -> Potential:
        """For one environment. With no `sentence`, each episode's is its observation's "mission"."""

    def clip(self, episode: Recording) -> Clip:
        return Clip.of(read_episodes([episode], self.needs)[0], self.layout)

    def save(self, path: str | os.PathLike[str]) -> None:
        saving.check_destination(Path(path))
        details = {"method": self.method, "layout": msgspec.to_builtins(self.layout)}
        saving.save(Path(path), FORMAT, self.state_dict(), details)


def other_sentences(clips: Sequence[Clip], chance: random.Random) -> list[str]:
    """For each clip, the sentence of another that differs; its own if none does."""
    sentences = list(dict.fromkeys(clip.sentence for clip in clips))
    return [chance.choice([one for one in sentences if one != clip.sentence] or sentences) for clip in clips]


def rank_correlation(one: Tensor, other: Tensor) -> float:
    """Spearman's, with ties sharing their mean rank; 0 if either is constant."""

    def ranks(values: Tensor) -> Tensor:
        ordered = values.sort().values
        return (torch.searchsorted(ordered, values) + torch.searchsorted(ordered, values, right=True)) / 2

    return float(torch.corrcoef(torch.stack([ranks(one), ranks(other)]))[0, 1].nan_to_num())


@contextmanager
def inferring() -> Iterator[None]:
    with one_thread() if torch.get_num_threads() > 1 else nullcontext(), torch.no_grad():
        yield
