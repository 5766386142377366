"""A durative action that overlaps no other, as one step: its start and then its end, with nothing between them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wayword.logic.definitions import Parameters
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Arithmetic,
    Atom,
    Compare,
    Equal,
    Exists,
    Expression,
    Formula,
    Quantity,
    Term,
    Var,
    all_of,
    any_of,
    conjuncts,
    map_children,
    map_quantities,
    negate,
    substitute,
)
from wayword.worlds.domain import Action, Effect, Update


@dataclass(frozen=True)
class DurativeAction:
    name: str
    parameters: Parameters
    duration: Expression
    at_start: Formula
    later: Formula  # over all, and at the end; with no derived predicate that the start changes
    start_effects: Sequence[Effect]
    end_effects: Sequence[Effect]
    cost: tuple[float | Atom, ...] = ()


def as_one_step(action: DurativeAction) -> Action:
    """What is tested after the start is regressed through the start's effects."""
    start = action.start_effects
    later = _regressed(action.later, start)
    if later == FALSE:
        raise InputError("it needs another action to run at the same time, as its start undoes what its end needs")
    updated_again = {update.target for effect in action.end_effects for update in effect.updates}
    effects = [_end_effect(effect, start) for effect in action.end_effects]
    lasting = [part for effect in start for part in _lasting(effect, effects, updated_again)]
    precondition = all_of([action.at_start, later])
    return Action(action.name, action.parameters, precondition, (*lasting, *effects), action.cost, action.duration)


def needed_overlap(durative: Iterable[DurativeAction], steps: Sequence[Action]) -> str | None:
    """The refusal of a domain in which an action needs a fact that only lasts while another one runs."""
    lasting = {atom.predicate for step in steps for effect in step.effects for atom in effect.adds}
    for action in durative:
        passing = {atom.predicate for effect in action.start_effects for atom in effect.adds} - lasting
        for step in (step for step in steps if step.name != action.name):
            for need in conjuncts(step.precondition):
                if isinstance(need, Atom) and need.predicate in passing:
                    cause = f"{step.name} needs {need.predicate}, which holds only while {action.name} runs"
                    return f"actions that must overlap (required concurrency) cannot be planned with: {cause}"
    return None


def _regressed(formula: Formula, effects: Sequence[Effect]) -> Formula:
    """What must hold before the effects, for the formula to hold after them."""
    if isinstance(formula, Atom):
        adding = any_of(_causes(formula, effect, atom) for effect in effects for atom in effect.adds)
        deleting = any_of(_causes(formula, effect, atom) for effect in effects for atom in effect.deletes)
        return any_of([adding, all_of([formula, negate(deleting)])])
    if isinstance(formula, Compare):
        return Compare(
            _regressed_value(formula.left, effects), formula.relation, _regressed_value(formula.right, effects)
        )
    return all_of([map_children(formula, lambda part: _regressed(part, effects))])


def _causes(fact: Atom, effect: Effect, changed: Atom) -> Formula:
    """When the effect's change is a change of this fact."""
    if changed.predicate != fact.predicate:
        return FALSE
    apart: dict[Var, Term] = {var: Var(f"{var.name}'") for var, _ in effect.variables}
    args = [apart.get(arg, arg) if isinstance(arg, Var) else arg for arg in changed.args]
    same = [Equal(one, other) for one, other in zip(fact.args, args, strict=True) if one != other]
    cause = all_of([substitute(effect.condition, apart), *same])
    for var, kind in effect.variables:
        cause = Exists(Var(f"{var.name}'"), kind, cause)
    return cause


def _regressed_value(expression: Expression, effects: Sequence[Effect]) -> Expression:
    def after(quantity: Quantity) -> Expression:
        value: Expression = quantity
        for effect in effects:
            for update in (update for update in effect.updates if update.target.name == quantity.name):
                if update.target != quantity or effect.variables or effect.condition != TRUE:
                    raise InputError(f"it uses {quantity.name} after its start may or may not have changed it")
                value = value_after(update, value)
        return value

    return map_quantities(expression, after)


def value_after(update: Update, old: Expression) -> Expression:
    if update.kind == "assign":
        return update.value
    return Arithmetic("+" if update.kind == "increase" else "-", old, update.value)


def _end_effect(effect: Effect, start: Sequence[Effect]) -> Effect:
    updates = []
    for update in effect.updates:
        update, old = (
            replace(update, value=_regressed_value(update.value, start)),
            _regressed_value(update.target, start),
        )
        if old != update.target and effect.condition != TRUE:
            raise InputError(f"it changes {update.target.name} at its start, and on a condition at its end")
        updates.append(update if old == update.target else Update("assign", update.target, value_after(update, old)))
    return replace(effect, condition=_regressed(effect.condition, start), updates=tuple(updates))


def _lasting(effect: Effect, end: Sequence[Effect], updated_again: set[Quantity]) -> Iterator[Effect]:
    """An effect of the start, less what the end takes back. In one step, an add wins over a delete by itself."""
    restored = [atom for other in end if other.condition == TRUE and not other.variables for atom in other.adds]
    deletes = tuple(atom for atom in effect.deletes if atom not in restored)
    updates = tuple(update for update in effect.updates if update.target not in updated_again)
    if deletes or updates:
        yield replace(effect, adds=(), deletes=deletes, updates=updates)
    for added in effect.adds:
        undone = any_of(_causes(added, other, atom) for other in end for atom in other.deletes)
        if undone != TRUE:
            yield Effect(effect.variables, all_of([effect.condition, negate(undone)]), (added,), ())
