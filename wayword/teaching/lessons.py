"""What was learned by trial and has no weights is one JSON file, which states its kind and its version."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from wayword.logic.errors import InputError
from wayword.worlds.files import read_text, write_bytes

Body = TypeVar("Body")


class _Lesson(msgspec.Struct):
    kind: str
    format_version: int
    body: msgspec.Raw


def save_lesson(path: Path, kind: str, version: int, body: object) -> None:
    check_destination(path, kind)
    write_bytes(path, msgspec.json.encode(_Lesson(kind, version, msgspec.Raw(msgspec.json.encode(body)))) + b"\n")


def load_lesson(path: Path, kind: str, version: int, form: type[Body]) -> Body:
    lesson = _read(path, kind)
    if lesson.format_version != version:
        found = lesson.format_version
        raise InputError(f"{path}: its format is version {found}, and this wayword reads {version}: teach it again")
    try:
        return msgspec.json.decode(lesson.body, type=form)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: this {kind} is damaged: {error}") from None


def check_destination(path: Path, kind: str) -> None:
    """Finds a bad output path before the learning, not after."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    if path.exists():
        try:
            _read(path, kind)
        except InputError:
            raise InputError(f"{path}: this is not a {kind}, and will not be replaced by one") from None


def _read(path: Path, kind: str) -> _Lesson:
    try:
        lesson = msgspec.json.decode(read_text(path), type=_Lesson)
    except (msgspec.DecodeError, RecursionError):
        raise InputError(f"{path}: this is not a {kind} saved by wayword, or it is damaged") from None
    if lesson.kind != kind:
        raise InputError(f"{path}: this is a {json.dumps(lesson.kind)[1:-1]}, not a {kind}")
    return lesson
