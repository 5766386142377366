"""Recorded episodes: a folder with one NumPy .npz file for each, read without pickle."""

from __future__ import annotations

import io
import os
import zipfile
import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wayword.logic.errors import InputError
from wayword.rewards.sentences import checked
from wayword.worlds.files import write_bytes

Frames: TypeAlias = NDArray[np.uint8]  # RGB, by (row, column, colour), or by time first
Source: TypeAlias = "str | os.PathLike[str] | Iterable[Recording]"
PARTS = ("sentence", "actions", "frames")
MOST_ACTIONS = 1000
MOST_BYTES = 1 << 30  # of one episode, unpacked


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """An episode that ends with its task done. There is a frame before each action, and one after the last."""

    sentence: str | None = None
    actions: NDArray[Any] | None = None
    frames: Frames | None = None

    def __post_init__(self) -> None:
        if self.sentence is not None:
            checked(self.sentence)
        if self.actions is not None:
            object.__setattr__(self, "actions", _checked_actions(self.actions))
        if self.frames is not None:
            object.__setattr__(self, "frames", frames := checked_frames(self.frames, dimensions=4))
            if len(frames) < 2:
                raise InputError("'frames' needs at least two frames: the start and the end")
            if self.actions is not None and len(frames) != len(self.actions) + 1:
                raise InputError(f"{len(self.actions)} actions need {len(self.actions) + 1} frames, not {len(frames)}")


def checked_frames(given: Any, *, dimensions: int) -> Frames:
    frames = _array(given, "frames")
    if frames.dtype != np.uint8 or frames.ndim != dimensions or frames.shape[-1] != 3 or not frames.size:
        shape = "(time, height, width, 3)" if dimensions == 4 else "(height, width, 3)"
        raise InputError(f"frames are uint8 arrays of shape {shape}, not {frames.dtype} of shape {frames.shape}")
    return frames


def _checked_actions(given: Any) -> NDArray[Any]:
    actions = _array(given, "actions")
    numbered = actions.ndim == 1 and actions.dtype.kind in "iu"
    if not actions.size or not (numbered or (actions.ndim == 2 and actions.dtype.kind == "f")):
        raise InputError("'actions' has a whole number for each step, or a row of floats for each; and at least one")
    if numbered and not 0 <= actions.min() <= actions.max() < MOST_ACTIONS:
        raise InputError(f"actions are numbered from 0 to at most {MOST_ACTIONS - 1}")
    if not np.isfinite(actions).all():
        raise InputError("'actions' has a value that is not finite")
    return actions.astype(np.int64 if numbered else np.float32)


def _array(given: Any, part: str) -> NDArray[Any]:
    try:
        return np.asarray(given)
    except ValueError:
        raise InputError(f"the {part} are not all of one shape") from None


def read_episodes(source: Source, needed: Collection[str] = ()) -> list[Recording]:
    """From a folder, a single file or recordings in memory. Each must have the `needed` parts."""
    if isinstance(source, str | os.PathLike):
        paths = sorted(Path(source).glob("*.npz")) if Path(source).is_dir() else [Path(source)]
        placed = [(str(path), _read(path)) for path in paths]
    else:
        placed = [(f"episode {number}", episode) for number, episode in enumerate(source, 1)]
    if not placed:
        raise InputError(f"{source}: there are no episodes (files that end in .npz)")
    for place, episode in placed:
        if not isinstance(episode, Recording):
            raise InputError(f"{place}: expected a Recording, but found a {type(episode).__name__}")
        if missing := [part for part in needed if getattr(episode, part) is None]:
            raise InputError(f"{place}: it has no {missing[0]!r}, and {' and '.join(needed)} are needed")
    return [episode for _, episode in placed]


def _read(path: Path) -> Recording:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise InputError(f"it unpacks to more than the limit of {MOST_BYTES:,} bytes")
        with np.load(path, allow_pickle=False) as arrays:
            parts: dict[str, Any] = {part: np.asarray(arrays[part]) for part in PARTS if part in arrays}
        return Recording(**parts | {"sentence": parts["sentence"].tolist() if "sentence" in parts else None})
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, MemoryError) as error:
        raise InputError(f"{path}: this is not a .npz file of plain arrays: {error}") from None


def write_episodes(folder: str | os.PathLike[str], episodes: Iterable[Recording]) -> None:
    """Adds to what the folder holds, and replaces nothing."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from None
    number = 0
    for episode in episodes:
        while (path := Path(folder, f"{number:06}.npz")).exists():
            number += 1
        parts = {part: value for part in PARTS if (value := getattr(episode, part)) is not None}
        np.savez_compressed(packed := io.BytesIO(), **parts)
        write_bytes(path, packed.getvalue())
