"""Descriptions as formulas, for rules and prohibitions, in which they hold of each moment."""

from __future__ import annotations

from dataclasses import dataclass

from wayword.logic.formulas import Formula


@dataclass(frozen=True, slots=True)
class Lifted:
    scope: tuple[str, ...]  # all that fit the noun and the properties that no step changes
    condition: Formula  # about X: the properties that a step can change
