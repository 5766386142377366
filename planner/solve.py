"""From a goal and a world to a replayed plan, or to proof that there is none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, all_of, comparisons, conjuncts
from wayword.planner.analysis.conjuncts import counts_steps, smallest
from wayword.planner.analysis.places import Locator
from wayword.planner.analysis.travel import travel_of
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.proofs import Proof, mutexes, pigeonhole, projection, reachability
from wayword.planner.replay import InvalidPlan, replay
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.portfolio import search
from wayword.planner.slice.relevance import slices, whole
from wayword.planner.slice.subworld import Slice, Summary
from wayword.planner.subgoals import Tidiness, solve_by_subgoals
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

_LARGE_WORLD = 500  # objects
_HOPELESS = 5000  # objects that Fast Downward would spend all the time and memory on grounding
_BEFORE_SEARCH: tuple[Proof, ...] = (mutexes.refute, pigeonhole.refute)  # the others wait until a search has failed


def prepare(world: World) -> None:
    """Build the indexes and the map of a large world now, so that no instruction pays for them."""
    if len(world.objects) > _LARGE_WORLD:
        for predicate, parameters in world.domain.predicates.items():
            for position in range(len(parameters) if len(parameters) > 1 else 0):
                world.facts.loaded.index(predicate, position)
        for kind in world.domain.types:
            world.members(kind)
        travel_of(world)


def solve(
    goal: Formula, world: World, deadline: Deadline, engine: str | Engine | None = None, *, sliced: bool = True
) -> Solved | Impossible:
    """Raises OutOfTime, and EngineError if an engine fails or gives a plan that does not replay."""
    deadline.check()
    if world.domain.is_numeric or comparisons(goal):
        raise InputError("numbers and times cannot be planned for")
    if world.holds(goal, deadline):
        return Solved((), 0.0, world, ())
    deadline.check()
    for refute in _BEFORE_SEARCH:
        if impossible := refute(goal, whole(world), deadline):
            return impossible
    solver = _Solver(deadline, engine)
    if sliced and (solved := solve_by_subgoals(goal, world, solver.first_slices, deadline)):
        return solved
    for part in slices(goal, world, deadline) if sliced else [whole(world)]:
        if outcome := solver.settle(goal, part, world.tidiness(goal, part.objects)):
            return outcome
    demands = conjuncts(goal)
    with suppress(OutOfTime):
        demands = smallest(demands, lambda parts: solver.attempt(all_of(parts), whole(world)) is None)
    return Impossible(tuple(demands))


class _Solver:
    def __init__(self, deadline: Deadline, engine: str | Engine | None) -> None:
        self._deadline, self._engine = deadline, engine

    def first_slices(self, goal: Formula, world: World, tidiness: Tidiness) -> Solved | None:
        """A plan, unless finding one would take the whole of a large world."""
        for part in slices(goal, world, self._deadline):
            if part.is_whole and len(world.objects) > _LARGE_WORLD:
                break
            if outcome := self.settle(goal, part, tidiness(part.objects)):
                return outcome if isinstance(outcome, Solved) else None
        return None

    def settle(self, goal: Formula, part: Slice, tidy: list[Formula]) -> Solved | Impossible | None:
        """A plan that is as tidy as the goal allows, or proof that the whole world has none, or neither."""
        if solved := self.attempt(goal, part, tidy):
            return solved
        regions = part.cut_off()
        summary = part if part.is_whole else Summary(part, regions)
        if obstacle := reachability.refute(goal, summary, self._deadline):
            return obstacle
        if not tidy or not (solved := self.attempt(goal, part)):
            return self._find_beyond(goal, part, regions) or projection.refute(goal, summary, self._deadline)
        kept: list[Formula] = []
        pending = [tidy[len(tidy) // 2 :], tidy[: len(tidy) // 2]] if len(tidy) > 1 else []
        with suppress(OutOfTime):
            while pending:
                more = pending.pop()
                if tidier := self.attempt(goal, part, kept + more):
                    solved, kept = tidier, kept + more
                elif len(more) > 1:
                    pending += [more[len(more) // 2 :], more[: len(more) // 2]]
        return solved

    def _find_beyond(self, goal: Formula, part: Slice, regions: Mapping[str, int]) -> Impossible | None:
        """An obstacle that shows only when the things in regions that are cut off are told from the rest."""
        if part.is_whole or not regions:
            return None
        locator = Locator(part.world, self._deadline)
        inside = {name: region for place, region in regions.items() for name in locator.contents(place)}
        return reachability.refute(goal, Summary(part, inside), self._deadline)

    def attempt(self, goal: Formula, part: Slice, tidy: Sequence[Formula] = ()) -> Solved | None:
        self._deadline.check()
        actions = self._actions(all_of([goal, *tidy]), part)
        if actions is None:
            return None
        try:
            return replay(actions, goal, part.world, self._deadline)
        except InvalidPlan as error:
            if not part.is_whole:
                return None
            from wayword.planner.engines.processes import EngineError

            raise EngineError(f"the plan that the engine found does not replay: {error}") from None

    def _search(self, goal: Formula, part: Slice) -> list[GroundAction] | None:
        task = Grounder(goal, part, self._deadline).task()
        try:
            return search(task, self._deadline, counts_steps(goal))
        except GaveUp:
            # Fast Downward would list every state of the slice to learn that errands undo each other.
            if task.position and projection.has_conflict(goal, task, part.world, self._deadline):
                return None
            raise

    def _actions(self, goal: Formula, part: Slice) -> list[GroundAction] | None:
        if self._engine is None:
            with suppress(GaveUp):
                return self._search(goal, part)
            if len(part.objects) > _HOPELESS:
                raise OutOfTime
        from wayword.planner.engines.registry import run_engine

        objects = None if part.is_whole else part.objects
        return run_engine(self._engine or "fast-downward", goal, part.world, objects, self._deadline)
