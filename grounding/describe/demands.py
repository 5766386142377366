"""A goal as a flat list of demands over chosen objects, in a form in which two goals can be compared."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wayword.grounding.goals.events import result_of
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Always,
    And,
    Atom,
    Does,
    Equal,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Not,
    Or,
    Until,
    Var,
    all_of,
    any_of,
    children,
    conjuncts,
    free_variables,
    map_children,
    negate,
    substitute,
    walk,
)
from wayword.worlds.lexicon.entries import changes

_MOST_EXPANDED = 400


class Choice(NamedTuple):
    scope: tuple[str, ...]
    count: int  # type: ignore[assignment]


@dataclass
class Demands:
    parts: list[Formula] = field(default_factory=list)
    choices: dict[Var, Choice] = field(default_factory=dict)  # the parts' free variables


def demands_of(goal: Formula, scene: Scene) -> Demands:
    demands = Demands()
    parts = list(dict.fromkeys(_flattened(_simplified(goal, scene), scene, demands.choices)))
    finals = set(parts)
    demands.parts = [p for p in parts if not (isinstance(p, Eventually) and finals.issuperset(conjuncts(p.body)))]
    return demands


def _simplified(formula: Formula, scene: Scene) -> Formula:
    """With negations pushed in where words can follow them, and with what no step changes worked out."""
    if (
        isinstance(formula, Atom | Equal)
        and not free_variables(formula)
        and not changes(formula, scene.world.whole_domain)
    ):
        return TRUE if scene.holds(formula) else FALSE
    profile = scene.world.profile
    if isinstance(formula, Atom) and formula.predicate == profile.robot_at and profile.has_rooms:
        return Atom(profile.near, formula.args)  # the same, for what stands in a room
    match formula := map_children(formula, lambda part: _simplified(part, scene)):
        case And(parts):
            return all_of(parts)
        case Or(parts):
            return any_of(parts)
        case Not(Eventually(body)):
            return Always(negate(body))
        case Not(body):
            return negate(body)
        case Eventually(body) | Always(body) if body in (TRUE, FALSE):
            return body
    return formula


def _flattened(formula: Formula, scene: Scene, choices: dict[Var, Choice]) -> Iterator[Formula]:
    for part in conjuncts(formula):
        match part:
            case Exists(var, scope, body, count):
                names, body = _narrowed(var, scope, body, scene)
                compared = any(
                    isinstance(each, Equal) and str in map(type, (each.left, each.right)) for each in walk(body)
                )
                if len(names) == count or (compared and count == 1):
                    cases = [_simplified(substitute(body, {var: name}), scene) for name in names]
                    yield from _flattened((all_of if len(names) == count else any_of)(cases), scene, choices)
                else:
                    choices[own := Var(f"v{len(choices)}")] = Choice(names, count)
                    yield from _flattened(substitute(body, {var: own}), scene, choices)
            case ForAll(var, scope, body) if len(names := _members(scope, scene)) <= _MOST_EXPANDED:
                cases = [_simplified(substitute(body, {var: name}), scene) for name in names]
                yield from _flattened(all_of(cases), scene, choices)
            case Not(Exists(var, tuple() as scope, body, 1)):
                yield from _flattened(ForAll(var, scope, negate(body)), scene, choices)
            case Not(Or(parts)):
                yield from _flattened(all_of(map(negate, parts)), scene, choices)
            case Always(Not(Does() as step)) if state := result_of(step, scene.world.domain):
                never = Always(negate(state))
                yield Until(state, never, weak=True) if not free_variables(state) and scene.holds(state) else never
            case Always(And(parts)):
                yield from _flattened(all_of(map(Always, parts)), scene, choices)
            case Always(ForAll(var, scope, body)):
                yield from _flattened(ForAll(var, scope, Always(body)), scene, choices)
            case _:
                yield part


def _members(scope: str | tuple[str, ...], scene: Scene) -> tuple[str, ...]:
    return tuple(scene.members(scope) if isinstance(scope, str) else scope)


def _narrowed(var: Var, scope: str | tuple[str, ...], body: Formula, scene: Scene) -> tuple[tuple[str, ...], Formula]:
    """What is fixed about the variable goes into its scope."""
    names = _members(scope, scene)
    rest: list[Formula] = []
    for part in conjuncts(body):
        if free_variables(part) == [var] and not changes(part, scene.world.domain):
            names = tuple(scene.such_that(part, var, names))
        elif isinstance(part, Exists) and part.var != var:
            names, inner = _narrowed(var, names, part.body, scene)
            rest.append(Exists(part.var, part.scope, inner, part.count))
        else:
            rest.append(part)
    return names, all_of(rest)


def comparable(demands: Demands, scene: Scene) -> frozenset[Hashable]:
    """Equal for goals that differ only in order, in the names of variables, or in "in" for "directly in"."""

    def uses(var: Var) -> list[str]:
        return sorted(repr(shape(part, {var: "?"}, scene)) for part in demands.parts if var in free_variables(part))

    ordered = sorted(demands.choices, key=lambda var: (sorted(demands.choices[var].scope), uses(var)))
    names: dict[Var, Hashable] = {
        var: (index, frozenset(demands.choices[var].scope), demands.choices[var].count)
        for index, var in enumerate(ordered)
    }
    return frozenset(shape(part, names, scene) for part in demands.parts)


def shape(formula: Formula, names: dict[Var, Hashable], scene: Scene) -> Hashable:
    """The formula with its lists unordered. A variable stands as `names` has it, or else as nothing."""
    if isinstance(formula, Atom | Does | Equal):
        args = (formula.left, formula.right) if isinstance(formula, Equal) else formula.args
        terms = [names.get(arg) if isinstance(arg, Var) else arg for arg in args]
        head = formula.predicate if isinstance(formula, Atom) else getattr(formula, "action", "=")
        profile = scene.world.profile
        if head == profile.inside and profile.has_holders and scene.world.objects.get(str(terms[1])) != "room":
            head = profile.placed
        head = profile.holding if head == "carried" and profile.has_holders else head
        return type(formula).__name__, head, frozenset(terms) if head in ("=", profile.next_to) else tuple(terms)
    if isinstance(formula, Exists | ForAll):
        scope = formula.scope if isinstance(formula.scope, str) else frozenset(formula.scope)
        inner = shape(formula.body, {**names, formula.var: len(names)}, scene)
        return type(formula).__name__, scope, getattr(formula, "count", 0), inner
    parts = [shape(part, names, scene) for part in children(formula)]
    weak = isinstance(formula, Until) and formula.weak
    return type(formula).__name__, weak, frozenset(parts) if isinstance(formula, And | Or) else tuple(parts)
