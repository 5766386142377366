"""Proof that a goal ends with more things in some state than a limit allows: three on a sofa that takes two."""

from __future__ import annotations

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Always, Atom, Exists, Formula, Not, conjuncts, negate, substitute
from wayword.planner.outcomes import Impossible
from wayword.planner.slice.subworld import Slice


def refute(goal: Formula, part: Slice, deadline: Deadline) -> Impossible | None:
    demands = conjuncts(goal)
    facts = [demand for demand in demands if isinstance(demand, Atom)]
    for demand in demands:
        match demand:
            case Always(Not(Exists(var, tuple(scope), Atom() as state, count))) if 1 < count <= len(facts):
                causes = {
                    name: fact
                    for fact in deadline.watching(facts)
                    for name in {*fact.args}.intersection(scope)
                    if part.world.clash([fact, negate(substitute(state, {var: name}))])
                }
                if len(causes) >= count:
                    return Impossible((*dict.fromkeys(causes.values()), demand))
    return None
