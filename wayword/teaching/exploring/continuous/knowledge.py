"""All that exploring with an ensemble has gathered."""

from __future__ import annotations

from dataclasses import dataclass

from torch import Tensor

from wayword.teaching.exploring.continuous.ensemble import Ensemble
from wayword.teaching.exploring.continuous.roadmap import Roadmap


@dataclass(repr=False, eq=False)
class Knowledge:
    signature: str
    widths: tuple[float, ...]
    model: Ensemble
    roadmap: Roadmap
    steps: Tensor  # a row for each step taken: the state, the next state and the action
