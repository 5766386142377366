"""Reading and writing users' files."""

from __future__ import annotations

import os
import zlib
from pathlib import Path

from wayword.logic.errors import InputError

MAX_FILE_BYTES = 200_000_000

_SEAL = "Written by wayword, checksum"


def read_text(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES, *, errors: str = "strict") -> str:
    try:
        if (size := Path(path).stat().st_size) > limit:
            raise InputError(f"{path}: the file has {size:,} bytes; the limit is {limit:,}")
        with Path(path).open(encoding="utf-8-sig", errors=errors) as file:
            text = file.read() if size else file.read(limit + 1)  # a pipe has no size, and may have no end
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: the text is not UTF-8; save the file as UTF-8") from None
    if len(text) > limit:
        raise InputError(f"{path}: the file has more than {limit:,} bytes, which is the limit")
    return text


def sealed(text: str, comment: str) -> str:
    """With a last line by which `refuse_to_replace` knows it. `comment` is that line's form, such as "; {}"."""
    text = text if text.endswith("\n") else f"{text}\n"
    return f"{text}{comment.format(_seal(text.encode()))}\n"


def refuse_to_replace(path: str | os.PathLike[str], remedy: str) -> None:
    """Raises InputError if there is a file, unless it was `sealed` and has not been edited since."""
    if not Path(path).is_file() or not (size := Path(path).stat().st_size):
        return
    data = Path(path).read_bytes() if size <= MAX_FILE_BYTES else b""
    body, _, last = data.removesuffix(b"\n").rpartition(b"\n")
    if _seal(body + b"\n").encode() != last.strip(b";<!-> "):
        cause = "has been edited since wayword wrote it" if _SEAL.encode() in data else "is there already"
        raise InputError(f"{path}: the file {cause}; {remedy}")


def _seal(data: bytes) -> str:
    return f"{_SEAL} {zlib.crc32(data):08x}"


def write_text(path: str | os.PathLike[str], text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def write_bytes(path: str | os.PathLike[str], data: bytes) -> None:
    """Write the whole file or leave it as it was. A pipe or a device is written to, not replaced."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or 'unknown cause').lower()}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
