"""Beam search along helpful steps: a good plan fast, with no promise that it finds one."""

from __future__ import annotations

import math

from wayword.logic.deadline import Deadline
from wayword.planner.relaxation import Estimate, Relaxation
from wayword.planner.search import Path
from wayword.planner.space import Leg, State

_PATIENCE = 8  # levels with no estimate better than all before, after which the beam is lost


def beam_search(
    relaxation: Relaxation, first: Estimate, width: int, deadline: Deadline, below: float = math.inf
) -> Path[State, Leg] | None:
    space = relaxation.space
    # Relaxed travel is far too cheap, so that staying put would look best. Each step still to take is charged for it.
    surcharge = first.cost / max(first.steps, 1)

    def rank(cost: float, estimate: Estimate) -> float:
        return cost + estimate.cost + surcharge * estimate.steps

    beam: list[tuple[Path[State, Leg], Estimate]] = [(Path(space.start), first)]
    costs = {space.start: 0.0}
    found, fewest, stalled = None, first.steps, 0
    while beam and stalled < _PATIENCE + first.steps // 4:
        candidates: dict[State, tuple[Path[State, Leg], Estimate]] = {}
        for path, estimate in beam:
            successors = list(space.successors(path.state, estimate.helpful))
            if not any(state not in costs for _, state, _ in successors) and not found:
                successors = list(space.successors(path.state))
            for leg, state, cost in successors:
                total = path.cost + cost
                if total < below and total < (
                    candidates[state][0].cost if state in candidates else costs.get(state, math.inf)
                ):
                    candidates[state] = Path(state, total, (path, leg)), estimate
                    if space.is_goal(state):
                        found, below = candidates.pop(state)[0], total
        judged, advanced = [], 0
        for path, before in sorted(candidates.values(), key=lambda entry: rank(entry[0].cost, entry[1])):
            deadline.check()
            if path.cost < below and (now := relaxation.estimate(path.state)):
                if found is None or path.cost + now.cost < below:
                    judged.append((path, now))
                if (advanced := advanced + (now.steps < before.steps)) >= width:
                    break
        beam = sorted(judged, key=lambda entry: rank(entry[0].cost, entry[1]))[:width]
        costs.update({path.state: path.cost for path, _ in beam})
        steps = min((estimate.steps for _, estimate in beam), default=fewest)
        fewest, stalled = (steps, 0) if steps < fewest else (fewest, stalled + 1)
    return found
