"""Reading and writing users' files."""

from __future__ import annotations

import os
import uuid
from pathlib import Path

from wayword.logic.errors import InputError

MAX_FILE_BYTES = 200_000_000


def read_text(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> str:
    try:
        if (size := Path(path).stat().st_size) > limit:
            raise InputError(f"{path}: the file has {size:,} bytes; the limit is {limit:,}")
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: the text is not UTF-8; save the file as UTF-8") from None


def write_text(path: str | os.PathLike[str], text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def write_bytes(path: str | os.PathLike[str], data: bytes) -> None:
    """Write the whole file or leave it as it was."""
    target = Path(path).resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        draft.write_bytes(data)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or 'unknown cause').lower()}") from None
    finally:
        if draft.exists():
            draft.unlink()
