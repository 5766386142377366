"""Which facts exclude each other, found from the domain's actions (after Helmert 2009)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

from wayword.logic.formulas import Atom, Fact, Formula, Not, Term, Var, conjuncts
from wayword.logic.truth import ground
from wayword.worlds.domain import Action, Domain

if TYPE_CHECKING:
    from wayword.worlds.world import World

# Predicates, each with the argument positions that form the key. No step raises the number of true facts with one key.
Invariant: TypeAlias = dict[str, tuple[int, ...]]

_MAX_CHECKS = 2000  # of one candidate against one action: about 20 ms


def split(literals: Iterable[Formula]) -> tuple[list[Fact], list[Fact]]:
    """The facts that the ground literals state, and those that they deny."""
    stated: dict[bool, dict[Fact, None]] = {True: {}, False: {}}
    for literal in literals:
        atom = literal.body if isinstance(literal, Not) else literal
        if isinstance(atom, Atom) and not any(isinstance(term, Var) for term in atom.args):
            stated[atom is literal][ground(atom, {})] = None
    return list(stated[True]), list(stated[False])


def clash(world: World, true: list[Fact], false: list[Fact]) -> bool:
    if not set(true).isdisjoint(false):
        return True
    if len(true) < 2:
        return False
    domain = world.domain
    if "invariants" not in domain.shared:
        domain.shared["invariants"] = list(_search(domain))
    for invariant in domain.shared["invariants"]:
        for key in [key for key, count in Counter(_keys(invariant, true)).items() if count > 1]:
            if _keys(invariant, [fact for name in invariant for fact in world.facts.of(name)]).count(key) <= 1:
                return True
    return False


def displaces(world: World, later: Formula, earlier: Formula) -> bool:
    """A likely exclusion that cannot be proved: one step trades the two facts, or both give one thing's only place."""
    true, _ = split([later, earlier])
    if len(true) < 2 or not {true[0][0], true[1][0]} <= world.domain.fluents:
        return False
    new, old = true
    if new[0] == old[0]:
        subjects = [fact[1] for fact in world.facts.of(new[0])]
        return len(new) == 3 and new[1] == old[1] and 0 < len(subjects) == len(set(subjects))
    for action in world.domain.actions.values():
        for effect in action.effects:
            for added in (atom for atom in effect.adds if atom.predicate == new[0]):
                values: dict[Term, str] = dict(zip(added.args, new[1:], strict=True))
                for deleted in (atom for atom in effect.deletes if atom.predicate == old[0]):
                    shared = [values[t] == name for t, name in zip(deleted.args, old[1:], strict=True) if t in values]
                    if shared and all(shared):
                        return True
    return False


def _keys(invariant: Invariant, facts: list[Fact]) -> list[tuple[str, ...]]:
    return [tuple(fact[position + 1] for position in invariant[fact[0]]) for fact in facts if fact[0] in invariant]


def _search(domain: Domain) -> Iterator[Invariant]:
    """A candidate that fails is tried again with a predicate more."""
    adding: dict[str, list[str]] = {}
    for name, action in domain.actions.items():
        for atom in (atom for effect in action.effects for atom in effect.adds):
            adding.setdefault(atom.predicate, []).append(name)
    candidates: list[Invariant] = [
        {name: positions}
        for name in sorted(domain.fluents)
        for size in range(max(len(domain.predicates[name]) - 1, 0), len(domain.predicates[name]) + 1)
        for positions in combinations(range(len(domain.predicates[name])), size)
    ]
    seen, checks = {frozenset(candidate.items()) for candidate in candidates}, 0
    for candidate in candidates:
        repairs = None
        for name in dict.fromkeys(name for predicate in candidate for name in adding.get(predicate, ())):
            checks += 1
            if (repairs := _repairs(candidate, domain.actions[name])) is not None:
                break
        if repairs is None:
            yield candidate
        if checks > _MAX_CHECKS:
            return
        for repair in repairs or ():
            if (key := frozenset(repair.items())) not in seen:
                seen.add(key)
                candidates.append(repair)


def _repairs(candidate: Invariant, action: Action) -> list[Invariant] | None:
    """None if the action keeps the candidate; otherwise the larger candidates that it might keep."""

    def key(atom: Atom) -> tuple[Term, ...]:
        return tuple(atom.args[position] for position in candidate[atom.predicate])

    required = conjuncts(action.precondition)
    sure = [effect for effect in action.effects if not effect.variables and not conjuncts(effect.condition)]
    consumed = [atom for effect in sure for atom in effect.deletes if atom in required]
    spent: set[str] = set()
    for effect in action.effects:
        for added in (atom for atom in effect.adds if atom.predicate in candidate):
            if effect.variables:
                return []
            # Two adds are paid for by different predicates, or they could share one deleted fact.
            paying = {a.predicate for a in consumed if a.predicate in candidate and key(a) == key(added)} - spent
            if not paying:
                return [
                    {**candidate, atom.predicate: tuple(map(atom.args.index, key(added)))}
                    for atom in consumed
                    if atom.predicate not in candidate and set(key(added)) <= set(atom.args)
                ]
            spent.add(min(paying))
    return None
