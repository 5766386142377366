"""A world with only what numeric PDDL has: texts become objects, and the clock and sums become fluents.

Numbers that nothing tests are left out, so a task that needs none stays classical.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from math import prod

from wayword.logic.arithmetic import key_of
from wayword.logic.definitions import Total, predicates_in
from wayword.logic.facts import Facts
from wayword.logic.formulas import (
    CLOCK,
    DAY,
    FALSE,
    STARTED,
    TIME_OF_DAY,
    TIMES,
    TRUE,
    Arithmetic,
    Atom,
    Compare,
    Does,
    Equal,
    Exists,
    Expression,
    Fact,
    Formula,
    Quantity,
    Var,
    all_of,
    any_of,
    map_children,
    negate,
    substitute,
    walk,
)
from wayword.logic.truth import Trace
from wayword.planner.analysis.resources import tested
from wayword.worlds.domain import ROOT, WAIT, Action, Effect, GroundAction, Update
from wayword.worlds.pddl.names import unused
from wayword.worlds.pddl.passes import MOST_FILLED_VALUES
from wayword.worlds.world import World

_TEXT = Var("text")
_SECONDS, _SECONDS_OF_DAY = Quantity("wait-seconds", (_TEXT,)), Quantity("wait-less-days", (_TEXT,))
_USUAL_WAITS = ("1", "10", "60", "600", "3600")  # of which a planner can make up any other


def with_plain_numbers(world: World, goal: Formula, steps: Iterable[GroundAction]) -> World:
    """The texts that a step may have are those of the goal and of these steps."""
    domain, names = world.domain, tested(goal, world.domain)
    is_timed = any(time.name in names for time in TIMES)
    values = {key: value for key, value in {**(world.functions or {}), **world.numbers}.items() if key[0] in names}
    shapes = {name: shape for name, shape in domain.quantities.items() if name in names}
    if world.profile.has_rooms:  # a validator balks at a value left out, and a house reads none that it lacks
        for name, shape in shapes.items():
            if prod(map(len, ranges := [world.members(kind) for _, kind in shape])) <= MOST_FILLED_VALUES:
                values = {(name, *args): 0.0 for args in product(*ranges) if args} | values
    totals = {Quantity(name): total for name, total in domain.totals.items() if name in names}
    for quantity, total in totals.items():
        shapes[quantity.name] = ()
        values[(quantity.name,)] = _start_value(world, quantity)
        if isinstance(total.amount, Quantity):
            amounts = (key_of(total.amount, {total.var.name: name}) for name in world.members(total.type))
            values |= {key: world.number(key) or 0.0 for key in amounts}
            shapes[total.amount.name] = domain.quantities[total.amount.name]
    for time in (time for time in TIMES if time.name in names or (time == CLOCK and is_timed)):
        shapes[time.name], values[(time.name,)] = (), _start_value(world, time)

    objects, predicates, facts, actions = dict(world.objects), dict(domain.predicates), list[Fact](), {}
    texts = _texts(world, goal, steps, is_timed)
    for name, action in domain.actions.items():
        if action.takes_text:
            if not texts.get(name):
                continue
            predicates[listed := unused(f"text-of-{name}", predicates)] = ((_TEXT, ROOT),)
            facts += [(listed, text) for text in texts[name]]
            objects |= {text: ROOT for text in texts[name] if text not in objects}
            precondition = all_of([action.precondition, Atom(listed, (_TEXT,))])
            action = replace(action, parameters=(*action.parameters, (_TEXT, ROOT)), precondition=precondition)
        effects = [replace(e, updates=tuple(u for u in e.updates if u.target.name in names)) for e in action.effects]
        effects += _ticks(action, names) if is_timed else []
        effects += [effect for quantity, total in totals.items() for effect in _sum(quantity, total, action, world)]
        actions[name] = replace(action, effects=tuple(effects), duration=1.0)
    for quantity in (_SECONDS, _SECONDS_OF_DAY) if is_timed and WAIT.name in texts else ():
        shapes[quantity.name] = ((_TEXT, ROOT),)
        values |= {(quantity.name, name): 0.0 for name in objects}
        values |= {(quantity.name, t): float(t) % DAY if quantity != _SECONDS else float(t) for t in texts[WAIT.name]}
    shown = {name: domain.signature(name) for name in actions}
    plain = replace(
        domain, predicates=predicates, actions=actions, shown_as=shown, quantities=shapes, totals={}, shared={}
    )
    return World(
        plain, objects, Facts([*world.facts, *facts]) if facts else world.facts, world.functions, numbers=values
    )


def _start_value(world: World, quantity: Quantity) -> float:
    return Trace(world).value(quantity) or 0.0


def _texts(world: World, goal: Formula, steps: Iterable[GroundAction], is_timed: bool) -> dict[str, dict[str, None]]:
    """For each action that takes a text and has a use."""
    domain, steps = world.domain, list(steps)
    found = {}
    for name in (name for name, action in domain.actions.items() if action.takes_text):
        shown, arity = domain.signature(name)
        given = [part.args[arity:] for part in walk(goal) if isinstance(part, Does) and part.action == shown]
        texts = [args[0] if args and isinstance(args[0], str) else "1" for args in given]
        texts += [step.args[-1] for step in steps if step.name == name]
        texts += _USUAL_WAITS if is_timed and name == WAIT.name else ()
        if texts:
            found[name] = dict.fromkeys(texts)
    return found


def _ticks(action: Action, names: set[str]) -> list[Effect]:
    seconds: Expression = _SECONDS if action.duration is None else action.duration
    updates = [Update("increase", CLOCK, seconds), *[Update("assign", STARTED, CLOCK)] * (STARTED.name in names)]
    effects = [Effect((), TRUE, (), (), tuple(updates))]
    if TIME_OF_DAY.name in names:
        later = Arithmetic("+", TIME_OF_DAY, _SECONDS_OF_DAY if action.duration is None else seconds)
        cases = {Compare(later, "<", DAY): later, Compare(later, ">=", DAY): Arithmetic("-", later, DAY)}
        effects += [Effect((), case, (), (), (Update("assign", TIME_OF_DAY, value),)) for case, value in cases.items()]
    return effects


def _sum(quantity: Quantity, total: Total, action: Action, world: World) -> Iterator[Effect]:
    """An object's amount is added as the step makes it count, and taken off as the step ends that."""
    counted = Var("counted")
    before = _renamed(world.domain.inlined(substitute(total.condition, {total.var: counted})))
    written = {atom.predicate for effect in action.effects for atom in effect.adds + effect.deletes}
    if written.isdisjoint(predicates_in(before)):
        return
    after, variables = _regressed(before, action), ((counted, total.type),)
    amount = substitute(Compare(total.amount, "==", 0.0), {total.var: counted})
    assert isinstance(amount, Compare)
    yield Effect(variables, all_of([negate(before), after]), (), (), (Update("increase", quantity, amount.left),))
    yield Effect(variables, all_of([before, negate(after)]), (), (), (Update("decrease", quantity, amount.left),))


def _renamed(formula: Formula) -> Formula:
    """With bound variables that no action's parameters can be taken for."""
    if isinstance(formula, Exists):
        var = Var(f"{formula.var.name} of sum")
        formula = replace(formula, var=var, body=substitute(formula.body, {formula.var: var}))
    return map_children(formula, _renamed)


def _regressed(formula: Formula, action: Action) -> Formula:
    """What must hold before the action for the formula to hold after it."""
    if not isinstance(formula, Atom):
        return map_children(formula, lambda part: _regressed(part, action))

    def changed_by(effect: Effect, atom: Atom) -> Formula:
        if atom.predicate != formula.predicate:
            return FALSE
        condition = all_of([effect.condition, *map(Equal, atom.args, formula.args)])
        for var, kind in effect.variables:
            condition = Exists(var, kind, condition)
        return condition

    added = any_of(changed_by(effect, atom) for effect in action.effects for atom in effect.adds)
    deleted = any_of(changed_by(effect, atom) for effect in action.effects for atom in effect.deletes)
    return any_of([added, all_of([formula, negate(deleted)])])
