"""Passes that turn a task into an equivalent one in the PDDL that every planner reads."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from wayword.logic.definitions import Parameters, predicates_under
from wayword.logic.facts import Facts
from wayword.logic.formulas import (
    TRUE,
    Atom,
    Compare,
    Exists,
    Fact,
    ForAll,
    Formula,
    Not,
    Var,
    all_of,
    children,
    free_variables,
    implies,
    map_children,
)
from wayword.logic.truth import unify
from wayword.worlds.domain import ROOT, Action, Domain, Effect
from wayword.worlds.pddl.names import unused
from wayword.worlds.world import World

MOST_DECIMALS = 3  # of a cost; Fast Downward takes whole numbers only
MOST_SCALED_COST = 10**6  # decimals are given up sooner than exceed it
MOST_FILLED_VALUES = 10_000


@dataclass(frozen=True, slots=True)
class ClassicalTask:
    """A world, and a goal about its last state alone: no time, events, counts or listed scopes."""

    world: World
    goal: Formula
    cost_scale: int = 1  # its costs, over those of the world that it was made from
    goal_action: str | None = None  # an action that only ends the plan


def formulas_of(action: Action) -> Iterator[tuple[Formula, Parameters]]:
    """Every condition and change of an action, with the variables that are bound around it."""
    yield action.precondition, action.parameters
    for effect in action.effects:
        for formula in (effect.condition, *effect.adds, *effect.deletes):
            yield formula, action.parameters + effect.variables
        for update in effect.updates:
            yield Compare(update.target, "==", update.value), action.parameters + effect.variables


def inline_definitions(task: ClassicalTask) -> ClassicalTask:
    """p(x) := φ makes p(a) into φ[a/x], unless it is recursive."""
    return _map_conditions(task, task.world.domain.inlined)


def drop_unused_definitions(task: ClassicalTask) -> ClassicalTask:
    domain = task.world.domain
    derived = domain.derived
    conditions = [formula for action in task.world.domain.actions.values() for formula, _ in formulas_of(action)]
    needed = predicates_under(all_of([task.goal, *conditions]), derived)
    predicates = {name: shape for name, shape in domain.predicates.items() if name in needed or name not in derived}
    return _with_domain(
        task, predicates=predicates, derived={name: derived[name] for name in derived if name in needed}
    )


def untangle_types(task: ClassicalTask) -> ClassicalTask:
    """Where a type has two parents, as under `either`, ∃x:T. φ becomes ∃x. is_T(x) ∧ φ, and the types go."""
    world, domain = task.world, task.world.domain
    if all(len({*parents} - {ROOT}) <= 1 and _is_acyclic(domain, kind) for kind, parents in domain.types.items()):
        return task
    tests = {kind: unused(f"is-{kind}", domain.predicates) for kind in domain.types if kind != ROOT}

    def tested(variables: Parameters, condition: Formula) -> Formula:
        return all_of([*(Atom(tests[kind], (var,)) for var, kind in variables if kind != ROOT), condition])

    def untyped(variables: Parameters) -> Parameters:
        return tuple((var, ROOT) for var, _ in variables)

    def untype(formula: Formula) -> Formula:
        if isinstance(formula, Exists | ForAll) and formula.scope != ROOT:
            test, body = Atom(tests[str(formula.scope)], (formula.var,)), untype(formula.body)
            guarded = all_of([test, body]) if isinstance(formula, Exists) else implies(test, body)
            return replace(formula, scope=ROOT, body=guarded)
        return map_children(formula, untype)

    task = _map_conditions(task, untype)
    actions = {
        name: replace(
            action,
            parameters=untyped(action.parameters),
            precondition=tested(action.parameters, action.precondition),
            effects=tuple(
                replace(
                    effect, variables=untyped(effect.variables), condition=tested(effect.variables, effect.condition)
                )
                for effect in action.effects
            ),
        )
        for name, action in task.world.domain.actions.items()
    }
    derived = {
        name: replace(rule, parameters=untyped(rule.parameters)) for name, rule in task.world.domain.derived.items()
    }
    predicates = {name: untyped(shape) for name, shape in domain.predicates.items()}
    predicates.update(dict.fromkeys(tests.values(), ((Var("x"), ROOT),)))
    measures = {name: untyped(shape) for name, shape in domain.quantities.items()}
    task = _with_domain(
        task, types={ROOT: ()}, predicates=predicates, actions=actions, derived=derived, quantities=measures
    )
    facts = Facts([*world.facts, *((test, name) for kind, test in tests.items() for name in world.members(kind))])
    return replace(task, world=replace(task.world, objects=dict.fromkeys(world.objects, ROOT), facts=facts, shared={}))


def tabulate_costs(task: ClassicalTask) -> ClassicalTask:
    """Each action costs one whole number or one function's value. A step with no cost given is ruled out."""
    world = task.world
    if world.functions is None:
        return _with_domain(task, actions={name: replace(a, cost=()) for name, a in world.domain.actions.items()})
    tables = {name: _cost_table(action, world) for name, action in world.domain.actions.items()}
    costs = {cost for _, table in tables.values() for cost in table.values()}
    scales = [10**n for n in range(MOST_DECIMALS + 1) if not n or max(costs, default=0) * 10**n <= MOST_SCALED_COST]
    exact = (scale for scale in scales if all(math.isclose(cost * scale, round(cost * scale)) for cost in costs))
    scale = next(exact, scales[-1])

    predicates, actions, facts = dict(world.domain.predicates), {}, list(world.facts)
    functions: dict[Fact, float] = {}
    for name, (variables, table) in tables.items():
        action, args = world.domain.actions[name], tuple(var for var, _ in variables)
        ranges = [world.members(kind) for _, kind in variables]
        if len(table) < (cells := math.prod(map(len, ranges))):
            predicates[priced := unused(f"{name}-has-cost", predicates)] = variables
            facts += [(priced, *values) for values in table]
            action = replace(action, precondition=all_of([action.precondition, Atom(priced, args)]))
        if len(distinct := set(table.values())) <= 1:
            actions[name] = replace(action, cost=(round(max(distinct, default=0) * scale),))
            continue
        actions[name] = replace(action, cost=(Atom(f"{name}-cost", args),))
        # unified-planning's validator balks at a value left out, even one that is never read.
        for values in product(*ranges) if cells <= MOST_FILLED_VALUES else table:
            functions[f"{name}-cost", *values] = round(table.get(values, 0) * scale)
    task = _with_domain(task, predicates=predicates, actions=actions)
    return replace(task, world=replace(task.world, facts=Facts(facts), functions=functions), cost_scale=scale)


