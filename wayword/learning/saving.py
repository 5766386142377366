"""A model is one safetensors file with JSON in its header: nothing in it runs, and it is replaced in one step."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from wayword.logic.errors import InputError
from wayword.worlds.files import write_bytes

HEADER_KEY = "wayword"


@dataclass(frozen=True, slots=True)
class Format:
    """Raise `version` whenever older files of this kind can no longer be read."""

    kind: str
    version: int


def save(path: Path, form: Format, tensors: Mapping[str, Tensor], details: Mapping[str, Any]) -> None:
    header = json.dumps({"kind": form.kind, "format_version": form.version, "details": details})
    content = safetensors.torch.save({name: one.contiguous() for name, one in tensors.items()}, {HEADER_KEY: header})
    write_bytes(path, content)


def load(path: Path, form: Format) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and the details that were saved with them."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads(file.metadata()[HEADER_KEY])
            kind, version, details = header["kind"], header["format_version"], dict(header["details"])
            tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error}") from error
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this is not a {form.kind} saved by wayword, or it is damaged") from error
    if kind != form.kind:
        raise InputError(f"{path}: this is a {kind}, not a {form.kind}")
    if version != form.version:
        raise InputError(f"{path}: its format is version {version}, and this wayword reads {form.version}: train again")
    return tensors, details


@contextmanager
def opened(path: Path, form: Format) -> Iterator[tuple[dict[str, Tensor], dict[str, Any]]]:
    """As `load`, for building a model: weights or details that do not fit it are reported as damage."""
    tensors, details = load(path, form)
    try:
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise ValueError("a weight is not a number")
        yield tensors, details
    except (ValueError, RuntimeError, KeyError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: this {form.kind} is damaged: {cause}") from error


def checkpoint_file(model: Path, network: str) -> Path:
    """Where one of a model's networks is kept while it is trained."""
    return model.with_name(f"{model.name}.{network}.checkpoint")


def check_destination(path: Path) -> None:
    """Finds a bad output path before the training, not after."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; give the name of a file")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"{path}: the folder {path.parent} does not exist or cannot be written to")
    if path.exists():
        try:
            safetensors.safe_open(path, "pt")
        except (safetensors.SafetensorError, OSError):
            raise InputError(f"{path}: this file is not a model, and will not be replaced by one") from None
