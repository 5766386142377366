"""Every step that was taken, and the training of the ensemble on them."""

from __future__ import annotations

import torch
from torch import Tensor

from wayword.teaching.exploring.continuous.ensemble import Ensemble

BATCH, LATEST = 96, 8  # the latest steps are in every batch, so that a place stops being novel while the robot is there
_CODE_RATE, _RATE = 1.0, 0.005


class Trainer:
    def __init__(self, model: Ensemble, steps: Tensor, chance: torch.Generator) -> None:
        self._model, self._chance, self._steps, self._count = model, chance, steps, len(steps)
        layers = [each for each in model.parameters() if each is not model.codes]
        # Adam would keep the codes of visited tiles jittering, which reads as disagreement.
        self._optimisers = torch.optim.SGD([model.codes], _CODE_RATE), torch.optim.Adam(layers, _RATE, fused=True)

    @property
    def steps(self) -> Tensor:
        return self._steps[: self._count]

    def record(self, state: Tensor, action: int, following: Tensor) -> None:
        if self._count == len(self._steps):
            self._steps = torch.cat([self._steps, torch.zeros(self._count + 1, self._steps.shape[1])])
        self._steps[self._count] = torch.cat([state, following, torch.tensor([action])])
        self._count += 1

    def train(self) -> None:
        """One gradient step."""
        drawn = self._steps[torch.randint(self._count, (BATCH,), generator=self._chance)]
        states, following, actions = torch.split(
            torch.cat([self.steps[-LATEST:], drawn]), [self._model.size] * 2 + [1], 1
        )
        predicted = self._model(states, actions.long())
        loss = torch.nn.functional.huber_loss(predicted, following[:, None].expand_as(predicted), reduction="sum")
        torch.autograd.backward(loss)
        for optimiser in self._optimisers:
            optimiser.step()
            optimiser.zero_grad()
