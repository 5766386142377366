"""Episodes of BabyAI in the real `minigrid`, and their GIFs."""

from __future__ import annotations

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wayword.agents.babyai import BabyAIAgent
from wayword.agents.minigrid.grid import Motion
from wayword.logic.errors import InputError, suggestion
from wayword.worlds.files import write_bytes

_FRAME_MS, _LAST_FRAME_MS = 150, 1500


@dataclass(frozen=True, slots=True)
class Episode:
    mission: str
    motions: tuple[Motion, ...]
    reward: float


def level_names() -> list[str]:
    try:
        import gymnasium
        import minigrid  # noqa: F401  (it registers the levels)
    except ImportError:
        raise InputError("BabyAI needs Minigrid: in the checkout, run pip install '.[babyai]'") from None
    return [name for name in gymnasium.registry if name.startswith("BabyAI-")]


def make_level(name: str, **options: Any) -> Any:
    if name not in (names := level_names()):
        raise InputError(f"{name!r} is not a BabyAI level, such as 'BabyAI-BossLevel-v0'{suggestion(name, names)}")
    import gymnasium

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # that a level has a later version
        return gymnasium.make(name, disable_env_checker=True, **options)


def play(name: str, seed: int, gif: Path | None = None) -> Episode:
    level, agent = make_level(name, render_mode="rgb_array", tile_size=16), BabyAIAgent()
    seen, _ = level.reset(seed=seed)
    frames, motions, reward, over = [], [], 0.0, False
    while True:
        if gif:
            frames.append(level.render())
        if over:
            break
        motions.append(Motion(agent.act(seen)))
        seen, reward, ended, cut_short, _ = level.step(motions[-1])
        over = ended or cut_short
    if gif:
        write_bytes(gif, _animation(frames))
    return Episode(seen["mission"], tuple(motions), float(reward))


def _animation(frames: list[Any]) -> bytes:
    from PIL import Image

    first, *rest = map(Image.fromarray, frames)
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
