"""A user's training examples: a JSON Lines file, or the same objects in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TypeVar

import msgspec

from wayword.logic.errors import InputError
from wayword.worlds.files import read_text

Form = TypeVar("Form")


def records(source: str | os.PathLike[str] | Iterable[object]) -> Iterator[tuple[str, object]]:
    """Each line or object, after its place, for messages."""
    if isinstance(source, str | os.PathLike):
        lines = enumerate(read_text(source).split("\n"), 1)
        return ((f"{source}, line {number}", line) for number, line in lines if line.strip())
    return ((f"example {number}", record) for number, record in enumerate(source, 1))


def decoded(given: object, form: type[Form]) -> Form:
    """JSON text, or the objects that it would give, checked against `form`."""
    try:
        return msgspec.json.decode(given, type=form) if isinstance(given, str) else msgspec.convert(given, form)
    except msgspec.DecodeError as error:
        raise InputError(str(error)) from None
