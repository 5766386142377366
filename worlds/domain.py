"""A planning domain: types, predicates, quantities and actions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from wayword.logic.definitions import Definition, Parameters, Total, inline
from wayword.logic.formulas import And, Atom, Compare, Expression, Formula, Quantity, Step, comparisons

ROOT = "object"


@dataclass(frozen=True, slots=True)
class Update:
    """A numeric effect. The value is worked out before the step, and a step cannot be taken if there is none."""

    kind: Literal["assign", "increase", "decrease"]
    target: Quantity
    value: Expression


@dataclass(frozen=True, slots=True)
class Effect:
    """For all values of the variables that meet the condition before the step. An add wins over a delete."""

    variables: Parameters
    condition: Formula
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]
    updates: tuple[Update, ...] = ()


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    parameters: Parameters
    precondition: Formula
    effects: tuple[Effect, ...]
    cost: tuple[float | Atom, ...]  # a sum of numbers and of values of static functions
    duration: Expression | None = 1.0  # in seconds, worked out before the step; None if the step's text gives them
    takes_text: bool = False  # the step has one more argument, last: any text that the goal names, as for `say`


# A domain whose agent can wait has this among its actions. The planner adds waits itself, where they help.
WAIT = Action("wait", (), And(()), (), (1.0,), duration=None, takes_text=True)


@dataclass(frozen=True, slots=True)
class GroundAction:
    """An action of the domain, with all its arguments."""

    name: str
    args: tuple[str, ...]


@dataclass(frozen=True)
class Domain:
    name: str
    types: Mapping[str, tuple[str, ...]]  # each type's parents. `(either a b)` is a parent of both, named "a or b"
    predicates: Mapping[str, Parameters]  # the derived ones too
    actions: Mapping[str, Action]
    derived: Mapping[str, Definition] = field(default_factory=dict)
    shown_as: Mapping[str, tuple[str, int]] = field(default_factory=dict)  # an action's public name and arity
    shared: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)  # for what is prepared once
    quantities: Mapping[str, Parameters] = field(default_factory=dict, kw_only=True)  # fixed or changing; no totals
    totals: Mapping[str, Total] = field(default_factory=dict, kw_only=True)  # quantities that are sums, as a load is
    limits: tuple[Compare, ...] = field(default=(), kw_only=True)  # no step may lead to a state that breaks one

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "shared": {}}

    @cached_property
    def fluents(self) -> frozenset[str]:
        """The predicates that some action changes."""
        effects = [effect for action in self.actions.values() for effect in action.effects]
        return frozenset(atom.predicate for effect in effects for atom in effect.adds + effect.deletes)

    @cached_property
    def static(self) -> frozenset[str]:
        return frozenset(self.predicates.keys() - self.fluents - self.derived.keys())

    @cached_property
    def updated(self) -> frozenset[str]:
        """The quantities that some action changes."""
        effects = [effect for action in self.actions.values() for effect in action.effects]
        return frozenset(update.target.name for effect in effects for update in effect.updates)

    @cached_property
    def tests(self) -> tuple[Compare, ...]:
        """The comparisons that decide if a step may be taken, or what it does; the limits aside."""
        conditions = [definition.body for definition in self.derived.values()]
        for action in self.actions.values():
            conditions += [action.precondition, *(effect.condition for effect in action.effects)]
        return tuple(test for condition in conditions for test in comparisons(condition))

    @cached_property
    def text_places(self) -> Mapping[str, int]:
        """For each step that takes a text, by its public name: where that stands among its arguments."""
        return dict(self.signature(name) for name, action in self.actions.items() if action.takes_text)

    def supertypes(self, type_name: str) -> list[str]:
        """The type itself, then all that it is a kind of."""
        found = [type_name]
        for known in found:
            found += [parent for parent in self.types.get(known, ()) if parent not in found]
        return found if ROOT in found else [*found, ROOT]

    def signature(self, action: str) -> tuple[str, int]:
        """The name under which users see the action, and how many of its parameters they see."""
        return self.shown_as.get(action) or (action, len(self.actions[action].parameters))

    def step(self, action: GroundAction) -> Step:
        name, arity = self.signature(action.name)
        text = action.args[-1:] if self.actions[action.name].takes_text else ()
        return Step(name, action.args[:arity] + text)

    def inlined(self, formula: Formula) -> Formula:
        """The formula with every non-recursive derived predicate replaced by its definition."""
        return inline(formula, self.derived) if self.derived else formula
