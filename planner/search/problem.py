"""The one search interface. A PDDL task implements it, and so can routes under learned potentials."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)
Label = TypeVar("Label")
Label_co = TypeVar("Label_co", covariant=True)


class Space(Protocol[State, Label_co]):
    """Constraints bind through the state: it carries the monitor's, and moves that break one are not offered."""

    @property
    def start(self) -> State: ...

    def successors(self, state: State) -> Iterable[tuple[Label_co, State, float]]:
        """Each move with the state that it leads to and its cost, which is never negative."""

    def potential(self, state: State) -> float:
        """An estimate of the cost still to pay; infinite only if the goal is out of reach."""

    def is_goal(self, state: State) -> bool: ...


@dataclass(frozen=True, slots=True)
class Path(Generic[State, Label]):
    """A way from the start to `state`, as a list linked backwards."""

    state: State
    cost: float = 0.0
    last: tuple[Path[State, Label], Label] | None = None

    def labels(self) -> list[Label]:
        labels, path = [], self
        while path.last:
            path, label = path.last
            labels.append(label)
        return labels[::-1]
