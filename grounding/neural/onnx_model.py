"""A trained frame parser: one ONNX file, run by onnxruntime, with its word lists in the file's metadata."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from wayword.grounding.neural.labels import CHORES, CLASS_BOUNDS, CLASSES, FORMAT_VERSION, POINTERS
from wayword.grounding.neural.tokenizing import Pieces
from wayword.logic.errors import InputError

FILE_NAME = "parser.onnx"
SHIPPED = Path(__file__).parent
DETAILS_KEY = "wayword"
INPUTS = ("pieces", "marks", "firsts", "absent")

Array: TypeAlias = NDArray[np.float32]
T = TypeVar("T")


class Details(msgspec.Struct, frozen=True):
    vocabulary: list[str]
    usual_words: list[str]  # what a misspelt word may be, besides the world's own; commonest first
    kinds: list[str]
    chore_counts: list[tuple[int, ...]]  # a chore as the network labels it, and how often it was seen
    temperature: float = 1.0
    format_version: int = FORMAT_VERSION
    taught: list[str] | None = None  # the words of a user's sentences; older files do not say


class Scores(NamedTuple):
    """Log-probabilities. Position 0 is the whole text."""

    classes: dict[str, Array]  # [position, value]
    pointers: dict[str, Array]  # [position, target]
    chores: Array
    sliced: Array
    kinds: Array  # [role, kind]


class Model:
    def __init__(self, session: onnxruntime.InferenceSession, details: Details) -> None:
        self._session, self.details = session, details
        self.pieces = Pieces(details.vocabulary)

    def scores(self, words: Sequence[str], marks: Sequence[int], absent: Sequence[bool]) -> Scores:
        """`absent` tells which of the model's kinds of thing the world lacks."""
        encoded = (*self.pieces.encode(words, marks), absent)
        inputs = {name: np.array([row], np.int64) for name, row in zip(INPUTS, encoded, strict=True)}
        classes, pointers, chores, kinds = (output[0] for output in self._session.run(None, inputs))
        classes, pointers = classes / self.details.temperature, pointers / self.details.temperature
        return Scores(
            {name: normalised(classes[:, a:b]) for name, (a, b) in zip(CLASSES, pairwise(CLASS_BOUNDS), strict=True)},
            dict(zip(POINTERS, normalised(pointers), strict=True)),
            normalised(chores[: len(CHORES)]),
            normalised(chores[len(CHORES) :]),
            normalised(kinds),
        )


def normalised(scores: Array) -> Array:
    result: Array = scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)
    return result


def load_model(folder: Path = SHIPPED) -> Model:
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder}: there is no {FILE_NAME} here; give a folder made by `wayword train parser`")
    return _loaded(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _loaded(path: Path, _version: int) -> Model:
    session, details = opened(path, Details)
    if details.format_version != FORMAT_VERSION:
        raise InputError(f"{path}: its format is version {details.format_version}, not {FORMAT_VERSION}: train again")
    return Model(session, details)


def opened(path: Path, kind: type[T]) -> tuple[onnxruntime.InferenceSession, T]:
    """A network, and the details in its file's metadata."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # one short sentence gains nothing from more
    options.log_severity_level = 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # takes 0.1 s, to save 1 ms
    try:
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return session, msgspec.json.decode(session.get_modelmeta().custom_metadata_map[DETAILS_KEY], type=kind)
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise InputError(f"{path}: this is not a parser saved by wayword, or it is damaged") from error