def widen_signatures(task: ClassicalTask) -> ClassicalTask:
    """A predicate takes the narrowest types that cover its uses: real domains have ill-typed atoms."""
    world, domain = task.world, task.world.domain
    used = {name: [{kind} for _, kind in shape] for name, shape in domain.predicates.items()}

    def visit(formula: Formula, kinds: Mapping[Var, str]) -> None:
        if isinstance(formula, Atom):
            for column, term in zip(used[formula.predicate], formula.args, strict=True):
                column.add(kinds[term] if isinstance(term, Var) else world.objects[term])
        if isinstance(formula, Exists | ForAll):
            kinds = {**kinds, formula.var: str(formula.scope)}
        for part in children(formula):
            visit(part, kinds)

    visit(task.goal, {})
    for action in domain.actions.values():
        for formula, variables in formulas_of(action):
            visit(formula, dict(variables))
    for definition in domain.derived.values():
        visit(definition.body, dict(definition.parameters))
    for predicate, *names in world.facts:
        for column, name in zip(used[predicate], names, strict=True):
            column.add(world.objects[name])

    def covering(kinds: set[str]) -> str:
        lines = [domain.supertypes(kind) for kind in sorted(kinds)]
        return next((kind for kind in lines[0] if kind != ROOT and all(kind in line for line in lines)), ROOT)

    predicates = {
        name: tuple((var, covering(column)) for (var, _), column in zip(shape, used[name], strict=True))
        for name, shape in domain.predicates.items()
    }
    return _with_domain(task, predicates=predicates)


def with_goal_action(task: ClassicalTask) -> ClassicalTask:
    """The goal becomes the precondition of a last, free action, for planners that take only simple goals."""
    domain = task.world.domain
    met, finish = Atom(unused("goal-met", domain.predicates)), unused("finish", domain.actions)
    actions = {name: replace(a, precondition=all_of([a.precondition, Not(met)])) for name, a in domain.actions.items()}
    actions[finish] = Action(finish, (), task.goal, (Effect((), TRUE, (met,), ()),), ())
    task = _with_domain(task, predicates={**domain.predicates, met.predicate: ()}, actions=actions)
    return replace(task, goal=met, goal_action=finish)


PASSES = (drop_unused_definitions, untangle_types, tabulate_costs, widen_signatures)


def _is_acyclic(domain: Domain, kind: str) -> bool:
    return all(kind not in domain.supertypes(parent) for parent in domain.types[kind])


def _cost_table(action: Action, world: World) -> tuple[Parameters, dict[tuple[str, ...], float]]:
    """The parameters that an action's cost depends on, and the cost wherever the world gives every term of it."""
    atoms = [term for term in action.cost if isinstance(term, Atom)]
    kinds = {var: kind for var, kind in action.parameters if var in free_variables(all_of(atoms))}
    rows: list[tuple[dict[str, str], float]] = [({}, sum(term for term in action.cost if not isinstance(term, Atom)))]
    for atom in atoms:
        given = [(fact, value) for fact, value in (world.functions or {}).items() if fact[0] == atom.predicate]
        rows = [
            (joined, total + value)
            for binding, total in rows
            for fact, value in given
            if len(fact) == len(atom.args) + 1 and (joined := unify(atom.args, fact[1:], binding)) is not None
        ]
    table = {
        tuple(binding[var.name] for var in kinds): total
        for binding, total in rows
        if all(binding[var.name] in world.members(kind) for var, kind in kinds.items())
    }
    return tuple(kinds.items()), table


def _map_conditions(task: ClassicalTask, change: Callable[[Formula], Formula]) -> ClassicalTask:
    domain = task.world.domain
    actions = {
        name: replace(
            action,
            precondition=change(action.precondition),
            effects=tuple(replace(effect, condition=change(effect.condition)) for effect in action.effects),
        )
        for name, action in domain.actions.items()
    }
    derived = {name: replace(rule, body=change(rule.body)) for name, rule in domain.derived.items()}
    return replace(_with_domain(task, actions=actions, derived=derived), goal=change(task.goal))


def _with_domain(task: ClassicalTask, **changes: Any) -> ClassicalTask:
    domain = replace(task.world.domain, **changes, shared={})
    return replace(task, world=replace(task.world, domain=domain, shared={}))
