"""The written sentences in corpus/sentences/: groups that share a plain instruction.

A group begins with "= " and the plain instruction. Each further line begins with a code: R means just the same, X is a
request that means something else, and the rest are other speech acts about the same things (see `ACTS`).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "corpus" / "sentences"
HARD = FOLDER.with_name("hard")  # kinds of sentence that earlier models got wrong
MISSES = FOLDER.with_name("misses")  # and those that this one got wrong, before its last pass
HELD_OUT = "held-out-"
ACTS = {
    "R": "request", "X": "request", "Q": "question", "I": "information", "W": "warning", "L": "later", "T": "thanks",
    "O": "elsewhere", "S": "stop", "B": "rule", "C": "change",
}  # fmt: skip
NO_REQUEST = "QIWLTO"


@dataclass(frozen=True, slots=True)
class Group:
    plain: str
    lines: tuple[tuple[str, str], ...]  # each code, and its marked text

    def coded(self, codes: str) -> list[str]:
        return [text for code, text in self.lines if code in codes]


def training_groups() -> list[Group]:
    """The hard ones are there twice."""
    usual = [path for path in sorted(FOLDER.glob("*.txt")) if not path.name.startswith(HELD_OUT)]
    return read_groups(usual + sorted(HARD.glob("*.txt")) * 2)


def missed_groups() -> list[Group]:
    return read_groups(sorted(MISSES.glob("*.txt")))


def held_out_groups() -> tuple[list[Group], list[Group]]:
    """Those to calibrate on, and those to test on. They were written apart from the rest."""
    groups = read_groups(sorted(FOLDER.glob(f"{HELD_OUT}*.txt")))
    return groups[::2], groups[1::2]


def read_groups(paths: Iterable[Path]) -> list[Group]:
    groups: list[tuple[str, list[tuple[str, str]]]] = []
    for path in paths:
        for line in path.read_text("utf-8").splitlines():
            code, _, text = line.strip().partition(" ")
            if code == "=":
                groups.append((text, []))
            elif code in ACTS and text:
                groups[-1][1].append((code, text))
    return [Group(plain, tuple(lines)) for plain, lines in groups]
