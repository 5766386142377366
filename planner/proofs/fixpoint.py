"""What can be reached in a ground task under its prohibitions, if nothing is ever undone."""

from __future__ import annotations

from wayword.logic.deadline import Deadline
from wayword.planner.instantiate.ground_task import Conditional, Task
from wayword.planner.search.relaxation import guards_of, surely_breaks
from wayword.planner.temporal.ltlf import Bits, Node, may_hold


def reachable(task: Task, bits: int, pending: Node, deadline: Deadline) -> Bits:
    """The bits that can be set and those that can be clear, from a state with that much of the goal left."""
    true, false = bits | task.tests, ~bits | task.summary_facts | task.events | task.tests
    axioms: dict[int, list[Conditional]] = {}
    for axiom in (axiom for stratum in task.strata for axiom in stratum):
        axioms.setdefault(axiom.add, []).append(axiom)
        if axiom.true & task.derived:  # it may rest on itself, and then is false with no condition being so first
            false |= axiom.add
    guards = guards_of(pending, task)
    operators, effects = task.operators, [axiom for group in axioms.values() for axiom in group]
    before = None
    while before != (before := (true, false)):
        deadline.check()
        guards = [guard for guard in guards if not may_hold(guard.release, true, false)]
        later = []
        for step in operators:
            if step.true & ~true or step.false & ~false or any(surely_breaks(step, guard) for guard in guards):
                later.append(step)
            else:
                true, false = true | step.add | step.events, false | step.delete
                effects += step.conditional
        waiting = []
        for effect in dict.fromkeys(effects):
            if effect.true & ~true or effect.false & ~false:
                waiting.append(effect)
            else:
                true, false = true | effect.add, false | effect.delete
        operators, effects = later, waiting
        for head, group in axioms.items():
            if all(axiom.true & false or axiom.false & true for axiom in group):
                false |= head
    return Bits(true, false)
