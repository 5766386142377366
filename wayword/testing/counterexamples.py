"""A case on which a property fails."""

from __future__ import annotations

import json

from wayword.logic.formulas import Formula
from wayword.logic.text import show


class Counterexample(AssertionError):
    """Its text is one line: the instruction or goal, then what went wrong."""

    def __init__(self, case: str | Formula, fault: str) -> None:
        super().__init__(case, fault)
        self.case, self.fault = case, " ".join(fault.split())
        self.shown = json.dumps(case, ensure_ascii=False) if isinstance(case, str) else f"`{show(case)}`"

    def __str__(self) -> str:
        return f"{self.shown}: {self.fault}"
