"""Events and states: what is true for one moment only, what lasts, and the step that brings a state about."""

from __future__ import annotations

from wayword.logic.definitions import predicates_in, predicates_under
from wayword.logic.formulas import (
    ANY,
    TRUE,
    Atom,
    Does,
    Exists,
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
from wayword.worlds.world import World


def is_event(formula: Formula) -> bool:
    return any(isinstance(part, Does) for part in walk(formula))


def is_emptying(effect: Formula) -> bool:
    return isinstance(effect, Not) and isinstance(effect.body, Exists)


def lasting(formula: Formula) -> Formula:
    """The formula less its events."""
    return all_of(part for part in conjuncts(formula) if not is_event(part))


def beginnings(effect: Formula) -> list[Formula]:
    """Someone is not led off before their turn, though the job is only done when they are left."""
    return [Does("lead", part.args) for part in conjuncts(effect) if isinstance(part, Does) and part.action == "leave"]


def step_for(literal: Formula, domain: Domain) -> Formula | None:
    """The step, if there is just one, whose own purpose is this state of one thing: `does open(x)` for `open(x)`."""
    atom = literal.body if isinstance(literal, Not) else literal
    if not isinstance(atom, Atom) or len(atom.args) != 1:
        return None
    steps: set[Formula | None] = set()
    for action in domain.actions.values():
        for changed in (added if atom is literal else deleted)(action, everywhere=True):
            if changed.predicate == atom.predicate:
                variables = [var for var, _ in action.parameters]
                place = variables.index(changed.args[0]) if changed.args[0] in variables else None
                name = domain.signature(action.name)[0]
                steps.add(None if place is None else Does(name, (*[ANY] * place, *atom.args)))
    return steps.pop() if len(steps) == 1 else None


def result_of(step: Does, domain: Domain) -> Formula | None:
    """The reverse of `step_for`."""
    action = domain.actions.get(step.action)
    if not action or len(step.args) != 1:
        return None
    results: list[Formula] = [
        *(Atom(a.predicate, step.args) for a in added(action)),
        *(Not(Atom(a.predicate, step.args)) for a in deleted(action)),
    ]
    return next((state for state in results if step_for(state, domain) == step), None)


def comes_about(state: Formula, world: World, meanwhile: Formula, *, after: Formula = TRUE) -> Formula:
    """True at, or just before, each step that makes the state true while `meanwhile` is, from a state `after`."""
    if isinstance(state, Or):
        return any_of(comes_about(part, world, meanwhile, after=after) for part in state.parts)
    step = state if is_event(state) else step_for(state, world.domain) or _setting_down(state, world)
    if step and after == TRUE:
        return all_of([step, meanwhile])
    return all_of([after, TRUE if step else negate(state), Next(all_of([step or state, meanwhile]))])


def _setting_down(state: Formula, world: World) -> Formula | None:
    """A thing comes to be somewhere by a step that lets go of it, or by being carried in."""
    profile, domain = world.profile, world.domain
    if not profile.has_holders:
        return None
    if not isinstance(state, Atom) or state.predicate not in (*profile.containment, profile.next_to):
        return state if profile.robot_in in predicates_in(state) else None
    if isinstance(state.args[0], str) and world.is_person(state.args[0]):
        return all_of([Does("leave", state.args[:1]), state])
    letting_go = (a for a in domain.actions.values() if any(x.predicate == profile.holding for x in deleted(a)))
    return all_of([any_of(Does(domain.signature(action.name)[0], state.args[:1]) for action in letting_go), state])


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
