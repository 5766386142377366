"""The shape of a reward model, and frames as a model of that shape takes them."""

from __future__ import annotations

from typing import Annotated

import msgspec
import torch
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d

from wayword.rewards.episode_files import MOST_ACTIONS, Frames
from wayword.rewards.models.pretrained import image_features

MOST_CELLS = 32
PATCH = 4  # the pixels along a cell's side, once a frame has been shrunk


class Layout(msgspec.Struct, frozen=True):
    """All that is needed, beside the weights, to build a model again."""

    words: tuple[str, ...]
    cells: Annotated[int, msgspec.Meta(ge=1, le=MOST_CELLS)]
    actions: Annotated[int, msgspec.Meta(ge=0, le=MOST_ACTIONS)] = 0
    instructions: tuple[str, ...] = ()
    pretrained: bool = False

    def prepared(self, frames: Frames) -> Tensor:
        """Frames of any size, as the model's `Eye` takes them: shrunk, and if it is pretrained, as features."""
        pixels, side = torch.from_numpy(frames.copy()), self.cells * PATCH
        if frames.shape[1:3] != (side, side):
            parts = (adaptive_avg_pool2d(part.permute(0, 3, 1, 2).float(), side) for part in torch.split(pixels, 16))
            pixels = torch.cat([part.round().byte().permute(0, 2, 3, 1) for part in parts])
        return torch.cat([image_features(part) for part in torch.split(pixels, 64)]) if self.pretrained else pixels
