"""Conditions as formulas, and their truth at the start."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TypeGuard

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.goals.acts.clock import level
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.events import is_event
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.ranking import Chooser
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import Formula, Var, all_of, any_of, free_variables, is_temporal, negate
from wayword.logic.instructions import (
    Again,
    Be,
    Clause,
    Description,
    Do,
    Either,
    Level,
    Pronoun,
    Property,
    Reference,
    Several,
    Tell,
    Together,
    Unsettled,
)


def is_none(reference: Reference) -> bool:
    """ "no mug", "neither the mug nor the cup"."""
    if isinstance(reference, Several):
        return reference.either and is_none(reference.parts[0])
    return isinstance(reference, Description) and reference.determiner == "no"


def is_bound(reference: Reference | None) -> TypeGuard[Description]:
    """ "at most two mugs"."""
    return isinstance(reference, Description) and is_none(reference) and reference.count > 1


def sole_exception(reference: Reference) -> Reference | None:
    """The pen, of "nothing but the pen", and Ann, of "nobody but Ann"."""
    if not isinstance(reference, Description) or not is_none(reference) or reference.noun not in (THING, "person"):
        return None
    return next((each.target for each in reference.properties if each.word == "is" and each.negated), None)


def as_any(reference: Reference) -> Reference:
    if isinstance(reference, Several):
        return replace(reference, parts=tuple(map(as_any, reference.parts)))
    return (
        replace(reference, determiner="a") if isinstance(reference, Description) and is_none(reference) else reference
    )


def _affirmed(fact: Be) -> tuple[Be, bool] | None:
    """ "you hold nothing hot" and "you do not hold anything hot" as "you hold something hot", which is denied."""
    match fact:
        case Be(Description(_, "no", (_, *_), 1) as none, (state,)):
            return Be(as_any(none), (state,)), True
        case Be(subject, (Property(_, Description(_, "a" | "no", (_, *_), 1) as target, negated) as state,)):
            if _is_one(subject) and (negated or is_none(target)):
                plain = replace(state, target=as_any(target), negated=False)
                return Be(subject, (plain,)), negated != is_none(target)
    return None


def _is_one(subject: Reference) -> bool:
    if isinstance(subject, Description):
        return subject.determiner in ("the", "name") and subject.count == 1
    return isinstance(subject, Pronoun) and subject.word != "them"


class Conditions:
    def __init__(self, scene: Scene, discourse: Discourse, jobs: ClauseJobs, chooser: Chooser) -> None:
        self._scene, self._discourse, self._jobs, self._chooser = scene, discourse, jobs, chooser

    def test(self, clause: Clause, *, asserted: bool = False) -> Formula:
        """The state in which the condition is met."""
        test = partial(self.test, asserted=asserted)
        match clause:
            case Unsettled():
                return self._chooser.best(clause, test)
            case Together(parts):
                return all_of(map(test, parts))
            case Either(parts):
                return any_of(map(test, parts))
            case Be(subject, properties) if is_bound(subject):
                return negate(self._jobs.condition(Be(as_any(subject), properties)))
            case Be() if self._discourse.is_momentary and (found := _affirmed(clause)):
                fact, is_denied = found
                return negate(self._jobs.condition(fact)) if is_denied else self._jobs.condition(fact)
            case Level():
                return level(clause, self._scene.world, self._discourse)
            case Again(body):
                return test(body)
            case Do() | Be() | Tell():
                return self._jobs.condition(clause, asserted=asserted)
        raise NotUnderstood(f'I cannot test "{say(clause)}".', "unsupported")

    def at_each_moment(self, clause: Clause) -> Formula:
        """The same, for a condition whose descriptions fit whatever is so at the time."""
        self._discourse.is_momentary = True
        try:
            return self.test(clause)
        finally:
            self._discourse.is_momentary = False

    def holds(self, condition: Clause, *, asserted: bool = False) -> bool:
        formula = self.test(condition, asserted=asserted)
        if is_temporal(formula) or is_event(formula):
            raise NotUnderstood(f'I cannot test "{say(condition)}" before starting.')
        outcomes = set(self._truths(formula, free_variables(formula), {}))
        if len(outcomes) > 1 and not self._discourse.questions:
            raise NotUnderstood("The condition is true of some of the things meant and false of others.")
        return True in outcomes

    def _truths(self, formula: Formula, variables: list[Var], values: dict[Var, str]) -> Iterator[bool]:
        if not variables:
            yield self._scene.holds(formula, values)
            return
        for name in self._discourse.scope(variables[0]):
            yield from self._truths(formula, variables[1:], {**values, variables[0]: name})
