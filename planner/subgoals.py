"""Goals with very many parts, met a few neighbouring parts at a time, so that the work grows linearly."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import (
    Always,
    Atom,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Until,
    all_of,
    comparisons,
    conjuncts,
    is_temporal,
    named_objects,
    negate,
    substitute,
    walk,
)
from wayword.logic.truth import Trace
from wayword.planner.analysis.conjuncts import split
from wayword.planner.analysis.places import Locator
from wayword.planner.analysis.travel import travel_of
from wayword.planner.instantiate.schemas import is_puzzle
from wayword.planner.outcomes import Solved
from wayword.planner.replay import Replay
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World

Tidiness: TypeAlias = Callable[[Collection[str]], list[Formula]]
_Solver: TypeAlias = Callable[[Formula, World, Tidiness], Solved | None]

_MANY = 12
_AT_A_TIME = 4


def solve_by_subgoals(goal: Formula, world: World, solve: _Solver, deadline: Deadline) -> Solved | None:
    """None if the goal has few parts, or they cannot be met one after another."""
    if is_puzzle(goal, world):
        return None
    locator, start = Locator(world, deadline), Trace(world, deadline)
    demands = [part for demand in deadline.watching(split(goal)) for part in _spelt_out(demand, start, locator)]
    unmet = (demand for demand in deadline.watching(demands) if not is_temporal(demand) and not start.holds(demand))
    bulk = {demand: names for demand in unmet if (names := named_objects(demand))}
    # Placing n things in n places makes a task of size n squared. Other parts come cheap, and gain from being together.
    scale = 1 if any(len(names) > 1 for names in bulk.values()) else 4
    if len(bulk) <= _MANY * scale:
        return None
    run, put_off = Replay(world, deadline, with_limits=False), dict[Formula, None]()
    kept = [demand for demand in demands if isinstance(demand, Always)]

    waits = [demand for demand in demands if isinstance(demand, Until)]
    holding = {wait: parts for wait in waits if (parts := [part for part in _parts_of(wait.hold) if part in bulk])}
    turns = _turns(holding, bulk, start)

    def advance(parts: list[Formula]) -> bool:
        def tidiness(objects: Collection[str]) -> list[Formula]:
            tidy = world.tidiness(goal, objects)
            put_off.update(dict.fromkeys(wish for wish in tidy if not is_temporal(wish)))
            return [wish for wish in tidy if turns or is_temporal(wish)]  # jobs in turn may never pass here again

        solved = solve(all_of(kept + parts), run.solved().world, tidiness)
        for action in solved.actions if solved else ():
            deadline.check()
            run.take(action)
        return solved is not None

    def pending(waits: Iterable[Until]) -> list[Until]:
        return [wait for wait in waits if not run.trace.holds(Eventually(wait.release))]

    if holding and not turns and not advance([*(Eventually(wait.release) for wait in holding), *waits]):
        return None
    timed: list[Formula] = [
        demand for demand in demands if not isinstance(demand, Always) and is_temporal(demand) and comparisons(demand)
    ]
    if timed and not advance(timed):  # a time would have passed by the end
        return None
    kept += [Always(wait.hold) for wait in pending(waits) if wait not in holding]
    ordered = sorted(_by_nearness(bulk, locator), key=lambda part: turns.get(part, 0))
    may_strand = bool(world.domain.tests or any(map(comparisons, kept)))
    earlier: Sequence[GroundAction] = ()  # the steps before those for the last parts
    last_parts: list[Formula] = []
    for at in range(0, len(ordered), size := _AT_A_TIME * scale):
        parts = ordered[at : at + size]
        order = pending(wait for wait, held in holding.items() if any(part in held for part in parts))
        done = run.solved().actions if may_strand else ()
        if advance([*parts, *order]):
            earlier, last_parts = done, [*parts, *order]
            continue
        if not (may_strand and last_parts):
            return None
        run = Replay(world, deadline, with_limits=False)  # the last parts left too little to go on with
        for action in deadline.watching(earlier):
            run.take(action)
        last_parts += [*parts, *order]
        if not advance(last_parts):
            return None
    kept = [demand for demand in demands if isinstance(demand, Always)]
    rest = [d for d in demands if not (run.trace.holds(d) and (d in bulk or is_temporal(d)))]
    if not (advance(rest + list(put_off)) or advance(rest)):
        return None
    return run.solved() if run.trace.holds(goal) else None


def solve_by_waypoints(
    goal: Formula, world: World, waypoints: Sequence[str], solve: _Solver, deadline: Deadline
) -> Solved | None:
    """Go to each place in turn, and meet the goal from the last. Among n locks and their keys, one task has size n²."""
    travel, run = travel_of(world), Replay(world, deadline, with_limits=False)
    (here,) = world.facts.of(travel.place_predicate or "")
    rules = [demand for demand in conjuncts(goal) if isinstance(demand, Always)]
    column = travel.place_column
    stages = [all_of([Atom(here[0], (*here[1:column], place, *here[column + 1 :])), *rules]) for place in waypoints]
    for stage in [*stages, goal]:
        now = run.solved().world
        solved = solve(stage, now, partial(now.tidiness, stage))
        if solved is None:
            return None
        for action in deadline.watching(solved.actions):
            run.take(action)
    return run.solved() if run.trace.holds(goal) else None


def _spelt_out(demand: Formula, start: Trace, locator: Locator) -> Iterator[Formula]:
    """A demand on many objects, as one demand for each: those that fall short, or the nearest that would do."""
    if isinstance(demand, ForAll) and not is_temporal(demand):
        short = start.solutions(((demand.var, demand.scope),), negate(demand.body), {})
        names = [binding[demand.var.name] for binding in short]
    elif isinstance(demand, Exists) and demand.count > _MANY // 2 and not isinstance(demand.scope, str):
        done = [name for name in demand.scope if start.holds(demand.body, {demand.var.name: name})]
        names = list(dict.fromkeys(done + locator.nearest(demand.scope, demand.count)))[: demand.count]
    else:
        names = []
    if len(names) <= _MANY // 2:
        yield demand
    else:
        assert isinstance(demand, ForAll | Exists)
        yield from (part for name in names for part in split(substitute(demand.body, {demand.var: name})))


def _parts_of(formula: Formula) -> list[Formula]:
    return [inner for part in walk(formula) for inner in split(part)]


def _turns(holding: Mapping[Until, list[Formula]], bulk: Collection[Formula], start: Trace) -> dict[Formula, int]:
    """A rank for each part that waits or is waited for. Empty unless the parts wait only for one another."""
    graph: TopologicalSorter[Formula] = TopologicalSorter()
    for wait, held in holding.items():
        awaited = [part for part in split(wait.release) if not start.holds(part)]
        if not all(part in bulk for part in awaited):
            return {}
        graph.add(wait, *awaited)
        for part in held:
            graph.add(part, wait)
    try:
        graph.prepare()
    except CycleError:
        return {}
    turns: dict[Formula, int] = {}
    while ready := graph.get_ready():
        turns |= dict.fromkeys(ready, len(turns))
        graph.done(*ready)
    return turns


def _by_nearness(bulk: dict[Formula, list[str]], locator: Locator) -> list[Formula]:
    """Parts about one object together, and objects in one place together, the nearest places first."""
    subjects = dict.fromkeys(names[0] for names in bulk.values())
    order = {name: n for n, name in enumerate(locator.nearest(subjects, len(subjects)))}
    return sorted(bulk, key=lambda part: order.get(bulk[part][0], len(order)))
