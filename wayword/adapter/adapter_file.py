"""An adapter as one file, word vectors and all."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import torch
from torch import nn

from wayword.adapter.control import Control
from wayword.adapter.first_format.frame_reader import FrameReader
from wayword.adapter.first_format.moves import FRAMES, Move
from wayword.adapter.first_format.predictor import Committee
from wayword.adapter.networks import Networks
from wayword.adapter.reader import EditReader, Wording
from wayword.adapter.trained import Adapter
from wayword.adapter.word_vectors import WordVectors
from wayword.arenas.random_tasks import arena_named
from wayword.learning import saving

FORMAT = saving.Format("goal adapter", 1)
_TABLE, _KEYS = "word vectors", "cues"


class _Details(msgspec.Struct):
    members: Annotated[int, msgspec.Meta(ge=1, le=100)]
    vocabulary: tuple[str, ...]
    pretrained_words: tuple[str, ...]
    world: str = ""  # an arena, with its sizes
    width: int = 0
    height: int = 0
    movers: int = 0
    moves: tuple[tuple[Annotated[int, msgspec.Meta(ge=0, lt=len(FRAMES))], float, float], ...] = ()  # first format


def save_adapter(adapter: Adapter, path: str | os.PathLike[str]) -> None:
    arena, reader, tensors = adapter.arena, adapter.reader, _networks(adapter).state_dict()
    if isinstance(reader, FrameReader):
        members, vectors = len(reader.networks), reader.vectors
        moves = tuple((move.frame, move.offset.real, move.offset.imag) for move in reader.moves)
    else:
        members, vectors, moves = len(reader.networks.potentials), reader.wording.vectors, ()
        tensors[_KEYS] = torch.from_numpy(reader.keys)
    place = (arena.name, arena.width, arena.height, arena.movers) if arena else ("", 0, 0, 0)
    details = _Details(members, reader.vocabulary, vectors.words, *place, moves)
    saving.save(Path(path), FORMAT, tensors | {_TABLE: vectors.table}, msgspec.to_builtins(details))


def load_adapter(path: str | os.PathLike[str]) -> Adapter:
    with saving.opened(Path(path), FORMAT) as (tensors, stated):
        details = msgspec.convert(stated, _Details)
        vectors = WordVectors(details.pretrained_words, tensors.pop(_TABLE))
        if vectors.table.shape[:-1] != (len(vectors.words),):
            raise ValueError("its words and their vectors differ in number")
        sizes = details.members, len(details.vocabulary), vectors.table
        reader: EditReader | FrameReader
        if details.moves:
            moves = tuple(Move(frame, complex(x, y)) for frame, x, y in details.moves)
            reader = FrameReader(details.vocabulary, vectors, moves, Committee(*sizes, len(moves), details.movers))
        else:
            keys = tensors.pop(_KEYS).long().flatten().numpy()
            reader = EditReader(Wording(details.vocabulary, vectors), keys, Networks(*sizes, len(keys)))
        adapter = Adapter(reader)
        if details.world:
            arena = arena_named(details.world)
            arena = replace(arena, width=details.width, height=details.height, movers=details.movers)
            adapter = Adapter(reader, arena, Control(arena))
        _networks(adapter).eval().load_state_dict(tensors)
    return adapter


def _networks(adapter: Adapter) -> nn.Module:
    control = {"control": adapter.control} if adapter.control else {}
    return nn.ModuleDict({"reader": adapter.reader.networks, **control})
