"""A unified-planning `Problem` as a world. Names stay as they are, and the goal is not read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from wayword.logic.definitions import Parameters
from wayword.logic.errors import InputError
from wayword.logic.facts import Facts
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Atom,
    Equal,
    Exists,
    Fact,
    ForAll,
    Formula,
    Term,
    Var,
    all_of,
    any_of,
    implies,
    negate,
)
from wayword.worlds.domain import ROOT, Action, Domain, Effect
from wayword.worlds.pddl.parser import OWN_OBJECT_TYPE
from wayword.worlds.world import World

_REFUSED = {
    "CONTINUOUS_TIME": "durative actions",
    "DISCRETE_TIME": "durative actions",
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
    metric = next((metric for metric in problem.quality_metrics if metric.is_minimize_action_costs()), None)
    types = {ROOT: (), **{_type(kind): (_type(kind.father),) if kind.father else () for kind in problem.user_types}}
    signatures = {fluent: _parameters(fluent.signature) for fluent in problem.fluents}
    predicates = {fluent.name: parameters for fluent, parameters in signatures.items() if fluent.type.is_bool_type()}
    actions = {action.name: _action(action, metric and metric.get_action_cost(action)) for action in problem.actions}

    facts: list[Fact] = []
    functions: dict[Fact, float] = {}
    for fact, value in _initial_values(problem):
        if not value.is_bool_constant():
            functions[fact] = float(value.constant_value())
        elif value.is_true():
            facts.append(fact)
    priced = {term.predicate for action in actions.values() for term in action.cost if isinstance(term, Atom)}
    for (function, *args), number in functions.items():
        if number < 0 and function in priced:
            raise InputError(f"a cost is a number of 0 or more, but {function}({', '.join(args)}) is {number:g}")
    name = problem.name or "problem"
    objects = {thing.name: _type(thing.type) for thing in problem.all_objects}
    return World(
        Domain(name, types, predicates, actions), objects, Facts(facts), functions if metric else None, name=name
    )


def _initial_values(problem: Any) -> Iterator[tuple[Fact, Any]]:
    """`problem.initial_values` would list every false atom too."""
    from unified_planning.model.fluent import get_all_fluent_exp

    values = {
        atom: default
        for fluent, default in problem.fluents_defaults.items()
        if not default.is_false()
        for atom in get_all_fluent_exp(problem, fluent)
    }
    for atom, value in {**values, **problem.explicit_initial_values}.items():
        yield (atom.fluent().name, *(arg.object().name for arg in atom.args)), value


def _action(action: Any, cost: Any) -> Action:
    try:
        effects = tuple(part for effect in action.effects for part in _effects(effect))
        precondition = all_of(map(_formula, action.preconditions))
        return Action(action.name, _parameters(action.parameters), precondition, effects, tuple(_cost(cost)))
    except InputError as error:
        raise InputError(f"action {action.name}: {error}") from None


def _effects(effect: Any) -> Iterator[Effect]:
    if not effect.fluent.type.is_bool_type():
        raise InputError(f"numeric effects cannot be planned with: {effect}")
    variables = tuple((Var(f"{variable.name}'"), _type(variable.type)) for variable in effect.forall)
    condition, value, atom = _formula(effect.condition), _formula(effect.value), _atom(effect.fluent)
    if value != FALSE:
        yield Effect(variables, all_of([condition, value]), (atom,), ())
    if value != TRUE:
        yield Effect(variables, all_of([condition, negate(value)]), (), (atom,))


def _cost(node: Any) -> Iterator[float | Atom]:
    if node is None:
        return
    if node.is_plus():
        yield from (term for part in node.args for term in _cost(part))
    elif node.is_fluent_exp():
        yield _atom(node)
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
    if not (node.is_and() or node.is_or() or node.is_not() or node.is_implies() or node.is_iff()):
        raise InputError(f"numeric conditions cannot be planned with: {node}")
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
