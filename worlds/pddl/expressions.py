"""PDDL's conditions and effects as formulas. Names are matched in any letter case and keep their declared one."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal

from wayword.logic.definitions import Parameters
from wayword.logic.errors import suggestion
from wayword.logic.formulas import (
    CLOCK,
    STARTED,
    TIME_OF_DAY,
    TRUE,
    And,
    Arithmetic,
    Atom,
    Compare,
    Equal,
    Exists,
    Expression,
    ForAll,
    Formula,
    Not,
    Or,
    Quantity,
    Relation,
    Term,
    Var,
    all_of,
    implies,
    is_too_deep,
    map_quantities,
    substitute,
)
from wayword.logic.text import TOO_DEEP
from wayword.worlds.domain import Effect, Update
from wayword.worlds.pddl.syntax import Source, Tree, brief, head

MAX_VARIABLES = 100  # in one list
_RELATIONS: dict[str, Relation] = {"=": "==", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
OPERATORS: dict[str, Literal["+", "-", "*", "/"]] = {"+": "+", "-": "-", "*": "*", "/": "/"}
_NUMERIC_EFFECTS: dict[str, tuple[Literal["assign", "increase", "decrease"], Literal["*", "/"] | None]] = {
    "assign": ("assign", None),
    "increase": ("increase", None),
    "decrease": ("decrease", None),
    "scale-up": ("assign", "*"),
    "scale-down": ("assign", "/"),
}
_NUMBER = re.compile(r"-?([0-9]{1,18}\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_COST_FUNCTIONS = ("total-cost", "totalcost", "total_cost")


def function_name(word: str) -> str:
    """The total cost under one name, and a user's function apart from the clock that every world has."""
    if word in _COST_FUNCTIONS:
        return _COST_FUNCTIONS[0]
    return f"{word}_" if word in (CLOCK.name, STARTED.name, TIME_OF_DAY.name) else word


def _renamed(change: Formula | Update, names: Mapping[Var, Var]) -> Formula | Update:
    def renamed(quantity: Quantity) -> Quantity:
        return Quantity(
            quantity.name, tuple(names.get(arg, arg) if isinstance(arg, Var) else arg for arg in quantity.args)
        )

    if isinstance(change, Update):
        return Update(change.kind, renamed(change.target), map_quantities(change.value, renamed))
    return substitute(change, names)


