"""A classical planning domain: types, predicates and actions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wayword.logic.definitions import Definition, Parameters, inline
from wayword.logic.formulas import Atom, Formula, Step

ROOT = "object"


@dataclass(frozen=True, slots=True)
class Effect:
    """For all values of the variables that meet the condition before the step. An add wins over a delete."""

    variables: Parameters
    condition: Formula
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    parameters: Parameters
    precondition: Formula
    effects: tuple[Effect, ...]
    cost: tuple[float | Atom, ...]  # a sum of numbers and of values of static functions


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

    def supertypes(self, type_name: str) -> list[str]:
        """The type itself, then all that it is a kind of."""
        found = [type_name]
        for known in found:
            found += [parent for parent in self.types.get(known, ()) if parent not in found]
        return found if ROOT in found else [*found, ROOT]

    def signature(self, action: str) -> tuple[str, int]:
        """The name under which users see the action, and how many of its arguments they see."""
        return self.shown_as.get(action) or (action, len(self.actions[action].parameters))

    def step(self, action: GroundAction) -> Step:
        name, arity = self.signature(action.name)
        return Step(name, action.args[:arity])

    def inlined(self, formula: Formula) -> Formula:
        """The formula with every non-recursive derived predicate replaced by its definition."""
        return inline(formula, self.derived) if self.derived else formula
