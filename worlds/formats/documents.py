"""A YAML or JSON file as plain data, within stated limits, with faults traced back to their lines."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError
from wayword.worlds.formats.faults import Fault, Place

MAX_NESTING = 64
MAX_YAML_CHARACTERS = 2_000_000

_JSON = json.JSONDecoder()
_JSON_START = re.compile(r'\s*\{\s*"')
_JSON_SEPARATORS = re.compile(r"[\s,:]*")
_ALL_BUT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}:"')
_DEPTH_CHANGE = dict(zip(b"[]{}", (1, -1, 1, -1), strict=True))


@dataclass(frozen=True, slots=True)
class Document:
    path: Path
    text: str
    data: Any
    is_json: bool

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report any Fault in the data as an InputError that names this file and the line."""
        try:
            yield
        except Fault as fault:
            if not fault.place or (isinstance(self.data, dict) and fault.place[0] not in self.data):
                raise InputError(f"{self.path}: {fault}") from None
            raise InputError(f"{self.path}, line {self._line_of(fault.place)}: {fault}") from None

    def _line_of(self, place: Place) -> int:
        if self.is_json:
            return _json_line(self.text, place)
        from wayword.worlds.formats.yaml_text import yaml_line

        return yaml_line(self.text, place)


def parse_document(text: str, path: Path) -> Document:
    """Read a file as JSON if its name says so, or if its name says nothing and it looks so; else as YAML 1.2."""
    suffix = path.suffix.lower()
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    if suffix == ".json" or (suffix not in (".yaml", ".yml") and _JSON_START.match(text)):
        return Document(path, text, _parse_json(text, path), is_json=True)
    if len(text) > MAX_YAML_CHARACTERS:
        raise InputError(f"{path}: over {MAX_YAML_CHARACTERS:,} characters, the limit for YAML; write it as JSON")
    from wayword.worlds.formats.yaml_text import parse_yaml

    return Document(path, text, parse_yaml(text, path, MAX_NESTING), is_json=False)


def plain_data(value: object, place: Place = ()) -> Any:
    """A program's own data as a file would give it: a copy, with text for keys and lists for tuples and arrays."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if len(place) > MAX_NESTING:
        raise Fault(place[:3], f"nested more than {MAX_NESTING} levels deep, which is the limit")
    if isinstance(value, Mapping):
        return {str(key): plain_data(item, (*place, str(key))) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = value if isinstance(value, list | tuple) else sorted(value, key=str)
        return [plain_data(item, (*place, index)) for index, item in enumerate(items)]
    return value.tolist() if hasattr(value, "tolist") else value


def _parse_json(text: str, path: Path) -> Any:
    structure = _structure(text)
    if _nests_too_deeply(structure):
        raise InputError(f"{path}: nested more than {MAX_NESTING} levels deep, which is the limit")
    sizes: list[int] = []

    def counted(mapping: dict[str, Any]) -> dict[str, Any]:
        sizes.append(len(mapping))
        return mapping

    try:
        data = json.loads(text, object_hook=counted)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except ValueError:
        raise InputError(f"{path}: a number has too many digits") from None
    if sum(sizes) < structure.count(b":"):
        key, first, second = _repeated_key(text)
        raise InputError(f"{path}, line {second}: the key {key!r} appears twice (first on line {first})")
    return data


def _structure(text: str) -> bytes:
    """The brackets and colons that are outside strings."""
    unescaped = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, _ALL_BUT_STRUCTURE).replace(b'""', b"")
    return b"".join(marks.split(b'"')[::2])


def _nests_too_deeply(structure: bytes) -> bool:
    return max(accumulate(map(_DEPTH_CHANGE.__getitem__, structure.replace(b":", b""))), default=0) > MAX_NESTING


def _repeated_key(text: str) -> tuple[str, int, int]:
    """The first key that appears twice in one object, and its two lines."""
    open_objects: list[dict[str, int]] = []
    for token in re.finditer(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]', text):
        if token[0] == "{":
            open_objects.append({})
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            key = json.loads(token[1])
            if (first := open_objects[-1].setdefault(key, token.start())) != token.start():
                return key, _line_at(text, first), _line_at(text, token.start())
    raise AssertionError("the parser saw a repeated key")


def _json_line(text: str, place: Place) -> int:
    """The line of the longest part of `place` that the text has."""
    start = value = _skip_separators(text, 0)
    for step in place:
        found = next((member for member in _json_members(text, value) if member[0] == step), None)
        if found is None:
            break
        _, start, value = found
    return _line_at(text, start)


def _json_members(text: str, start: int) -> Iterator[tuple[str | int, int, int]]:
    """Each member of the object or array at `start`: its key or position, where it begins and where its value does."""
    if text[start] not in "[{":
        return
    position, begin = 0, _skip_separators(text, start + 1)
    while text[begin] not in "]}":
        key, value = position, begin
        if text[start] == "{":
            key, end = _JSON.raw_decode(text, begin)
            value = _skip_separators(text, end)
        yield key, begin, value
        position, begin = position + 1, _skip_separators(text, _JSON.raw_decode(text, value)[1])


def _skip_separators(text: str, offset: int) -> int:
    separators = _JSON_SEPARATORS.match(text, offset)
    return separators.end() if separators else offset


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
