"""The listener: one network that says what kind of utterance a text is, marks its words, and checks readings of it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import onnxruntime
from tokenizers import models

from wayword.grounding.neural.onnx_model import Array, normalised, opened
from wayword.grounding.neural.tokenizing import Word, words_of

FILE_NAME = "listener.onnx"
SHIPPED = Path(__file__).parent
INPUTS = ("pieces", "sides", "named")
OUTPUTS = ("acts", "marks", "agreement", "meanings")
# "elsewhere" is a job for someone else. "beyond" is what people ask of a voice assistant, and no robot's job.
SPEECH_ACTS = (
    *("request", "question", "information", "warning", "later", "thanks", "elsewhere"),
    *("stop", "rule", "change", "beyond"),
)
# A harmless word can be dropped. A remark is an addition that matters: a condition, a time, a warning.
MARKS = ("kept", "harmless", "remark")
KEPT, HARMLESS, REMARK = range(len(MARKS))
# What the network is told of each piece: which side of a pair it is on, and whether the other side has its word.
SIDES = ("alone", "said", "said and read", "read", "read and said")
PADDING, START, SEPARATOR, UNKNOWN = range(4)
MAX_PIECES_A_WORD = 5
_STEM = 5  # letters that two words must share to count as one


class Details(msgspec.Struct, frozen=True):
    vocabulary: list[tuple[str, float]]
    usual_words: list[str]  # what a misspelt word may be, besides the world's own; commonest first
    temperature: float = 1.0  # of the checker, with `bias`
    bias: float = 0.0


class Encoded(NamedTuple):
    pieces: list[int]
    sides: list[int]
    firsts: list[int]  # where each word of the text begins among the pieces


class Heard(NamedTuple):
    acts: dict[str, float]  # the probability of each speech act
    marks: Array  # [word, mark], as log-probabilities


class Pieces:
    """DeBERTa's sentence pieces, less those with capitals and the rarest."""

    def __init__(self, vocabulary: list[tuple[str, float]]) -> None:
        self._model = models.Unigram(vocabulary, UNKNOWN)
        self.of = lru_cache(maxsize=50_000)(self._of)

    def _of(self, word: str, spaced: bool = True) -> list[int]:
        return [piece.id for piece in self._model.tokenize((" " * spaced + word).replace(" ", "\u2581"))][
            :MAX_PIECES_A_WORD
        ]

    def encode(self, words: Sequence[Word], reading: str | None = None) -> Encoded:
        encoded = Encoded([START], [0], [])
        if reading is None:
            self._add(encoded, words, [], "alone", "alone")
            return encoded
        read = words_of(reading)
        self._add(encoded, words, read, "said", "said and read")
        self._add(encoded._replace(firsts=[]), read, words, "read", "read and said")
        return encoded

    def _add(self, encoded: Encoded, words: Sequence[Word], others: Sequence[Word], own: str, shared: str) -> None:
        stems = {_stem(word.text) for word in others}
        for index, word in enumerate(words):
            pieces = self.of(word.text, index == 0 or words[index - 1].end < word.start)
            encoded.firsts.append(len(encoded.pieces))
            encoded.pieces.extend(pieces)
            encoded.sides.extend([SIDES.index(shared if _stem(word.text) in stems else own)] * len(pieces))
        encoded.pieces.append(SEPARATOR)
        encoded.sides.append(SIDES.index(own))


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]


class Listener:
    def __init__(self, session: onnxruntime.InferenceSession, details: Details) -> None:
        self._session, self.details = session, details
        self._pieces = Pieces(details.vocabulary)

    def hear(self, words: Sequence[Word]) -> Heard:
        encoded = self._pieces.encode(words)
        acts, marks, _, _ = self._run(encoded)
        shares = np.exp(normalised(acts[0])).tolist()
        return Heard(dict(zip(SPEECH_ACTS, shares, strict=True)), normalised(marks[0][encoded.firsts]))

    def agreement(self, words: Sequence[Word], reading: str) -> float:
        """The probability that someone who said the words meant just the reading."""
        odds = float(self._run(self._pieces.encode(words, reading))[2][0])
        return float(1 / (1 + np.exp(-odds / self.details.temperature - self.details.bias)))

    def meanings(self, phrases: Sequence[str]) -> Array:
        """A unit vector for each phrase, from the embeddings of its pieces."""
        rows = [[piece for word in phrase.split() for piece in self._pieces.of(word)] for phrase in phrases]
        longest = max(map(len, rows))
        vectors = self._run(self._pieces.encode([]), [row + [PADDING] * (longest - len(row)) for row in rows])[3]
        unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return unit

    def _run(self, encoded: Encoded, named: Sequence[Sequence[int]] = ((PADDING,),)) -> list[Array]:
        given = ([encoded.pieces], [encoded.sides], named)
        return list(
            self._session.run(None, {n: np.array(each, np.int64) for n, each in zip(INPUTS, given, strict=True)})
        )


@cache
def load_listener(folder: Path = SHIPPED) -> Listener:
    return Listener(*opened(folder / FILE_NAME, Details))
