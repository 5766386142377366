"""Reads the data files of this folder."""

from __future__ import annotations

import json
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def lines(file: str) -> list[str]:
    return (FOLDER / file).read_text("utf-8").splitlines()


def row(file: str, key: str) -> list[str] | None:
    """The other columns of the key's line, in a sorted file of tab-separated values."""
    table = lines(file)
    index = bisect_left(table, key)
    found, *columns = table[index].split("\t") if index < len(table) else ["#"]
    return columns if found == key else None


@cache
def wordings() -> dict[str, Any]:
    sections: dict[str, Any] = json.loads((FOLDER / "wordings.json").read_bytes())
    return sections


@cache
def choices(text: str) -> list[str]:
    return text.split(" | ") if text else []
