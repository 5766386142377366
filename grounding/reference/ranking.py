"""Chooses among the readings of the same words, and the order in which clauses are read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.schedule import Part
from wayword.grounding.outcomes import NoAntecedent, Unclear, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import free_variables
from wayword.logic.instructions import Be, Clause, Do, Either, InOrder, Together, Unsettled, rewrite

T = TypeVar("T")
_ALREADY_SO = 1  # counts against reading "I want the book on the sofa" as a state that holds


class Chooser:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._scene, self._discourse = scene, discourse
        self._chosen: dict[Unsettled, Clause] = {}

    def best(self, clause: Unsettled, lower: Callable[[Clause], T]) -> T:
        """The least doubtful reading that fits the world; of equals, the first."""
        discourse, start = self._discourse, self._discourse.copy()
        best: tuple[Discourse, Clause, T] | None = None
        failures: list[Exception] = []
        for reading in clause.readings:
            discourse.become(start)
            try:
                lowered = lower(reading)
            except (Unmatched, NotUnderstood) as failure:
                failures.append(failure)
                continue
            if isinstance(reading, Be) and isinstance(lowered, Part) and isinstance(clause.readings[-1], Do):
                holds = all(not free_variables(j.effect) and self._scene.holds(j.effect) for j in lowered.jobs)
                discourse.doubt += _ALREADY_SO * holds
            if best is None or discourse.doubt < best[0].doubt:
                best = discourse.copy(), reading, lowered
            if discourse.doubt == start.doubt:
                break
        if best is None:
            raise next((failure for failure in failures if isinstance(failure, Unmatched | Unclear)), failures[0])
        discourse.become(best[0])
        self._chosen[clause] = best[1]
        return best[2]

    def as_said(self, clauses: Sequence[Clause], backwards: bool, lower: Callable[[int, Clause], T]) -> list[T]:
        """Lowers in the order of the words or, if a pronoun comes before its noun, in the other."""
        start = self._discourse.copy()
        indexes = list(range(len(clauses)))[:: -1 if backwards else 1]
        try:
            lowered = {index: lower(index, clauses[index]) for index in indexes}
        except NoAntecedent:
            if len(clauses) != 2:
                raise
            self._discourse.become(start)
            lowered = {index: lower(index, clauses[index]) for index in indexes[::-1]}
        return [lowered[index] for index in range(len(clauses))]

    def settled(self, clause: Clause) -> Clause:
        """The clause with the reading that was chosen, wherever there were several."""
        if not self._chosen:
            return clause
        if isinstance(clause, Unsettled):
            return self.settled(self._chosen.get(clause, clause.readings[0]))
        if isinstance(clause, Together | InOrder | Either):
            return replace(clause, parts=tuple(map(self.settled, clause.parts)))
        return rewrite(clause, lambda n: self._chosen.get(n, n.readings[0]) if isinstance(n, Unsettled) else n)
