"""What is left to discover: the chance that an action, in a state, leads to a state not yet found."""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

from wayword.teaching.exploring.dynamics import Dynamics

_Kind: TypeAlias = tuple[int, int]
_AGAIN = -1  # in place of the action, for all tries but the first
_UNLIKE = 3  # features lacking, from which on a state counts as quite unlike those in which an action has worked


class Promise:
    """A try is judged by how others of its kind have paid.

    First tries are alike if they are of one action, and their states lack equally many of the features that were there
    whenever it had an effect. So what an action needs is learned across states. Later tries are alike by their number.
    """

    def __init__(self, model: Dynamics) -> None:
        self._model = model
        self._bits: dict[tuple[int, int], int] = {}
        self._features: list[int] = []
        self._needs: dict[int, int] = {}
        self._tries: Counter[_Kind] = Counter()
        self._finds: Counter[_Kind] = Counter()
        self.best: list[float] = []  # for each state, as it was when last asked about
        for state, tried in enumerate(model.outcomes):
            self.meet(state)
            for action in (action for action, counts in tried.items() if counts.keys() != {state}):
                self._worked(state, action)

    def meet(self, state: int) -> None:
        if state == len(self._features):
            bits = self._bits
            self._features.append(sum(bits.setdefault(part, 1 << len(bits)) for part in self._model.cells[state]))
            self.best.append(1.0)

    def chances(self, state: int) -> list[float]:
        chances = [self._chance(self._kind(state, action)) for action in range(self._model.actions)]
        self.best[state] = max(chances)
        return chances

    def learn(self, state: int, action: int, following: int) -> None:
        """Call it before the model records the step."""
        kind = self._kind(state, action)
        self._tries[kind] += 1
        self._finds[kind] += following == len(self._features)
        self.meet(following)
        if following != state:
            self._worked(state, action)

    def _worked(self, state: int, action: int) -> None:
        self._needs[action] = self._needs.get(action, -1) & self._features[state]

    def _kind(self, state: int, action: int) -> _Kind:
        if counts := self._model.outcomes[state].get(action):
            return _AGAIN, counts.total()
        if action not in self._needs:
            return action, _UNLIKE + 1
        return action, min(_UNLIKE, (self._needs[action] & ~self._features[state]).bit_count())

    def _chance(self, kind: _Kind) -> float:
        hope = 0.05 / kind[1] ** 2 if kind[0] == _AGAIN else 1
        return (self._finds.get(kind, 0) + hope) / (self._tries.get(kind, 0) + 2)
