"""Events and states: what is true for one moment only, what lasts, and the step that brings a state about."""

from __future__ import annotations

from wayword.logic.definitions import predicates_under
from wayword.logic.formulas import (
    TRUE,
    Atom,
    Does,
    Formula,
    Next,
    Not,
    Or,
    all_of,
    any_of,
    conjuncts,
    negate,
    walk,
)
from wayword.worlds.domain import Action, Domain
from wayword.worlds.lexicon.guards import added, deleted


def is_event(formula: Formula) -> bool:
    return any(isinstance(part, Does) for part in walk(formula))


def lasting(formula: Formula) -> Formula:
    """The formula less its events."""
    return all_of(part for part in conjuncts(formula) if not is_event(part))


def step_for(literal: Formula, domain: Domain) -> Formula | None:
    """The step, if there is just one, whose own purpose is this state of one thing: `does open(x)` for `open(x)`."""
    atom = literal.body if isinstance(literal, Not) else literal
    if not isinstance(atom, Atom) or len(atom.args) != 1:
        return None
    names = set()
    for action in domain.actions.values():
        for changed in (added if atom is literal else deleted)(action, everywhere=True):
            if changed.predicate == atom.predicate:
                is_first = bool(action.parameters) and changed.args == (action.parameters[0][0],)
                names.add(domain.signature(action.name)[0] if is_first else "")
    return Does(names.pop(), atom.args) if len(names) == 1 and "" not in names else None


def comes_about(state: Formula, domain: Domain, meanwhile: Formula, *, after: Formula = TRUE) -> Formula:
    """True at, or just before, each step that makes the state true while `meanwhile` is, from a state `after`."""
    if isinstance(state, Or) and is_event(state):
        return any_of(comes_about(part, domain, meanwhile, after=after) for part in state.parts)
    step = state if is_event(state) else step_for(state, domain)
    if step and after == TRUE:
        return all_of([step, meanwhile])
    return all_of([after, TRUE if step else negate(state), Next(all_of([step or state, meanwhile]))])


def is_changed_by(condition: Formula, state: Formula, domain: Domain) -> bool:
    """Whether a step that brings the state about may change the condition too."""
    wanted = predicates_under(state, domain.derived)
    steps = {part.action for part in walk(state) if isinstance(part, Does)}
    tested = predicates_under(condition, domain.derived)
    side = deleted if isinstance(state, Not) else added

    def brings(action: Action) -> bool:
        return domain.signature(action.name)[0] in steps or any(atom.predicate in wanted for atom in side(action))

    changes = (
        atom
        for action in filter(brings, domain.actions.values())
        for atom in (*added(action, everywhere=True), *deleted(action, everywhere=True))
    )
    return any(atom.predicate in tested for atom in changes)
