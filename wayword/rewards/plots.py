"""A potential along an episode, as numbers and as a picture."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wayword.learning.shaping import Potential
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Recording
from wayword.rewards.models.reward_model import RewardModel
from wayword.worlds.files import write_bytes

_MOST_FRAMES = 10


def potential_along(env: Any, potential: Potential, actions: Iterable[Any], *, seed: int | None = None) -> list[float]:
    """Any potential, at the start of a new episode and after each of the actions."""
    values = [potential.reset(env.reset(seed=seed)[0])]
    return values + [potential.step(action, env.step(action)[0]) for action in actions]


def picture_format(path: str | os.PathLike[str]) -> str:
    if (ending := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return ending[1:]


def plot_potential(potential: RewardModel | Sequence[float], episode: Recording, path: str | os.PathLike[str]) -> None:
    """A model's potential along the episode, or values from `potential_along`, over some of the episode's frames."""
    from matplotlib.figure import Figure

    ending = picture_format(path)
    values = potential.along(episode) if isinstance(potential, RewardModel) else potential
    frames = np.empty(0) if episode.frames is None else episode.frames
    times = np.unique(np.linspace(0, len(frames) - 1, min(len(frames), _MOST_FRAMES)).round().astype(int))
    figure = Figure((8, 3.6), layout="constrained")
    grid = figure.add_gridspec(2, max(len(times), 1), height_ratios=[3, 1 if len(times) else 0.01])
    axes = figure.add_subplot(grid[0, :], xlabel="step", ylabel="potential")
    axes.plot(values, marker=".")
    axes.locator_params(axis="x", integer=True)
    axes.set_title(episode.sentence or "", parse_math=False)
    for column, time in enumerate(times):
        figure.add_subplot(grid[1, column], xticks=[], yticks=[], xlabel=str(time)).imshow(frames[time])
    figure.savefig(picture := io.BytesIO(), format=ending)
    write_bytes(path, picture.getvalue())
