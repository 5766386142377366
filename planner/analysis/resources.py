"""Which actions and facts bear on the numbers that a task tests."""

from __future__ import annotations

from wayword.logic.definitions import predicates_under
from wayword.logic.formulas import TIMES, TRUE, And, Atom, Formula, Quantity, comparisons, quantities
from wayword.worlds.domain import Action, Domain


def tested(goal: Formula, domain: Domain) -> set[str]:
    """The quantities that the goal or the domain's conditions compare, and those that they are worked out from."""
    names = {quantity.name for test in [*comparisons(goal), *domain.tests] for quantity in quantities(test)}
    if not names:
        return names
    updates = [update for action in domain.actions.values() for effect in action.effects for update in effect.updates]
    durations = [action.duration for action in domain.actions.values() if action.duration is not None]
    if any(time.name in names for time in TIMES):
        names.update(quantity.name for duration in durations for quantity in quantities(duration))
    while (
        more := {q.name for update in updates if update.target.name in names for q in quantities(update.value)} - names
    ):
        names |= more
    return names


def required_values(action: Action, domain: Domain) -> list[Quantity]:
    """Without which the action can never be taken, its cost aside."""
    key = "required values", action.name
    if key not in domain.shared:
        updates = [u for e in action.effects if not e.variables and e.condition == TRUE for u in e.updates]
        read = [action.duration or 0.0, *(u.value for u in updates), *(u.target for u in updates if u.kind != "assign")]
        effects = [effect for other in domain.actions.values() for effect in other.effects] if updates else []
        given = {u.target.name for effect in effects for u in effect.updates if u.kind == "assign"}
        given |= {*domain.totals, *(time.name for time in TIMES)}
        needed = [quantity for expression in read for quantity in quantities(expression) if quantity.name not in given]
        domain.shared[key] = [q for q in dict.fromkeys(needed) if Atom(q.name, q.args) not in action.cost]
    values: list[Quantity] = domain.shared[key]
    return values


def numeric_needs(goal: Formula, domain: Domain) -> tuple[frozenset[str], frozenset[str]]:
    """The actions that change a tested quantity, and the predicates on which such a change, or a tested sum, rests."""
    names = tested(goal, domain)
    effects = [
        (action.name, effect.condition)
        for action in (domain.actions.values() if names else ())
        for effect in action.effects
        if any(update.target.name in names for update in effect.updates)
    ]
    conditions = [condition for _, condition in effects]
    conditions += [total.condition for name, total in domain.totals.items() if name in names]
    return frozenset(name for name, _ in effects), frozenset(predicates_under(And(tuple(conditions)), domain.derived))
