"""Training a reward model on recorded episodes, with a report on those held out."""

from __future__ import annotations

import os
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from wayword.learning import saving
from wayword.learning.training import Progress
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import PARTS, Recording, Source, read_episodes
from wayword.rewards.models.layout import MOST_CELLS, PATCH
from wayword.rewards.models.methods import fit, layout_for, method_named
from wayword.rewards.models.reward_model import Clip, RewardModel, inferring

USUAL_CELLS = 8
_HELD_OUT, _MOST_HELD_OUT = 10, 300  # one episode in so many, and no more than so many


@dataclass(frozen=True, slots=True)
class Report:
    method: str
    episodes: int
    held_out: int
    figures: dict[str, float]  # on the episodes held out

    def __str__(self) -> str:
        lines = [f"Trained {self.method} on {self.episodes} episodes, with {self.held_out} more held out."]
        return "\n".join(lines + [f"{name.replace('_', ' ')}: {value:.2f}" for name, value in self.figures.items()])


def train_reward(
    method: str,
    episodes: Source,
    *,
    out: str | os.PathLike[str] | None = None,
    cells: int | None = None,
    pretrained: bool = False,
    epochs: int | None = None,
    seed: int = 0,
    progress: Callable[[str, Progress], object] | None = None,
) -> tuple[RewardModel, Report]:
    """`method` is "learn", "pixl2r", "ella", "vip" or "liv". Frames are cut into `cells` by `cells` patches.

    If `pretrained`, it learns on top of frozen image and text encoders, which are downloaded on first use.
    With `out`, the model is saved there, and a run that was stopped resumes.
    """
    kind = method_named(method)
    if cells is not None and not 1 <= cells <= MOST_CELLS:
        raise InputError(f"the cells along a side must be from 1 to {MOST_CELLS}, not {cells}")
    if epochs is not None and epochs < 1:
        raise InputError(f"the epochs must be 1 or more, not {epochs}")
    if out is not None:
        saving.check_destination(Path(out))
    unused = dict.fromkeys(part for part in PARTS if part not in kind.needs)
    recordings = [replace(episode, **unused) for episode in read_episodes(episodes, kind.needs)]
    layout = layout_for(kind, recordings, cells or _cells_in(recordings[0]), pretrained=pretrained)
    clips = [Clip.of(episode, layout) for episode in random.Random(seed).sample(recordings, len(recordings))]
    held_out = min(len(clips) // _HELD_OUT, _MOST_HELD_OUT)
    checkpoint = None if out is None else saving.checkpoint_file(Path(out), method)
    model = fit(
        kind,
        layout,
        clips[held_out:],
        epochs=epochs or kind.epochs,
        seed=seed,
        checkpoint=checkpoint,
        report=partial(progress, method) if progress else None,
    )
    if out is not None and checkpoint:
        model.save(out)
        checkpoint.unlink(missing_ok=True)
    with inferring():
        figures = model.judge(clips[:held_out]) if held_out > 1 else {}
    return model, Report(
        method, len(clips) - held_out, held_out, {name: round(one, 3) for name, one in figures.items()}
    )


def _cells_in(episode: Recording) -> int:
    """A small frame is kept as it is."""
    side = 0 if episode.frames is None else max(episode.frames.shape[1:3])
    return side // PATCH if 0 < side <= MOST_CELLS * PATCH and side % PATCH == 0 else USUAL_CELLS
