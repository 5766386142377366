"""Word vectors from the embedding table of a pretrained BERT-like model."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import safetensors
import torch
from torch import Tensor

from wayword.logic.errors import InputError
from wayword.worlds.files import read_text

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 128
_TABLE = "embeddings.word_embeddings.weight"
_SHORTEST_STEM = 4


@dataclass(frozen=True)
class WordVectors:
    """A frozen table from a pretrained model. Row 0 is all zeros, for words that it lacks."""

    words: tuple[str, ...]
    table: Tensor

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def row(self, word: str) -> int:
        """That of the word, else of its longest beginning: "leftwards" is read as "left"."""
        stems = (word[:length] for length in range(len(word), min(len(word), _SHORTEST_STEM) - 1, -1))
        return next((self._rows[stem] for stem in stems if stem in self._rows), 0)


def no_vectors() -> WordVectors:
    return WordVectors(("",), torch.zeros(1, 1, dtype=torch.half))


def pretrained_vectors(model: str) -> WordVectors:
    """`model` is a folder, or a name on Hugging Face, with model.safetensors and a WordPiece tokenizer.json."""
    tokenizer, weights = _file(model, "tokenizer.json"), _file(model, "model.safetensors")
    pieces = read_text(tokenizer)
    try:
        rows = {word: row for word, row in json.loads(pieces)["model"]["vocab"].items() if word.isalpha()}
        with safetensors.safe_open(weights, "pt") as file:
            (name,) = (name for name in file.offset_keys() if name.endswith(_TABLE))
            table = file.get_tensor(name)[list(rows.values())].float()
    except (safetensors.SafetensorError, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{model}: this is not a BERT-like model with a table of words") from error
    table = table - table.mean(0)
    table = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -DIMENSIONS:]
    table = torch.nn.functional.normalize(table, dim=1) * table.shape[1] ** 0.5
    return WordVectors(("", *rows), torch.cat([torch.zeros_like(table[:1]), table]).half())


def _file(model: str, name: str) -> Path:
    if Path(model).is_dir():
        return Path(model) / name
    if not find_spec("huggingface_hub"):
        raise InputError(f"{model}: this is not a folder, and downloading needs `pip install huggingface_hub`")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, name))
    except Exception as error:  # The client's errors have no common base.
        raise InputError(f"{model}: this is not a folder, and its {name} could not be downloaded") from error
