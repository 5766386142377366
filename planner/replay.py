"""The check that every plan passes: taken step by step in the whole world, by the domain as it was written."""

from __future__ import annotations

from collections.abc import Iterable

from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Parameters
from wayword.logic.formulas import TRUE, Atom, Fact, Formula, Step
from wayword.logic.truth import Binding, Trace, ground
from wayword.planner.outcomes import Solved
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World


class InvalidPlan(Exception):
    """A step cannot be taken, or the steps do not meet the goal."""


class Replay:
    """A plan so far."""

    def __init__(self, world: World, deadline: Deadline | None = None) -> None:
        self.start = world
        self.trace = Trace(world, deadline)
        self._actions: list[GroundAction] = []
        self._steps: list[Step] = []
        self._cost = 0.0

    def take(self, action: GroundAction) -> dict[Fact, bool]:
        """Returns the values that the step gives to facts."""
        world, trace, number = self.start, self.trace, len(self._steps) + 1
        schema = world.domain.actions.get(action.name)
        if schema is None or len(schema.parameters) != len(action.args):
            raise InvalidPlan(f"step {number}, {Step(action.name, action.args)}, is not an action of the domain")
        typed = list(zip(schema.parameters, action.args, strict=True))
        binding = {var.name: arg for (var, _), arg in typed}
        fits = all(arg in world.members(kind) for (_, kind), arg in typed)
        step = world.domain.step(action)
        if not fits or (cost := world.cost(action)) is None or not trace.holds(schema.precondition, binding):
            raise InvalidPlan(f"step {number}, {step}, cannot be taken")
        changes: dict[Fact, bool] = {}
        for effect in schema.effects:
            if effect.variables and not effect.adds and effect.condition == TRUE:
                for atom in effect.deletes:  # only what is true needs deleting
                    for fact in self._instances(atom, effect.variables, binding):
                        changes.setdefault(fact, False)
                continue
            for values in trace.solutions(effect.variables, effect.condition, binding):
                for atom in effect.deletes:
                    changes.setdefault(ground(atom, values), False)
                for atom in effect.adds:
                    changes[ground(atom, values)] = True
        trace.extend(step, changes)
        self._actions.append(action)
        self._steps.append(step)
        self._cost += cost
        return changes

    def _instances(self, atom: Atom, variables: Parameters, binding: Binding) -> list[Fact]:
        """Those that are true now."""
        (var, kind), *others = variables
        if not others and atom.args == (var,):  # the indexes would list all that were ever true
            members = self.start.members(kind)
            return [(atom.predicate, name) for name in self.trace.holders(atom.predicate) if name in members]
        return [ground(atom, values) for values in self.trace.solutions(variables, atom, binding)]

    def solved(self) -> Solved:
        return Solved(tuple(self._steps), self._cost, self.start.changed(self.trace.changes()), tuple(self._actions))


def replay(actions: Iterable[GroundAction], goal: Formula, world: World, deadline: Deadline | None = None) -> Solved:
    """Raises InvalidPlan unless every step is legal and the trace meets the goal."""
    run = Replay(world, deadline)
    for action in actions:
        if deadline:
            deadline.check()
        run.take(action)
    if not run.trace.holds(goal):
        raise InvalidPlan("the steps do not meet the goal")
    return run.solved()
