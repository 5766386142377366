"""LEARN's fair baseline: the same network, episodes and potential, with one sentence for all of them."""

from __future__ import annotations

import random
from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from wayword import rewards
from wayword.rewards.models.encoders import vocabulary
from wayword.rewards.models.layout import Layout
from wayword.rewards.models.learn import Learn
from wayword.rewards.models.methods import fit
from wayword.rewards.models.reward_model import Clip

SENTENCE = "act"


class _ActionPrior(Learn):
    def loss(self, clips: Sequence[Clip], chance: random.Random) -> Tensor:
        blends, shares = self.blends(clips)
        return binary_cross_entropy_with_logits(self(blends, self.reader([SENTENCE])), shares)


def train_prior(episodes: Sequence[rewards.Recording], epochs: int | None) -> rewards.RewardModel:
    layout = Layout(vocabulary([SENTENCE]), 1, 1 + max(int(one.actions.max()) for one in episodes))
    return fit(_ActionPrior, layout, [Clip.of(one, layout) for one in episodes], epochs=epochs or Learn.epochs, seed=0)
