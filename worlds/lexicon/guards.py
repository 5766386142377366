"""What a domain's actions say about its words: which objects each one suits, and what it changes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from wayword.logic.formulas import ANY, Atom, Does, Formula, Term, Var, all_of, any_of, conjuncts
from wayword.worlds.domain import ROOT, Action, Domain


def fact_guard(atom: Atom, domain: Domain) -> Formula:
    """Some action adds it for such objects and, if any deletes it, some action deletes it for them."""
    sides = []
    for side in added, deleted:
        guards = [
            action_guard(action, dict(zip(changed.args, atom.args, strict=True)), domain)
            for action in domain.actions.values()
            for changed in side(action, everywhere=True)
            if changed.predicate == atom.predicate
        ]
        sides += [any_of(guards)] if guards else []
    return all_of(sides)


def action_guard(action: Action, binding: Mapping[Var, Term] | Mapping[Term, Term], domain: Domain) -> Formula:
    """The types of some parameters, be they declared or tested by static predicates."""
    tests = [Atom(kind, (var,)) for var, kind in action.parameters if kind not in (ROOT, *domain.predicates)]
    tests += [
        part
        for part in conjuncts(action.precondition)
        if isinstance(part, Atom) and len(part.args) == 1 and part.predicate in domain.static
    ]
    values: dict[Term, Term] = dict(binding.items())
    return all_of(Atom(test.predicate, (values[test.args[0]],)) for test in tests if test.args[0] in values)


def added(action: Action, *, everywhere: bool = False) -> Iterator[Atom]:
    """With `everywhere`, under quantifiers too."""
    return (atom for effect in action.effects if everywhere or not effect.variables for atom in effect.adds)


def deleted(action: Action, *, everywhere: bool = False) -> Iterator[Atom]:
    return (atom for effect in action.effects if everywhere or not effect.variables for atom in effect.deletes)


def changed_parameters(action: Action) -> list[Var]:
    """Those that the action is done to. The place that a move leaves is not among them."""
    changed = {arg for atom in (*added(action), *deleted(action, everywhere=True)) for arg in atom.args}
    moves = {(atom.predicate, atom.args[:-1]) for atom in movements(action)}
    left = {atom.args[-1] for atom in deleted(action) if (atom.predicate, atom.args[:-1]) in moves}
    left -= {arg for atom in movements(action) for arg in atom.args}
    return [var for var, _ in action.parameters if var in changed - left]


def movements(action: Action) -> list[Atom]:
    """The facts that it adds in place of one that differs only in its last argument."""
    gone = {(atom.predicate, atom.args[:-1]) for atom in deleted(action) if atom not in added(action)}
    return [atom for atom in added(action) if atom.args and (atom.predicate, atom.args[:-1]) in gone]


def event(action: Action, binding: Mapping[Var, Term]) -> Does:
    args: list[Term] = [binding.get(var, ANY) for var, _ in action.parameters]
    while args and args[-1] == ANY:
        args.pop()
    return Does(action.name, tuple(args))
