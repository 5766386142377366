"""PDDL's conditions and effects as formulas. Names are matched in any letter case and keep their declared one."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from wayword.logic.definitions import Parameters
from wayword.logic.errors import suggestion
from wayword.logic.formulas import (
    TRUE,
    And,
    Atom,
    Equal,
    Exists,
    ForAll,
    Formula,
    Not,
    Or,
    Term,
    Var,
    all_of,
    implies,
    is_too_deep,
    substitute,
)
from wayword.logic.text import TOO_DEEP
from wayword.worlds.domain import Effect
from wayword.worlds.pddl.syntax import Source, Tree, brief, head

MAX_VARIABLES = 100  # in one list
_NUMERIC_EFFECTS = ("increase", "decrease", "assign", "scale-up", "scale-down")
_NUMBER = re.compile(r"([0-9]{1,18}\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_COST_FUNCTIONS = ("total-cost", "totalcost", "total_cost")


@dataclass
class FormulaReader:
    source: Source
    predicates: Mapping[str, tuple[str, Parameters]]  # by lower-case name
    find_object: Callable[[str, Tree], str]
    find_type: Callable[[Tree | str | None, Tree], str]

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
            case "=", [str(left), str(right)]:
                return Equal(self._term(left, bound, form), self._term(right, bound, form))
            case "=" | "<" | ">" | "<=" | ">=", _:
                self.source.fail(form, f"numeric conditions cannot be planned with: {brief(form)}")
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

    def effects(
        self, form: Tree | str, bound: Collection[str], parent: Tree
    ) -> tuple[list[Effect], list[float | Atom]]:
        """The changes, grouped by their conditions, and the terms of the cost."""
        groups: dict[tuple[Parameters, Formula], tuple[list[Atom], list[Atom]]] = {}
        cost: list[float | Atom] = []
        for variables, condition, change in self._changes(form, bound, parent, cost):
            adds, deletes = groups.setdefault((variables, condition), ([], []))
            if isinstance(change, Atom):
                adds.append(change)
            elif isinstance(change, Not) and isinstance(change.body, Atom):
                deletes.append(change.body)
        return [Effect(*key, tuple(adds), tuple(deletes)) for key, (adds, deletes) in groups.items()], cost

    def _changes(
        self, form: Tree | str, bound: Collection[str], parent: Tree, cost: list[float | Atom] | None
    ) -> Iterator[tuple[Parameters, Formula, Formula]]:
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
                    yield own + variables, substitute(condition, renamed), substitute(change, renamed)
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
            case keyword, _ if keyword in _NUMERIC_EFFECTS and keyword not in self.predicates:
                self.source.fail(
                    form, f"numeric effects, other than on total-cost, cannot be planned with: {brief(form)}"
                )
            case "oneof" | "probabilistic", _:
                self.source.fail(form, "effects with several outcomes cannot be planned with")
            case _:
                yield (), TRUE, self.atom(form, bound)

    def _cost(self, amount: Tree | str, bound: Collection[str], parent: Tree) -> list[float | Atom]:
        if isinstance(amount, str):
            return [self.number(amount, parent)]
        if head(amount) == "+":
            return [term for part in amount[1:] for term in self._cost(part, bound, amount)]
        if head(amount) in ("", "-", "*", "/"):
            self.source.fail(amount, f"a cost is a number, a function or a sum of them, not {brief(amount)}")
        return [Atom(head(amount), tuple(self._term(word, bound, amount) for word in amount[1:]))]

    def number(self, word: str, form: Tree) -> float:
        if not _NUMBER.fullmatch(word):
            self.source.fail(form, f"a cost is a number of 0 or more, not {word!r}")
        return float(word)

    def _term(self, word: Tree | str, bound: Collection[str], form: Tree) -> Term:
        if not isinstance(word, str):
            self.source.fail(form, f"expected a name or a variable, but found {brief(word)}")
        if word[0] != "?":
            return self.find_object(word, form)
        if (name := word[1:].lower()) not in bound:
            self.source.fail(form, f"{word} is not declared here{suggestion(word, ['?' + known for known in bound])}")
        return Var(name)
