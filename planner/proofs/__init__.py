"""Proofs that a goal has no plan. Each module has one `Proof`, named `refute`."""

from collections.abc import Callable
from typing import TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Formula
from wayword.planner.outcomes import Impossible
from wayword.planner.slice.subworld import Slice

# Sound if the slice is the whole world or a summary of it. None means that no proof was found, not that a plan exists.
Proof: TypeAlias = Callable[[Formula, Slice, Deadline], Impossible | None]