@dataclass
class FormulaReader:
    source: Source
    predicates: Mapping[str, tuple[str, Parameters]]  # by lower-case name
    find_object: Callable[[str, Tree], str]
    find_type: Callable[[Tree | str | None, Tree], str]
    quantities: Mapping[str, Parameters] = field(default_factory=dict)
    duration: Expression | None = None  # what ?duration stands for

    def parameters(self, form: Tree | str, start: int = 0) -> Parameters:
        if isinstance(form, str):
            self.source.fail(form, f"expected variables in brackets, but found {brief(form)}")
        typed = self.source.typed(form, start)
        if len(typed) > MAX_VARIABLES:
            self.source.fail(form, f"there are {len(typed):,} variables here; the limit is {MAX_VARIABLES}")
        for name, _ in typed:
            if name[0] != "?":
                self.source.fail(form, f"expected a variable such as ?{name}, but found {name!r}")
        return tuple((Var(name[1:].lower()), self.find_type(kind, form)) for name, kind in typed)

    def condition(self, form: Tree | str, bound: Collection[str], parent: Tree) -> Formula:
        if isinstance(form, str):
            self.source.fail(parent, f"expected a condition in brackets, but found {brief(form)}")
        keyword, rest = head(form), form[1:]
        match keyword, rest:
            case "", [] if not form:
                return TRUE
            case "and" | "or", _:
                parts = tuple(self.condition(part, bound, form) for part in rest)
                return parts[0] if len(parts) == 1 else And(parts) if keyword == "and" else Or(parts)
            case "not", [inner]:
                return Not(self.condition(inner, bound, form))
            case "imply", [condition, inner]:
                return implies(self.condition(condition, bound, form), self.condition(inner, bound, form))
            case "exists" | "forall", [variables, inner]:
                parameters = self.parameters(variables)
                body = self.condition(inner, {*bound, *(var.name for var, _ in parameters)}, form)
                for var, kind in reversed(parameters):
                    body = Exists(var, kind, body) if keyword == "exists" else ForAll(var, kind, body)
                return self.source.fail(form, TOO_DEEP) if is_too_deep(body) else body
            case "=", [str(left), str(right)] if not (self._is_number(left) or self._is_number(right)):
                return Equal(self._term(left, bound, form), self._term(right, bound, form))
            case _, [left, right] if keyword in _RELATIONS:
                return Compare(
                    self.expression(left, bound, form), _RELATIONS[keyword], self.expression(right, bound, form)
                )
            case "preference", _ if keyword not in self.predicates:
                self.source.fail(form, "preferences cannot be planned with")
            case "not" | "imply" | "exists" | "forall", _:
                self.source.fail(form, f"{keyword!r} takes {1 if keyword == 'not' else 2} part(s), not {len(rest)}")
        return self.atom(form, bound)

    def atom(self, form: Tree, bound: Collection[str]) -> Atom:
        if head(form) not in self.predicates:
            near = suggestion(head(form), self.predicates)
            self.source.fail(form, f"the domain declares no predicate for {brief(form)}{near}")
        name, parameters = self.predicates[head(form)]
        if len(form) - 1 != len(parameters):
            self.source.fail(
                form, f"{name} takes {len(parameters)} argument(s), but {brief(form)} gives {len(form) - 1}"
            )
        return Atom(name, tuple([self._term(word, bound, form) for word in form[1:]]))

    def expression(self, form: Tree | str, bound: Collection[str], parent: Tree) -> Expression:
        if isinstance(form, str):
            if form.lower() == "?duration" and self.duration is not None:
                return self.duration
            if form.lower() in ("?duration", "#t"):
                self.source.fail(parent, f"{form} has no fixed value here, and cannot be planned with")
            return self.number(form, parent) if _NUMBER.fullmatch(form) else self._quantity([form], bound, parent)
        if (operator := OPERATORS.get(head(form))) is None:
            return self._quantity(form, bound, form)
        parts = [self.expression(part, bound, form) for part in form[1:]]
        parts = [0.0, *parts] if operator == "-" and len(parts) == 1 else parts
        if not 2 <= len(parts) <= MAX_VARIABLES:
            self.source.fail(form, f"{operator!r} takes 2 to {MAX_VARIABLES} numbers, not {len(parts)}")
        return reduce(lambda left, right: Arithmetic(operator, left, right), parts)

    def _quantity(self, form: Tree, bound: Collection[str], place: Tree) -> Quantity:
        if (name := function_name(head(form))) not in self.quantities:
            near = suggestion(name, self.quantities)
            self.source.fail(place, f"the domain declares no function that can stand here for {brief(form)}{near}")
        if len(form) - 1 != (arity := len(self.quantities[name])):
            self.source.fail(place, f"{name} takes {arity} argument(s), but {brief(form)} gives {len(form) - 1}")
        return Quantity(name, tuple(self._term(word, bound, place) for word in form[1:]))

    def _is_number(self, word: str) -> bool:
        return function_name(word.lower()) in self.quantities

    def effects(
        self, form: Tree | str, bound: Collection[str], parent: Tree
    ) -> tuple[list[Effect], list[float | Atom]]:
        """The changes, grouped by their conditions, and the terms of the cost."""
        groups: dict[tuple[Parameters, Formula], tuple[list[Atom], list[Atom], list[Update]]] = {}
        cost: list[float | Atom] = []
        for variables, condition, change in self._changes(form, bound, parent, cost):
            adds, deletes, updates = groups.setdefault((variables, condition), ([], [], []))
            if isinstance(change, Atom):
                adds.append(change)
            elif isinstance(change, Update):
                updates.append(change)
            elif isinstance(change, Not) and isinstance(change.body, Atom):
                deletes.append(change.body)
        return [
            Effect(*key, (*adds,), (*deletes,), (*updates,)) for key, (adds, deletes, updates) in groups.items()
        ], cost

    def _changes(
        self, form: Tree | str, bound: Collection[str], parent: Tree, cost: list[float | Atom] | None
    ) -> Iterator[tuple[Parameters, Formula, Formula | Update]]:
        if isinstance(form, str):
            self.source.fail(parent, f"expected an effect in brackets, but found {brief(form)}")
        match head(form), form[1:]:
            case "", [] if not form:
                pass
            case "and", parts:
                for part in parts:
                    yield from self._changes(part, bound, form, cost)
            case "forall", [listed, inner]:
                parameters = self.parameters(listed)
                # A variable that hides an outer one is renamed, as the conditions around it move inside.
                renamed = {var: Var(f"{var.name}_{len(bound)}") for var, _ in parameters if var.name in bound}
                own = tuple((renamed.get(var, var), kind) for var, kind in parameters)
                inside = {*bound, *(var.name for var, _ in parameters + own)}
                for variables, condition, change in self._changes(inner, inside, form, None):
                    yield own + variables, substitute(condition, renamed), _renamed(change, renamed)
            case "when", [test, inner]:
                outer = self.condition(test, bound, form)
                for variables, condition, change in self._changes(inner, bound, form, None):
                    yield variables, all_of([outer, condition]), change
            case "not", [list(inner)]:
                yield (), TRUE, Not(self.atom(inner, bound))
            case "increase", [target, amount] if (head(target) or str(target).lower()) in _COST_FUNCTIONS:
                if cost is None:
                    self.source.fail(form, "conditional action costs cannot be planned with")
                cost += self._cost(amount, bound, form)
            case keyword, [target, amount] if keyword in _NUMERIC_EFFECTS and keyword not in self.predicates:
                quantity = self._quantity(target if isinstance(target, list) else [target], bound, form)
                kind, scaling = _NUMERIC_EFFECTS[keyword]
                value = self.expression(amount, bound, form)
                yield (), TRUE, Update(kind, quantity, Arithmetic(scaling, quantity, value) if scaling else value)
            case "oneof" | "probabilistic", _:
                self.source.fail(form, "effects with several outcomes cannot be planned with")
            case _:
                yield (), TRUE, self.atom(form, bound)

    def _cost(self, amount: Tree | str, bound: Collection[str], parent: Tree) -> list[float | Atom]:
        if isinstance(amount, str):
            if (cost := self.number(amount, parent)) < 0:
                self.source.fail(parent, f"a cost is a number of 0 or more, not {amount!r}")
            return [cost]
        if head(amount) == "+":
            return [term for part in amount[1:] for term in self._cost(part, bound, amount)]
        if head(amount) in ("", "-", "*", "/"):
            self.source.fail(amount, f"a cost is a number, a function or a sum of them, not {brief(amount)}")
        return [Atom(function_name(head(amount)), tuple(self._term(word, bound, amount) for word in amount[1:]))]

    def number(self, word: str, form: Tree) -> float:
        if not _NUMBER.fullmatch(word):
            self.source.fail(form, f"expected a number, but found {brief(word)}")
        return float(word)

    def _term(self, word: Tree | str, bound: Collection[str], form: Tree) -> Term:
        if not isinstance(word, str):
            self.source.fail(form, f"expected a name or a variable, but found {brief(word)}")
        if word[0] != "?":
            return self.find_object(word, form)
        if (name := word[1:].lower()) not in bound:
            self.source.fail(form, f"{word} is not declared here{suggestion(word, ['?' + known for known in bound])}")
        return Var(name)
