"""Predicates defined by a formula: PDDL's derived predicates."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from wayword.logic.formulas import Atom, Expression, Formula, Var, map_children, substitute, walk

Parameters: TypeAlias = tuple[tuple[Var, str], ...]  # each variable with its type


@dataclass(frozen=True, slots=True)
class Definition:
    parameters: Parameters
    body: Formula
    cycle: frozenset[str] = frozenset()  # if recursive: the predicates that are defined by each other, itself too

    def applied_to(self, atom: Atom) -> Formula:
        return substitute(self.body, {var: term for (var, _), term in zip(self.parameters, atom.args, strict=True)})


@dataclass(frozen=True, slots=True)
class Total:
    """A sum over the objects that meet a condition. Amounts are fixed, never negative, and 0 if not given."""

    var: Var
    type: str
    condition: Formula
    amount: Expression


def predicates_in(formula: Formula) -> set[str]:
    return {part.predicate for part in walk(formula) if isinstance(part, Atom)}


def predicates_under(formula: Formula, definitions: Mapping[str, Definition]) -> set[str]:
    """The formula's predicates, and all that their definitions rest on."""
    found = predicates_in(formula)
    pending = list(found)
    while pending:
        if definition := definitions.get(pending.pop()):
            pending += (new := predicates_in(definition.body) - found)
            found |= new
    return found


def with_cycles(definitions: Mapping[str, Definition]) -> dict[str, Definition]:
    under = {name: predicates_under(definition.body, definitions) for name, definition in definitions.items()}
    return {
        name: Definition(d.parameters, d.body, frozenset(n for n in under[name] if name in under.get(n, ())))
        for name, d in definitions.items()
    }


def inline(formula: Formula, definitions: Mapping[str, Definition]) -> Formula:
    """Replace each non-recursive defined predicate by its definition."""
    if isinstance(formula, Atom) and (definition := definitions.get(formula.predicate)) and not definition.cycle:
        return inline(definition.applied_to(formula), definitions)
    return map_children(formula, lambda part: inline(part, definitions))
