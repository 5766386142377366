"""What the examples have in common, said of roles and not of names, so that a check carries over to other things."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from wayword.logic.definitions import Parameters
from wayword.logic.formulas import Atom, Term, Var
from wayword.logic.truth import Binding
from wayword.worlds.world import World

MAX_ROLES = 6
_Cast = tuple[str, ...]  # who plays a role in each example


@dataclass(frozen=True, slots=True)
class Roles:
    variables: Parameters  # the subjects first
    bindings: tuple[Binding, ...]  # one for each example
    found_from: Mapping[Var, Var]


def find_roles(worlds: Sequence[World], subjects: Sequence[tuple[str, ...]], hidden: str) -> Roles:
    """The subjects; what is related to them as no other thing is, such as a key; and what alone is in some state, such
    as the robot's room, if it always has to do with them."""
    domain, casts = worlds[0].domain, list(zip(*subjects, strict=True))
    arities = {name: len(parameters) for name, parameters in domain.predicates.items() if name != hidden}
    relations = [name for name, arity in arities.items() if arity == 2]

    def related(cast: _Cast, name: str, side: int) -> list[list[str]]:
        return [[f[2 - side] for f in w.facts.matching(name, side, one)] for w, one in zip(worlds, cast, strict=True)]

    def add(options: list[list[str]], parent: int | None) -> None:
        cast = tuple(name for each in options for name in each)
        if all(len(each) == 1 for each in options) and len(casts) < MAX_ROLES and cast not in casts:
            casts.append(cast)
            parents.append(parent)

    parents: list[int | None] = [None] * len(casts)
    states = [name for name, arity in arities.items() if arity == 1 and name in domain.fluents]
    for number, cast in enumerate(casts):
        links = [related(cast, name, side) for name, side in product(relations, (0, 1))]
        for link in links:
            add(link, number)
        for options in ([[fact[1] for fact in world.facts.of(name)] for world in worlds] for name in states):
            if any(all(set(mine) <= set(linked) for mine, linked in zip(options, link, strict=True)) for link in links):
                add(options, None)
    kinds = [_common_type(worlds, cast) for cast in casts]
    names = [f"{kind.split()[0]}{number}" for number, kind in enumerate(kinds, 1)]
    bindings = tuple(dict(zip(names, players, strict=True)) for players in zip(*casts, strict=True))
    roles = list(map(Var, names))
    found_from = {role: roles[parent] for role, parent in zip(roles, parents, strict=True) if parent is not None}
    return Roles(tuple(zip(roles, kinds, strict=True)), bindings or tuple({} for _ in worlds), found_from)


def bearing_on(common: Collection[Atom], used: Collection[Term], read: Collection[str], roles: Roles) -> list[Atom]:
    """Of what the examples share by design or by chance, what may matter to a probe that uses some of the roles.

    That is all that is said of those roles and, in the predicates that its actions `read`, of the roles next to them.
    """
    core = list(used)
    for role in core:
        core += [parent for child, parent in roles.found_from.items() if child == role]
    near = {role for atom in common if atom.predicate in read and set(atom.args) & set(core) for role in atom.args}
    kept = (atom for atom in common if set(atom.args) <= (near.union(core) if atom.predicate in read else set(core)))
    return sorted(kept, key=repr)


def atoms_over(world: World, binding: Binding, hidden: str) -> set[Atom]:
    """The true facts that are about the players alone, said of their roles."""
    roles: dict[str, list[Var]] = {}
    for role, player in binding.items():
        roles.setdefault(player, []).append(Var(role))
    facts = (fact for fact in world.facts if fact[0] != hidden and all(name in roles for name in fact[1:]))
    return {Atom(fact[0], args) for fact in facts for args in product(*(roles[name] for name in fact[1:]))}


def _common_type(worlds: Sequence[World], cast: _Cast) -> str:
    first, *others = (world.domain.supertypes(world.objects[name]) for world, name in zip(worlds, cast, strict=True))
    return next(kind for kind in first if all(kind in kinds for kinds in others))
