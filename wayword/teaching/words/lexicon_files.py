"""What is taught in words is kept in a lexicon file, beside whatever the user has written there."""

from __future__ import annotations

import io
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError
from wayword.worlds.files import read_text, write_text
from wayword.worlds.formats.documents import parse_document
from wayword.worlds.lexicon.file_format import FOLDER, FORMAT_VERSION, MAX_BYTES
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

Source = str | os.PathLike[str]


def continued(world: World, out: Source) -> World:
    """The world with the words that `out` already has. A bad `out` is found here, before any teaching."""
    path = Path(out)
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise InputError(f"{out}: a lexicon is saved as .yaml or .json; end the name with one of those")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"{out}: the folder {path.parent} does not exist or cannot be written to")
    if not path.exists():
        return world
    going_on = replace(world, lexicon_source=os.fspath(out), shared={})
    lexicon_of(going_on)
    if world.lexicon_source and not _includes(_data(path), _data(_file_of(world))):
        raise InputError(
            f"{out} exists, so it is read as the lexicon, and it lacks words of {world.lexicon_source}; "
            "copy them in, leave out --lexicon, or choose a new --out"
        )
    return going_on


def _file_of(world: World) -> Path:
    source = Path(world.lexicon_source or "")
    return source if source.is_file() else FOLDER / f"{source}.yaml"


def _data(path: Path) -> Any:
    return parse_document(read_text(path, MAX_BYTES), path).data


def _includes(whole: Any, part: Any) -> bool:
    """Whether every entry of one lexicon is in the other, as it is when the same command is run again."""
    for section, entries in part.items():
        if isinstance(entries, dict | list):
            others = set(map(str, whole.get(section) or ()))
            if not others.issuperset(map(str, entries)):
                return False
    return True


def with_section(world: World, out: Source, section: str, content: Any) -> World:
    """Writes the world's lexicon file, with this section replaced, to `out`, and gives the world that reads it."""
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString

    def quoted(data: Any) -> Any:
        if isinstance(data, dict):
            return {key if key.isalpha() else quoted(key): quoted(value) for key, value in data.items()}
        return [*map(quoted, data)] if isinstance(data, list) else DoubleQuotedScalarString(data)

    source = _file_of(world)
    old = read_text(source) if world.lexicon_source else f"version: {FORMAT_VERSION}"
    if Path(out).suffix.lower() == ".json":
        data = parse_document(old, source).data or {}
        text = json.dumps({"version": FORMAT_VERSION, **data, section: content}, indent=2, ensure_ascii=False) + "\n"
    else:
        yaml = YAML()  # the round-trip kind, which keeps the user's comments
        yaml.preserve_quotes, yaml.width = True, 10_000
        yaml.indent(sequence=4, offset=2)
        data = yaml.load(old) or {}
        data.setdefault("version", FORMAT_VERSION)
        data[section] = quoted(content)
        yaml.dump(data, written := io.StringIO())
        text = written.getvalue()
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise InputError(f"{out}: the lexicon would pass the limit of {MAX_BYTES:,} bytes")
    write_text(out, text)
    return replace(world, lexicon_source=os.fspath(out), shared={})
