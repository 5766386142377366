"""A problem's metric as a cost for each action."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from math import prod

from wayword.logic.arithmetic import evaluate
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    TRUE,
    Arithmetic,
    Atom,
    Expression,
    Fact,
    Quantity,
    Var,
    comparisons,
    quantities,
)
from wayword.worlds.domain import Action, Domain
from wayword.worlds.world import World

TOTAL_COST, TOTAL_TIME = Quantity("total-cost"), Quantity("total-time")
MAX_COSTS = 1_000_000  # values of one action's cost


def priced(world: World, minimised: Expression) -> World:
    """The world with the costs that the metric gives its actions."""
    functions, actions = dict(world.numbers), dict(world.domain.actions)
    weights = list(_weights(minimised, 1.0))
    for name, action in actions.items():
        terms = [term for quantity, weight in weights for term in _growth(action, quantity, weight)]
        actions[name] = replace(action, cost=tuple(_cost(terms, action, world, functions)))
    is_priced = any(action.cost for action in actions.values())
    domain = _without_tallies(replace(world.domain, actions=actions), {quantity.name for quantity, _ in weights})
    return replace(world, domain=domain, functions=functions if is_priced else None)


def _weights(expression: Expression, weight: float) -> Iterator[tuple[Quantity, float]]:
    match expression:
        case Quantity(_, ()):
            yield expression, weight
        case Arithmetic("+" | "-" as sign, left, right):
            yield from _weights(left, weight)
            yield from _weights(right, weight if sign == "+" else -weight)
        case Arithmetic("*", float(factor), other) | Arithmetic("*", other, float(factor)):
            yield from _weights(other, weight * factor)
        case Quantity() | Arithmetic():
            raise InputError("it is not a weighted sum of total-cost, total-time and functions with no arguments")


def _growth(action: Action, quantity: Quantity, weight: float) -> list[Expression]:
    """What one step adds to a term of the metric."""
    terms: list[Expression] = []
    if quantity == TOTAL_COST:
        terms += [Quantity(term.predicate, term.args) if isinstance(term, Atom) else term for term in action.cost]
    if quantity == TOTAL_TIME and action.duration is not None:
        terms.append(action.duration)
    for effect in action.effects:
        for update in (update for update in effect.updates if update.target == quantity):
            if update.kind == "assign" or effect.variables or effect.condition != TRUE:
                raise InputError(f"{action.name} does not change {quantity.name} by a fixed amount")
            terms.append(update.value if update.kind == "increase" else Arithmetic("-", 0.0, update.value))
    return terms if weight == 1 else [Arithmetic("*", weight, term) for term in terms]


def _cost(terms: list[Expression], action: Action, world: World, values: dict[Fact, float]) -> Iterator[float | Atom]:
    """A term that is no plain number or function gets a table of its own among the `values`."""
    for index, term in enumerate(terms):
        if changing := [each.name for each in quantities(term) if each.name in world.domain.updated]:
            raise InputError(f"what {action.name} adds to it depends on {changing[0]}, which steps change")
        if isinstance(term, Quantity):
            table = {fact: value for fact, value in world.numbers.items() if fact[0] == term.name}
            yield Atom(term.name, term.args)
        elif isinstance(term, Arithmetic):
            used = {arg for each in quantities(term) for arg in each.args}
            parameters = {var: kind for var, kind in action.parameters if var in used}
            table = _tabulated(name := f"cost-{index}-of-{action.name}", term, parameters, world)
            values |= table
            yield Atom(name, tuple(parameters))
        else:
            table = {("",): term}
            yield term
        for (function, *args), cost in table.items():
            if cost < 0:
                what = f"{function}({', '.join(args)})" if isinstance(term, Quantity) else f"that of {action.name}"
                raise InputError(f"a cost is a number of 0 or more, but {what} is {cost:g}")


def _tabulated(name: str, term: Expression, parameters: Mapping[Var, str], world: World) -> dict[Fact, float]:
    ranges = [world.members(kind) for kind in parameters.values()]
    if prod(map(len, ranges)) > MAX_COSTS:
        raise InputError(f"it gives one action more than {MAX_COSTS:,} different costs, which is the limit")
    table = {}
    for args in product(*ranges):
        binding = {var.name: arg for var, arg in zip(parameters, args, strict=True)}
        if (value := evaluate(term, binding, world.numbers.get)) is not None:
            table[name, *args] = value
    return table


def _without_tallies(domain: Domain, in_metric: set[str]) -> Domain:
    """A quantity that only the metric reads is a cost now, and no longer part of the state."""
    formulas = [definition.body for definition in domain.derived.values()]
    read: list[Quantity] = []
    for action in domain.actions.values():
        formulas += [action.precondition, *(effect.condition for effect in action.effects)]
        read += [each for effect in action.effects for update in effect.updates for each in quantities(update.value)]
        read += quantities(action.duration or 0.0)
    read += [each for formula in formulas for compare in comparisons(formula) for each in quantities(compare)]
    tallies = in_metric - {quantity.name for quantity in read}

    def trimmed(action: Action) -> Action:
        effects = (
            replace(effect, updates=tuple(update for update in effect.updates if update.target.name not in tallies))
            for effect in action.effects
        )
        return replace(action, effects=tuple(each for each in effects if each.adds or each.deletes or each.updates))

    if not tallies & domain.updated:
        return domain
    kept = {name: parameters for name, parameters in domain.quantities.items() if name not in tallies}
    return replace(domain, actions={name: trimmed(action) for name, action in domain.actions.items()}, quantities=kept)
