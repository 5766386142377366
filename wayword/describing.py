"""A goal, a plan or a route in, the shortest instruction that leaves no doubt out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Self

from wayword.demonstrations import demonstration
from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import phrase, say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.describe.speaker import Speaker, Utterance
from wayword.grounding.exact import ExactReader
from wayword.grounding.goals.from_demonstration import Demonstration, inferred_goal, route_goal
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Grounded, Unmatched
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import Formula, Step
from wayword.logic.instructions import Clause, Description, Do, Role
from wayword.planning import DEFAULT_TIMEOUT, checked_timeout, checked_world, plan_goal
from wayword.results import Result
from wayword.worlds.pddl.goal import checked_goal, read_goal
from wayword.worlds.world import World

Described = str | Formula | Result | Demonstration | Sequence[Step] | Sequence[str]


class Instruction(str):
    """English text. If `exact`, planning it gives the same goal back, with no question."""

    exact: bool

    def __new__(cls, text: str, exact: bool = True) -> Self:
        made = super().__new__(cls, text)
        made.exact = exact
        return made


def describe(
    what: Described, world: World | None = None, *, steps: bool = False, timeout: float | None = DEFAULT_TIMEOUT
) -> Instruction:
    """Say a goal (a formula or its text), a result, a demonstration, a plan (its steps) or a route (its places).

    With `steps`, there is one line for each step of the plan; for a goal, one is planned first.
    """
    own = what.start if isinstance(what, Result) else what.states[0] if isinstance(what, Demonstration) else None
    world, deadline = checked_world(world or own), Deadline(checked_timeout(timeout))
    try:
        if steps:
            return Instruction(
                "\n".join(step_by_step(_plan_of(what, world, deadline), world, deadline)) or "Do nothing."
            )
        said = utterance(_goal_of(what, world, deadline), world, deadline, getattr(what, "instruction", None))
    except OutOfTime:
        raise InputError(f"no description was found within {timeout:g} seconds") from None
    return Instruction(said.text, said.exact)


def utterance(goal: Formula, world: World, deadline: Deadline, source: Clause | None = None) -> Utterance:
    """If no wording is exact, that of the instruction from which the goal came may be."""

    def listen(text: str) -> Formula | None:
        reading = ExactReader(text, world, partial(ground, world=world, deadline=deadline)).read()
        heard = reading.outcome
        is_clear = isinstance(heard, Grounded) and not (reading.doubts or heard.questions or heard.guesses)
        return heard.goal if isinstance(heard, Grounded) and is_clear else None

    said = Speaker(world, listen, deadline).utterance(goal)
    if source and not said.exact and listen(text := sentence(say(source))) == goal:
        return Utterance(text, source, exact=True, complete=True)
    return said


def step_by_step(steps: Sequence[Step], world: World, deadline: Deadline | None = None) -> list[str]:
    """Things are described as they are at the start. The one handled in the step before is "it"."""
    referrer, lines, last = Referrer(Scene(world), deadline), [], None
    for step in deadline.watching(steps) if deadline else steps:
        handled = step.args[0] if step.args and step.action != "go" and world.entities else None

        def name(each: str, it: str | None = handled if handled == last else None) -> str:
            return "it" if each == it else phrase(referrer.one(each))

        lines.append(sentence(Wording(world, name).step(step)))
        last = handled
    return lines


def _goal_of(what: Described, world: World, deadline: Deadline) -> Formula:
    if isinstance(what, str):
        return read_goal(what, world)
    if isinstance(what, Formula):
        return checked_goal(what, world)
    if isinstance(what, Result):
        if what.formula is None or (what.status == "impossible" and not what.reading):
            raise InputError(f"the result has no goal to describe: {what.message}")
        return what.formula
    if isinstance(what, Demonstration):
        return inferred_goal(what, deadline)
    if not isinstance(what, Sequence):
        raise TypeError(f"only a goal, a result, a plan or a route can be described, not a {type(what).__name__}")
    if all(isinstance(each, str) for each in what):
        return route_goal([_visit(str(place), world) for place in what], world, deadline)
    return inferred_goal(demonstration(what, world, deadline), deadline)


def _visit(place: str, world: World) -> Formula:
    if place not in world.objects:
        raise InputError(f"the route: the world has no place called {place!r}{suggestion(place, world.objects)}")
    try:
        return ground(Do("go", (Role("to", Description(place, "name")),)), world).goal
    except (NotUnderstood, Unmatched) as failure:
        raise InputError(f"the route: {failure}") from None


def _plan_of(what: Described, world: World, deadline: Deadline) -> Sequence[Step]:
    if isinstance(what, Sequence) and what and all(isinstance(each, Step) for each in what):
        demonstration(what, world, deadline)
        return [each for each in what if isinstance(each, Step)]
    result = (
        what if isinstance(what, Result) else plan_goal(_goal_of(what, world, deadline), world, timeout=deadline.left())
    )
    if result.status != "plan":
        raise InputError(f"there are no steps to describe: {result.message}")
    return result.steps
