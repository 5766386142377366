"""PixL2R (Goyal et al. 2020): a recurrent net over frames says how far the sentence has been carried out."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from wayword.learning.shaping import Potential
from wayword.rewards.episode_files import Recording
from wayword.rewards.models.encoders import CHANNELS, WIDTH, Eye, Watcher, reader_for
from wayword.rewards.models.layout import Layout
from wayword.rewards.models.reward_model import Clip, RewardModel, inferring, other_sentences, rank_correlation
from wayword.rewards.sentences import Sentence, sentence_for

_MEMORY = 64
_MOST_FRAMES = 12  # of an episode in a batch; a longer one is thinned


class PixL2R(RewardModel):
    method, needs, weight, epochs = "pixl2r", ("sentence", "frames"), 0.2, 10
    can_start_pretrained = True

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.reader, self.eye = reader_for(layout), Eye(layout, depth=1)
        self.attention = nn.Linear(WIDTH, CHANNELS)
        self.memory, self.head = nn.GRU(WIDTH, _MEMORY, batch_first=True), nn.Linear(_MEMORY, 1)

    def see(self, frames: Tensor, sentences: Tensor) -> Tensor:
        seen: Tensor = self.eye(frames, self.attention(sentences))
        return seen

    def forward(self, seen: Tensor, remembered: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """By (episode, time), the share of the task that is done; negative if another task is being done."""
        states, remembered = self.memory(seen, remembered)
        return self.head(states)[..., 0], states[None, :, -1]

    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor:
        others = other_sentences(clips, chance)
        said = [other if chance.random() < 0.3 else clip.sentence for clip, other in zip(clips, others, strict=True)]
        kept = [_kept(len(clip.frames), chance) for clip in clips]
        sizes = [len(times) for times in kept]
        frames = torch.cat([clip.frames[times] for clip, times in zip(clips, kept, strict=True)])
        seen = self.see(frames, self.reader(said).repeat_interleave(torch.tensor(sizes), 0))
        shares = torch.cat(
            [
                torch.tensor(times) / (len(clip.frames) - 1) * (1 if sentence == clip.sentence else -1)
                for clip, times, sentence in zip(clips, kept, said, strict=True)
            ]
        )
        walks = torch.tensor(
            [_walk(end - size, size, chance) for end, size in zip(accumulate(sizes), sizes, strict=True)]
        )
        return mse_loss(self(seen[walks])[0], shares[walks])

    def progress(self, frames: Tensor, sentence: Tensor) -> Tensor:
        shares: Tensor = self(self.see(frames, sentence)[None])[0][0]
        return shares

    def judge(self, clips: Sequence[Clip]) -> dict[str, float]:
        def read(sentences: Sequence[str]) -> list[Tensor]:
            return [
                self.progress(clip.frames, one[None]) for clip, one in zip(clips, self.reader(sentences), strict=True)
            ]

        own, other = read([clip.sentence for clip in clips]), read(other_sentences(clips, random.Random(0)))
        return {
            "rank_correlation": fmean(rank_correlation(shares, torch.arange(len(shares))) for shares in own),
            "prefers_right_sentence": fmean(bool(a[-1] > b[-1]) for a, b in zip(own, other, strict=True)),
        }

    @inferring()
    def along(self, episode: Recording) -> list[float]:
        clip = self.clip(episode)
        return (self.progress(clip.frames, self.reader.one(clip.sentence)) - 1).tolist()

    def potential(self, env: Any, sentence: Sentence = None) -> Potential:
        return _Progress(self, env, sentence)


class _Progress:
    """The share done, less 1: a potential that ends above 0 would be taken out of the reward for success."""

    def __init__(self, model: PixL2R, env: Any, sentence: Sentence) -> None:
        self._model, self._env, self._sentence = model, env, sentence

    @inferring()
    def reset(self, observation: Any) -> float:
        said = self._model.reader.one(sentence_for(self._sentence, observation))
        self._watcher = Watcher(self._env, self._model.layout, partial(self._model.see, sentences=said))
        self._remembered: Tensor | None = None
        return self.step(None, observation)

    @inferring()
    def step(self, action: Any, observation: Any) -> float:
        share, self._remembered = self._model(self._watcher.now()[None], self._remembered)
        return float(share) - 1


def _kept(frames: int, chance: random.Random) -> list[int]:
    """Some frames are dropped."""
    return sorted(chance.sample(range(frames), min(_MOST_FRAMES, max(2, frames - chance.randrange(2)))))


def _walk(first: int, frames: int, chance: random.Random) -> list[int]:
    """The episode cut, stalled and wound back, as a learner's will be. Else time alone would pass for progress."""
    onward = chance.uniform(0.3, 1)
    walk = [chance.choice([0, chance.randrange(frames)])]
    for move in chance.choices([1, 0, -1], [onward, (1 - onward) / 2, (1 - onward) / 2], k=_MOST_FRAMES + 3):
        walk.append(min(max(walk[-1] + move, 0), frames - 1))
    return [first + time for time in walk]
