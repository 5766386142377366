"""A learned model as a file."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import msgspec

from wayword.logic.errors import InputError
from wayword.teaching.exploring.cells import Cell
from wayword.teaching.exploring.dynamics import Dynamics
from wayword.teaching.lessons import load_lesson, save_lesson

KIND, VERSION = "model of dynamics", 1
_Index = Annotated[int, msgspec.Meta(ge=0)]
_Count = Annotated[int, msgspec.Meta(ge=1, le=10**15)]


class _Saved(msgspec.Struct):
    signature: str
    actions: _Count
    widths: tuple[float, ...]
    cells: list[Cell]
    final: list[_Index]
    steps: list[tuple[_Index, _Index, _Index, _Count]]  # from, action, to, how often


def save_dynamics(path: Path, model: Dynamics) -> None:
    steps = [
        (state, action, following, times)
        for state, tried in enumerate(model.outcomes)
        for action, counts in tried.items()
        for following, times in counts.items()
    ]
    saved = _Saved(model.signature, model.actions, model.widths, model.cells, sorted(model.final), steps)
    save_lesson(path, KIND, VERSION, saved)


def load_dynamics(path: Path) -> Dynamics:
    saved = load_lesson(path, KIND, VERSION, _Saved)
    model = Dynamics(saved.signature, saved.actions, saved.widths)
    for cell in saved.cells:
        model.number(cell)
    model.final.update(saved.final)
    for state, action, following, times in saved.steps:
        if max(state, following) >= len(model.cells) or action >= model.actions:
            raise InputError(f"{path}: this {KIND} is damaged: a step names a state or an action that it does not have")
        model.record(state, action, following, times)
    return model
