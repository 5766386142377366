"""The check that every plan passes: taken step by step in the whole world, by the domain as it was written."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from wayword.logic.arithmetic import key_of
from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Parameters
from wayword.logic.formulas import TRUE, Atom, Fact, Formula, Step
from wayword.logic.readings import CLOCK_KEY
from wayword.logic.text import show
from wayword.logic.truth import Binding, Trace, ground
from wayword.planner.outcomes import Solved
from wayword.worlds.domain import Action, GroundAction, Update
from wayword.worlds.world import World


class InvalidPlan(Exception):
    """A step cannot be taken, or the steps do not meet the goal."""


class Replay:
    """A plan so far."""

    def __init__(self, world: World, deadline: Deadline | None = None, *, with_limits: bool = True) -> None:
        """Without the domain's limits, the caller answers for them."""
        self.start = world
        self._limits = world.domain.limits if with_limits else ()
        self._clock = world.clock
        self._starts: list[float] = []
        self.trace = Trace(world, deadline)
        self._actions: list[GroundAction] = []
        self._steps: list[Step] = []
        self._cost = 0.0

    def take(self, action: GroundAction) -> dict[Fact, bool]:
        """Returns the values that the step gives to facts."""
        world, trace, number = self.start, self.trace, len(self._steps) + 1
        schema = world.domain.actions.get(action.name)
        if schema is None or len(schema.parameters) + schema.takes_text != len(action.args):
            raise InvalidPlan(f"step {number}, {Step(action.name, action.args)}, is not an action of the domain")
        typed = list(zip(schema.parameters, action.args, strict=False))
        binding = {var.name: arg for (var, _), arg in typed}
        fits = all(arg in world.members(kind) for (_, kind), arg in typed)
        step = world.domain.step(action)
        if not fits or (cost := world.cost(action)) is None or not trace.holds(schema.precondition, binding):
            raise InvalidPlan(f"step {number}, {step}, cannot be taken")
        changes: dict[Fact, bool] = {}
        updates: list[tuple[Update, Binding]] = []
        for effect in schema.effects:
            if effect.variables and not (effect.adds or effect.updates) and effect.condition == TRUE:
                for atom in effect.deletes:  # only what is true needs deleting
                    for fact in self._instances(atom, effect.variables, binding):
                        changes.setdefault(fact, False)
                continue
            for values in trace.solutions(effect.variables, effect.condition, binding):
                for atom in effect.deletes:
                    changes.setdefault(ground(atom, values), False)
                for atom in effect.adds:
                    changes[ground(atom, values)] = True
                updates += [(update, values) for update in effect.updates]
        numbers, seconds = self._updated(updates), self._duration(schema, action, binding)
        if numbers is None or seconds is None or not 0 <= seconds < math.inf:
            raise InvalidPlan(f"step {number}, {step}, needs a number that it is not given")
        trace.extend(step, changes, numbers | {CLOCK_KEY: self._clock + seconds})
        for limit in self._limits:
            if not trace.holds(limit):
                raise InvalidPlan(f"step {number}, {step}, breaks the limit {show(limit)}")
        self._starts.append(self._clock)
        self._clock += seconds
        self._actions.append(action)
        self._steps.append(step)
        self._cost += cost
        return changes

    def _updated(self, updates: list[tuple[Update, Binding]]) -> dict[Fact, float] | None:
        """The new values, or None if one is wanting. Changes to one quantity add up."""
        numbers: dict[Fact, float] = {}
        for update, binding in updates:
            key, amount = key_of(update.target, binding), self.trace.value(update.value, binding)
            before = 0.0 if update.kind == "assign" else numbers.get(key, self.trace.value(update.target, binding))
            if amount is None or before is None:
                return None
            numbers[key] = before - amount if update.kind == "decrease" else before + amount
        return numbers

    def _duration(self, schema: Action, action: GroundAction, binding: Binding) -> float | None:
        if schema.duration is not None:
            return self.trace.value(schema.duration, binding)
        try:
            return float(action.args[-1])
        except ValueError:
            return None

    def _instances(self, atom: Atom, variables: Parameters, binding: Binding) -> list[Fact]:
        """Those that are true now."""
        (var, kind), *others = variables
        if not others and atom.args == (var,):  # the indexes would list all that were ever true
            members = self.start.members(kind)
            return [(atom.predicate, name) for name in self.trace.holders(atom.predicate) if name in members]
        return [ground(atom, values) for values in self.trace.solutions(variables, atom, binding)]

    def solved(self) -> Solved:
        numbers = {**self.start.numbers, **self.trace.readings.latest()}
        numbers.pop(CLOCK_KEY, None)
        world = replace(self.start.updated(self.trace.changes()), numbers=numbers, clock=self._clock)
        return Solved(tuple(self._steps), self._cost, world, tuple(self._actions), tuple(self._starts))


def replay(
    actions: Iterable[GroundAction],
    goal: Formula,
    world: World,
    deadline: Deadline | None = None,
    *,
    with_limits: bool = True,
) -> Solved:
    """Raises InvalidPlan unless every step is legal and the trace meets the goal."""
    run = _taken(actions, Replay(world, deadline, with_limits=with_limits), deadline)
    if not run.trace.holds(goal):
        raise InvalidPlan("the steps do not meet the goal")
    return run.solved()


def traced(actions: Iterable[GroundAction], world: World, deadline: Deadline) -> Trace:
    """Of steps that may break the domain's limits."""
    return _taken(actions, Replay(world, deadline, with_limits=False), deadline).trace


def _taken(actions: Iterable[GroundAction], run: Replay, deadline: Deadline | None) -> Replay:
    for action in deadline.watching(actions) if deadline else actions:
        run.take(action)
    return run
