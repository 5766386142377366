"""Looking for a plan in one slice of a world: in this process first, and by an engine if the search gives up."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.formulas import ForAll, Formula, all_of, comparisons, named_objects
from wayword.planner.analysis.conjuncts import counts_steps
from wayword.planner.instantiate.ground_task import pruned
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.instantiate.schemas import is_puzzle
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.replay import InvalidPlan, replay, traced
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.macro_moves import TaskSpace
from wayword.planner.search.portfolio import best_steps
from wayword.planner.slice.relevance import narrowed
from wayword.planner.slice.subworld import Slice
from wayword.worlds.domain import GroundAction

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

_HOPELESS = 5000  # objects that Fast Downward would spend all the time and memory on grounding
_HASTE = 0.25  # the patience of the searches that only find what is to blame
_SOME_PATIENCE = 5
_PATIENCE = 30  # how much longer the search goes on once no proof was found


class Attempts:
    def __init__(self, deadline: Deadline, engine: str | Engine | None) -> None:
        self._deadline, self._engine = deadline, engine

    def settle(self, goal: Formula, part: Slice, tidy: list[Formula]) -> Solved | Impossible | None:
        """A plan that is as tidy as the goal allows, or proof that the whole world has none, or neither."""
        attempt = self.thorough if is_puzzle(goal, part.world) else self.quick  # for a puzzle, no proof is likely
        # The wishes about many things at once keep the task small, as they bar nesting one thing in another.
        sweeping = [wish for wish in tidy if isinstance(wish, ForAll) or not named_objects(wish)]
        is_open = False
        for kept in dict.fromkeys([tuple(tidy), tuple(sweeping)]):
            try:
                solved = attempt(goal, part, kept)
            except GaveUp:
                is_open = True
                continue
            if solved and is_open:  # a tidy plan is then likely to be only a little further off
                with suppress(GaveUp, OutOfTime):
                    return self.quick(goal, part, tidy, _SOME_PATIENCE) or self._tidier(solved, goal, part, kept, tidy)
            if solved:
                return self._tidier(solved, goal, part, kept, tidy)
            is_open = False
        if impossible := self._refute(goal, part, sweeping, is_open):
            return impossible
        solved = None
        if sweeping and not is_open:
            with suppress(GaveUp):
                solved = self.quick(goal, part)
                return solved and self._tidier(solved, goal, part, (), tidy)
            is_open, sweeping = True, []
        if is_open and self._engine is None and not self._has_conflict(all_of([goal, *sweeping]), part):
            solved = self._hand_over(all_of([goal, *sweeping]), part)
        if solved is None and sweeping and part.is_whole:
            return self.settle(goal, part, [])
        return solved and self._tidier(solved, goal, part, sweeping, tidy)

    def quick(self, goal: Formula, part: Slice, tidy: Sequence[Formula] = (), patience: float = 1) -> Solved | None:
        """None if the slice has no plan. Raises GaveUp if that is not soon settled."""
        self._deadline.check()
        wishes = all_of([goal, *tidy])
        if self._engine is None:
            return self._replayed(self._search(wishes, part, patience), goal, part)
        return self._replayed(self._run(self._engine, wishes, part), goal, part)

    def thorough(self, goal: Formula, part: Slice, tidy: Sequence[Formula] = ()) -> Solved | None:
        with suppress(GaveUp):
            return self.quick(goal, part, tidy)
        return self._hand_over(all_of([goal, *tidy]), part)

    def _tidier(
        self, solved: Solved, goal: Formula, part: Slice, met: Sequence[Formula], tidy: list[Formula]
    ) -> Solved:
        """With as many of the other wishes as are easily met too."""
        kept, rest = list(met), [wish for wish in tidy if wish not in met] if len(met) < len(tidy) else []
        pending = [rest[len(rest) // 2 :], rest[: len(rest) // 2]] if len(rest) > 1 else []
        with suppress(OutOfTime):
            while pending:
                more = pending.pop()
                tidier = solved if traced(solved.actions, part.world, self._deadline).holds(all_of(more)) else None
                with suppress(GaveUp):
                    tidier = tidier or self.quick(goal, part, kept + more)
                if tidier:
                    solved, kept = tidier, kept + more
                elif len(more) > 1:
                    pending += [more[len(more) // 2 :], more[: len(more) // 2]]
        return solved

    def _refute(self, goal: Formula, part: Slice, tidy: list[Formula], is_open: bool) -> Impossible | None:
        """If the search `is_open`, having given up on the goal, then so may it on the part that is to blame."""
        from wayword.planner.proofs.refuting import refute

        def fails(parts: Formula) -> bool:
            if part.world.holds(parts, self._deadline):
                return False
            with suppress(GaveUp):
                # A prohibition that is now left out may have kept its remedy out of the slice.
                wider = part.joined(narrowed(part, parts, self._deadline))
                return self._search(all_of([parts, *tidy]), wider, _HASTE) is None
            return is_open

        return refute(goal, part, fails, self._deadline)

    def _has_conflict(self, goal: Formula, part: Slice) -> bool:
        """Fast Downward would list every state of a slice to learn that errands undo each other."""
        from wayword.planner.proofs import projection

        return not part.is_whole and projection.has_conflict(goal, part, self._deadline)

    def _search(self, goal: Formula, part: Slice, patience: float = 1) -> list[GroundAction] | None:
        task = Grounder(goal, part, self._deadline).task()
        if not counts_steps(goal):
            task = pruned(task, self._deadline)
        if task.numbers and task.numbers.variable_tests:
            from wayword.planner.numeric.search import search

            return search(task, self._deadline, patience)
        steps = best_steps(TaskSpace(task), self._deadline, patience)
        return None if steps is None else [step.action for step in steps]

    def _hand_over(self, goal: Formula, part: Slice) -> Solved | None:
        if len(part.objects) > _HOPELESS:
            raise OutOfTime
        is_numeric = comparisons(goal) or part.world.domain.tests
        if is_numeric or part.world.profile.has_holders:  # Fast Downward takes long to ground things that nest
            with suppress(GaveUp):
                return self._replayed(self._search(goal, part, _PATIENCE), goal, part)
        if not is_numeric:
            return self._replayed(self._run("fast-downward", goal, part), goal, part)
        if not part.is_whole:
            return None
        from wayword.planner.engines.registry import numeric_engine

        if not part.world.profile.has_rooms and (engine := numeric_engine()):  # none copes with a whole house
            return self._replayed(self._run(engine, goal, part), goal, part)
        with suppress(GaveUp):
            return self._replayed(self._search(goal, part, math.inf), goal, part)
        raise OutOfTime

    def _run(self, engine: str | Engine, goal: Formula, part: Slice) -> list[GroundAction] | None:
        from wayword.planner.engines.registry import run_engine

        return run_engine(engine, goal, part.world, None if part.is_whole else part.objects, self._deadline)

    def _replayed(self, actions: list[GroundAction] | None, goal: Formula, part: Slice) -> Solved | None:
        if actions is None:
            return None
        try:
            return replay(actions, goal, part.world, self._deadline, with_limits=False)
        except InvalidPlan as error:
            if not part.is_whole:
                return None
            from wayword.planner.engines.processes import EngineError

            raise EngineError(f"the plan that the engine found does not replay: {error}") from None
