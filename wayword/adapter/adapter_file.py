"""An adapter as one file, word vectors and all."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
from torch import nn

from wayword.adapter.change_mentions import WordVectors
from wayword.adapter.control import Control
from wayword.adapter.moves import FRAMES, Move
from wayword.adapter.predictor import Committee
from wayword.adapter.trained import Adapter, ChangeReader
from wayword.arenas.random_tasks import arena_named
from wayword.learning import saving

FORMAT = saving.Format("goal adapter", 1)
_TABLE = "word vectors"


class _Details(msgspec.Struct):
    world: str
    width: int
    height: int
    movers: int
    members: Annotated[int, msgspec.Meta(ge=1, le=100)]
    vocabulary: tuple[str, ...]
    pretrained_words: tuple[str, ...]
    moves: list[tuple[Annotated[int, msgspec.Meta(ge=0, lt=len(FRAMES))], float, float]]


def save_adapter(adapter: Adapter, path: str | os.PathLike[str]) -> None:
    arena, reader = adapter.arena, adapter.reader
    moves = [(move.frame, move.offset.real, move.offset.imag) for move in reader.moves]
    sizes = arena.width, arena.height, arena.movers, len(reader.network)
    details = _Details(arena.name, *sizes, reader.vocabulary, reader.vectors.words, moves)
    tensors = _networks(adapter).state_dict() | {_TABLE: reader.vectors.table}
    saving.save(Path(path), FORMAT, tensors, msgspec.to_builtins(details))


def load_adapter(path: str | os.PathLike[str]) -> Adapter:
    with saving.opened(Path(path), FORMAT) as (tensors, stated):
        details = msgspec.convert(stated, _Details)
        vectors = WordVectors(details.pretrained_words, tensors.pop(_TABLE))
        if vectors.table.shape[:-1] != (len(vectors.words),):
            raise ValueError("its words and their vectors differ in number")
        arena = replace(arena_named(details.world), width=details.width, height=details.height, movers=details.movers)
        moves = tuple(Move(frame, complex(x, y)) for frame, x, y in details.moves)
        network = Committee(details.members, len(details.vocabulary), vectors.table, len(moves), arena.movers)
        adapter = Adapter(arena, ChangeReader(details.vocabulary, vectors, moves, network), Control(arena))
        _networks(adapter).eval().load_state_dict(tensors)
    return adapter


def _networks(adapter: Adapter) -> nn.Module:
    return nn.ModuleDict({"reader": adapter.reader.network, "control": adapter.control})
