"""Solving a ground task that has variables.

First the jobs are put in order with the variables ignored. Then the cheapest way through them is found, with the
refills and waits that it needs. Only if no likely order works is every step open to search.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, chain

from wayword.logic.deadline import Deadline
from wayword.planner.instantiate.ground_numbers import bits_of
from wayword.planner.instantiate.ground_task import Conditional, Operator, Task, with_any_answer
from wayword.planner.numeric.pareto import undominated
from wayword.planner.numeric.steps import Moment, Steps
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.heuristics import Estimator
from wayword.planner.search.macro_moves import TaskSpace
from wayword.planner.search.portfolio import best_steps
from wayword.planner.search.relaxation import Relaxation, needed, needs_any_of
from wayword.planner.temporal.ltlf import YES, Bits, Node, demands, every, mentioned
from wayword.worlds.domain import WAIT, GroundAction

_EXPANSIONS_A_JOB = 3000
_OPEN_EXPANSIONS = 400
_GREED = 5


def search(task: Task, deadline: Deadline, patience: float) -> list[GroundAction] | None:
    """None only if the task has no plan. Raises GaveUp sooner or later, by its `patience`."""
    steps = Steps(task)
    if not steps.start.watcher:
        return None
    plan = None
    with suppress(GaveUp):
        orders = _Orders(task, steps, deadline, patience)
        first = orders.following([])
        if first is None and orders.is_relaxation:
            return None
        plan = orders.best_plan(first) if first is not None else None
    if plan is None:
        path = undominated(_Open(steps, deadline), deadline, _OPEN_EXPANSIONS * patience, cheapest=False)
        if path is None:
            if steps.meters.phases.rewards_waiting:
                raise GaveUp  # only some lengths of wait were tried
            return None
        plan = _scheduled(path.labels(), steps, deadline) or path.labels()
    return [step.action for step in plan]


class _Orders:
    """Plans for the task with every test of a variable answered as is wanted."""

    def __init__(self, task: Task, steps: Steps, deadline: Deadline, patience: float) -> None:
        assert task.numbers
        self._patience = patience
        self._steps, self._deadline, self._demands = steps, deadline, demands(task.goal)
        self._kept = kept = ~task.numbers.variable_tests
        effects = [*(e for step in task.operators for e in step.conditional), *chain.from_iterable(task.strata)]
        self.is_relaxation = not any((effect.true | effect.false) & ~kept for effect in effects)

        def freed(found: list[Conditional]) -> list[Conditional]:
            return [effect._replace(true=effect.true & kept, false=effect.false & kept) for effect in found]

        operators = [
            replace(step, true=step.true & kept, false=step.false & kept, conditional=freed(step.conditional))
            for step in task.operators
            if step not in steps.refills or step.events
        ]
        self._task = replace(task, operators=operators, strata=list(map(freed, task.strata)))

    def best_plan(self, first: list[Operator]) -> list[Operator] | None:
        """If the first order misses a time, jobs with a time go first. If it waits, the others do, where they can."""
        plan = _scheduled(first, self._steps, self._deadline)
        phases = self._steps.meters.phases
        jobs = [demand for demand in self._demands if needed(demand) != YES]
        times = {job: phases.earliest(bits_of([job])) for job in jobs}
        timed = [[job] for job in sorted(jobs, key=times.__getitem__) if times[job] < math.inf]
        untimed = [[job for job in jobs if times[job] == math.inf]]
        if len(jobs) < 2 or not timed or (plan and not (untimed[0] and any(map(_is_idle, plan)))):
            return plan
        may_be_early = untimed[0] and phases.rewards_waiting
        for groups in [untimed + timed] * bool(may_be_early) + [timed] * (plan is None):
            with suppress(GaveUp):
                order = self.following(groups)
                if order is not None and (other := _scheduled(order, self._steps, self._deadline)):
                    return other
        return plan

    def following(self, groups: Sequence[Sequence[Node]]) -> list[Operator] | None:
        """A plan that does each group of jobs before it turns to the next, and then all that is left."""
        rules = [demand for demand in self._demands if groups and needed(demand) == YES]
        plan: list[Operator] = []
        for parts in [*(rules + jobs for jobs in accumulate(map(list, groups))), self._demands]:
            goal = with_any_answer(every(parts), ~self._kept)
            more = best_steps(TaskSpace(replace(self._task, goal=goal), after=plan), self._deadline, self._patience)
            if more is None:
                return None
            plan += more
        return plan


def _is_idle(step: Operator) -> bool:
    return step.action.name == WAIT.name and not step.events


def _scheduled(plan: Sequence[Operator], steps: Steps, deadline: Deadline) -> list[Operator] | None:
    """The plan's jobs in the same order, with the moves, refills and waits that the numbers call for."""
    space = _InOrder(plan, steps)
    with suppress(GaveUp):
        path = undominated(space, deadline, _EXPANSIONS_A_JOB * (len(space.jobs) + 1), cheapest=True)
        return None if path is None else path.labels()
    return None


