"""A unified-planning `Problem` as a world. Names stay as they are, and the goal is not read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from wayword.logic.definitions import Parameters
from wayword.logic.errors import InputError
from wayword.logic.facts import Facts
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Arithmetic,
    Atom,
    Compare,
    Equal,
    Exists,
    Expression,
    Fact,
    ForAll,
    Formula,
    Quantity,
    Term,
    Var,
    all_of,
    any_of,
    implies,
    negate,
)
from wayword.worlds.domain import ROOT, Action, Domain, Effect, Update
from wayword.worlds.pddl.durative import DurativeAction, as_one_step, needed_overlap, value_after
from wayword.worlds.pddl.expressions import OPERATORS, function_name
from wayword.worlds.pddl.metric import TOTAL_COST, TOTAL_TIME, priced
from wayword.worlds.pddl.parser import OWN_OBJECT_TYPE
from wayword.worlds.world import World

_REFUSED = {
    "INTERMEDIATE_CONDITIONS_AND_EFFECTS": "conditions and effects in the middle of an action",
    "EXTERNAL_CONDITIONS_AND_EFFECTS": "conditions and effects outside an action",
    "INCREASE_CONTINUOUS_EFFECTS": "continuous effects",
    "DECREASE_CONTINUOUS_EFFECTS": "continuous effects",
    "TIMED_EFFECTS": "timed effects",
    "PROCESSES": "processes",
    "EVENTS": "exogenous events",
    "HIERARCHICAL": "hierarchical tasks",
    "CONTINGENT": "sensing actions",
    "SIMULATED_EFFECTS": "simulated effects",
    "STATE_INVARIANTS": "state invariants (state them in the instruction or the goal)",
    "TRAJECTORY_CONSTRAINTS": "trajectory constraints (state them in the instruction or the goal)",
    "OBJECT_FLUENTS": "fluents whose value is an object (USERTYPE_FLUENTS_REMOVING compiles them away)",
}


def from_problem(problem: Any) -> World:
    from unified_planning.model import Problem

    if not isinstance(problem, Problem):
        raise InputError(f"expected a unified-planning Problem, but found {type(problem).__name__}")
    for feature in sorted(problem.kind.features & _REFUSED.keys()):
        raise InputError(f"{problem.name}: {_REFUSED[feature]} cannot be planned with")
    try:
        world = _world(problem)
        return _priced(world, problem.quality_metrics[0]) if problem.quality_metrics else world
    except InputError as error:
        raise InputError(f"{problem.name or 'problem'}: {error}") from None


def _world(problem: Any) -> World:
    costs = next((metric for metric in problem.quality_metrics if metric.is_minimize_action_costs()), None)
    types = {ROOT: (), **{_type(kind): (_type(kind.father),) if kind.father else () for kind in problem.user_types}}
    signatures = {fluent: _parameters(fluent.signature) for fluent in problem.fluents}
    predicates = {fluent.name: parameters for fluent, parameters in signatures.items() if fluent.type.is_bool_type()}
    quantities = {_function(fluent): signatures[fluent] for fluent in signatures if fluent.name not in predicates}
    actions: dict[str, Action] = {}
    durative: list[DurativeAction] = []
    for action in problem.actions:
        try:
            cost = tuple(_cost(costs and costs.get_action_cost(action)))
            if hasattr(action, "duration"):
                durative.append(_durative(action, cost))
                actions[action.name] = as_one_step(durative[-1])
            else:
                needs, effects = all_of(map(_formula, action.preconditions)), _effects(action.effects)
                needs = all_of([needs, *_within_bounds(action.effects)])
                actions[action.name] = Action(action.name, _parameters(action.parameters), needs, effects, cost)
        except InputError as error:
            raise InputError(f"action {action.name}: {error}") from None
    if overlap := needed_overlap(durative, list(actions.values())):
        raise InputError(overlap)

    facts: list[Fact] = []
    numbers: dict[Fact, float] = {}
    for atom, value in _initial_values(problem):
        args = (arg.object().name for arg in atom.args)
        if not value.is_bool_constant():
            numbers[_function(atom.fluent()), *args] = float(value.constant_value())
        elif value.is_true():
            facts.append((atom.fluent().name, *args))
    name = problem.name or "problem"
    objects = {thing.name: _type(thing.type) for thing in problem.all_objects}
    domain = Domain(name, types, predicates, actions, quantities=quantities)
    return World(domain, objects, Facts(facts), name=name, numbers=numbers)


def _priced(world: World, metric: Any) -> World:
    if metric.is_minimize_sequential_plan_length():
        return world
    if metric.is_minimize_action_costs() or metric.is_minimize_makespan():
        return priced(world, TOTAL_TIME if metric.is_minimize_makespan() else TOTAL_COST)
    if metric.is_minimize_expression_on_final_state():
        return priced(world, _expression(metric.expression))
    raise InputError(f"the metric cannot be obeyed: {metric}")


def _initial_values(problem: Any) -> Iterator[tuple[Any, Any]]:
    """`problem.initial_values` would list every false atom too."""
    from unified_planning.model.fluent import get_all_fluent_exp

    values = {
        atom: default
        for fluent, default in problem.fluents_defaults.items()
        if not default.is_false()
        for atom in get_all_fluent_exp(problem, fluent)
    }
    yield from {**values, **problem.explicit_initial_values}.items()


def _durative(action: Any, cost: tuple[float | Atom, ...]) -> DurativeAction:
    at_start, later = [], []
    for interval, conditions in action.conditions.items():
        formula = all_of(map(_formula, conditions))
        at_start += [formula] * (interval.lower.is_from_start() and not interval.is_left_open())
        later += [formula] * interval.upper.is_from_end()
    start, end = (
        [
            effect
            for timing, effects in action.effects.items()
            if timing.is_from_start() == is_start
            for effect in effects
        ]
        for is_start in (True, False)
    )
    if action.duration.is_left_open():
        raise InputError("a duration with no least value cannot be planned with")
    needs = all_of([*at_start, *_within_bounds(start)]), all_of([*later, *_within_bounds(end)])
    parameters, duration = _parameters(action.parameters), _expression(action.duration.lower)
    return DurativeAction(action.name, parameters, duration, *needs, _effects(start), _effects(end), cost)


def _effects(effects: Iterable[Any]) -> tuple[Effect, ...]:
    found = []
    for effect in effects:
        variables = tuple((Var(f"{variable.name}'"), _type(variable.type)) for variable in effect.forall)
        condition = _formula(effect.condition)
        if not effect.fluent.type.is_bool_type():
            found.append(Effect(variables, condition, (), (), (_update(effect),)))
            continue
        value, atom = _formula(effect.value), _atom(effect.fluent)
        if value != FALSE:
            found.append(Effect(variables, all_of([condition, value]), (atom,), ()))
        if value != TRUE:
            found.append(Effect(variables, all_of([condition, negate(value)]), (), (atom,)))
    return tuple(found)


def _update(effect: Any) -> Update:
    target, value = _quantity(effect.fluent), _expression(effect.value)
    if effect.is_assignment():
        return Update("assign", target, value)
    return Update("increase" if effect.is_increase() else "decrease", target, value)


def _within_bounds(effects: Iterable[Any]) -> Iterator[Formula]:
    """A step may not take a bounded fluent out of its range."""
    for effect in (effect for effect in effects if not effect.fluent.type.is_bool_type()):
        kind, update = effect.fluent.type, _update(effect)
        value = value_after(update, update.target)
        bounds = [Compare(value, ">=", float(kind.lower_bound))] if kind.lower_bound is not None else []
        bounds += [Compare(value, "<=", float(kind.upper_bound))] if kind.upper_bound is not None else []
        if bounds:
            within = implies(_formula(effect.condition), all_of(bounds))
            for variable in effect.forall:
                within = ForAll(Var(f"{variable.name}'"), _type(variable.type), within)
            yield within


def _expression(node: Any) -> Expression:
    if node.is_constant():
        return float(node.constant_value())
    if node.is_fluent_exp():
        return _quantity(node)
    operator = OPERATORS["+" if node.is_plus() else "-" if node.is_minus() else "*" if node.is_times() else "/"]
    return reduce(lambda left, right: Arithmetic(operator, left, right), map(_expression, node.args))


def _quantity(node: Any) -> Quantity:
    return Quantity(_function(node.fluent()), tuple(map(_term, node.args)))


def _function(fluent: Any) -> str:
    return function_name(fluent.name)


def _cost(node: Any) -> Iterator[float | Atom]:
    if node is None:
        return
    if node.is_plus():
        yield from (term for part in node.args for term in _cost(part))
    elif node.is_fluent_exp():
        yield Atom(_function(node.fluent()), _atom(node).args)
    elif node.is_constant() and node.constant_value() >= 0:
        yield float(node.constant_value())
    else:
        raise InputError(f"a cost is a number of 0 or more, a function or a sum of them, not {node}")


def _formula(node: Any) -> Formula:
    if node.is_bool_constant():
        return TRUE if node.is_true() else FALSE
    if node.is_fluent_exp():
        return _atom(node)
    if node.is_equals() and node.arg(0).type.is_user_type():
        return Equal(*map(_term, node.args))
    if node.is_exists() or node.is_forall():
        body = _formula(node.arg(0))
        for variable in reversed(node.variables()):
            body = (Exists if node.is_exists() else ForAll)(Var(f"{variable.name}'"), _type(variable.type), body)
        return body
    if node.is_equals() or node.is_le() or node.is_lt():
        left, right = map(_expression, node.args)
        return Compare(left, "==" if node.is_equals() else "<=" if node.is_le() else "<", right)
    if not (node.is_and() or node.is_or() or node.is_not() or node.is_implies() or node.is_iff()):
        raise InputError(f"this condition cannot be planned with: {node}")
    parts = [_formula(part) for part in node.args]
    if node.is_iff():
        return all_of([implies(*parts), implies(*reversed(parts))])
    if node.is_implies():
        return implies(*parts)
    return negate(*parts) if node.is_not() else all_of(parts) if node.is_and() else any_of(parts)


def _atom(node: Any) -> Atom:
    return Atom(node.fluent().name, tuple(map(_term, node.args)))


def _term(node: Any) -> Term:
    if node.is_parameter_exp():
        return Var(node.parameter().name)
    if node.is_variable_exp():
        return Var(f"{node.variable().name}'")  # primed, as a parameter may have the same name
    if node.is_object_exp():
        return str(node.object().name)
    raise InputError(f"an argument is an object, a parameter or a variable, not {node}")


def _type(kind: Any) -> str:
    """unified-planning has no root type, so one that is called like PDDL's holds only its own objects."""
    return OWN_OBJECT_TYPE if kind.name == ROOT else str(kind.name)


def _parameters(parameters: Iterable[Any]) -> Parameters:
    for parameter in parameters:
        if not parameter.type.is_user_type():
            raise InputError(f"parameters that are not objects cannot be planned with: {parameter}")
    return tuple((Var(parameter.name), _type(parameter.type)) for parameter in parameters)