class _InOrder:
    """A state is how many jobs are done, and a moment."""

    def __init__(self, plan: Sequence[Operator], steps: Steps) -> None:
        self._steps = steps
        ways: dict[GroundAction, list[Operator]] = {}
        for step in steps.space.actions:
            ways.setdefault(step.action, []).append(step)
        places = [
            place
            for place, step in enumerate(plan)
            if step.action in ways and (step.events or step not in steps.refills)
        ]
        self.jobs = [ways[plan[place].action] for place in places]
        costs = [0.0, *accumulate(step.cost for step in plan)]
        self._left = [costs[-1] - costs[place] for place in places] + [0.0]  # from each job on, as it was planned
        self.start = 0, steps.start

    def successors(self, state: tuple[int, Moment]) -> Iterator[tuple[Operator, tuple[int, Moment], float]]:
        done, moment = state
        for step, following in self._steps.taking(self.jobs[done], moment) if done < len(self.jobs) else ():
            yield step, (done + 1, following), step.cost
        for step, following in self._steps.on_the_way(moment):
            yield step, (done, following), step.cost

    def potential(self, state: tuple[int, Moment]) -> float:
        return self._left[state[0]]

    def is_goal(self, state: tuple[int, Moment]) -> bool:
        return self._steps.is_goal(state[1])

    def standing(self, state: tuple[int, Moment]) -> tuple[Hashable, tuple[float, ...]]:
        key, measures = self._steps.standing(state[1])
        return (state[0], key), measures


class _Open:
    """Every step, guided by the relaxed plan of the facts."""

    def __init__(self, steps: Steps, deadline: Deadline) -> None:
        self._steps, self.start, self.is_goal, self.standing = steps, steps.start, steps.is_goal, steps.standing
        self._space = steps.space
        self._estimator = Estimator(Relaxation(steps.space, deadline))
        self._jobs = [step for step in steps.space.actions if step not in steps.refills]
        self._final = mentioned(steps.space.final)
        self._estimates: dict[tuple[int, int], float] = {}
        self._is_late = cache(self._is_too_late)

    def successors(self, moment: Moment) -> Iterator[tuple[Operator, Moment, float]]:
        for step, following in chain(self._steps.taking(self._jobs, moment), self._steps.on_the_way(moment)):
            yield step, following, step.cost

    def potential(self, moment: Moment) -> float:
        meters, task = self._steps.meters, self._space.task
        if meters.phases.bits and self._is_late(moment.watcher, meters.phases.lost(moment.values[0])):
            return 0 if self.is_goal(moment) else math.inf
        # An estimate takes long, so one serves for a whole trip.
        key = moment.bits & ~(self._space.position | task.tests), moment.watcher
        if key not in self._estimates:
            estimate = self._estimator(moment[:2])
            if estimate is None:
                return math.inf
            self._estimates[key] = estimate.cost + estimate.steps
        return _GREED * (self._estimates[key] + meters.gap(self._final, moment.values, moment.bits))

    def _is_too_late(self, watcher: int, lost: Bits) -> bool:
        return needs_any_of(every([self._space.monitor.pending[watcher], self._space.final]), lost)
