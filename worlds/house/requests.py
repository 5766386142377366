"""What the robot does with people only when a goal asks for it: it must not lead or follow anyone as a short cut."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING

from wayword.logic.formulas import (
    Atom,
    Does,
    Exists,
    Fact,
    ForAll,
    Formula,
    Not,
    Scope,
    Term,
    Var,
    all_of,
    any_of,
    children,
    map_children,
)

if TYPE_CHECKING:
    from wayword.worlds.house.model import House

_ACT_OF = {"look": "look", "say": "say", "ask": "ask", "lead": "lead", "leave": "lead", "follow": "follow"}
_ACT_OF_STATE = {"leading": "lead", "led": "lead", "following": "follow on"}
_PERMISSIONS = ("may_lead", "bound_for", "following", "trailing")  # facts that last only as long as one goal


def requested(house: House, goal: Formula) -> tuple[frozenset[str], dict[Fact, bool]]:
    """The features that the goal needs, and the changes of fact that let them be used as it asks."""
    acts = {"lead"} if house.facts.of("leading") else set()
    changes = {fact: False for name in _PERMISSIONS for fact in house.facts.of(name)}
    for act, scopes in _requests(goal, {}, True):
        acts.add(act)
        if act in ("lead", "follow"):
            people = [name for name in _members(house, scopes[0] if scopes else "thing") if house.is_person(name)]
            if act == "lead":
                changes |= {("may_lead", name): True for name in people}
            else:
                changes |= {("bound_for", *pair): True for pair in product(people, _members(house, scopes[1]))}
    if "follow on" in acts and house.facts.of("following") and house.holds(goal):  # any other goal stops it
        changes = {fact: value for fact, value in changes.items() if fact[0] not in ("following", "trailing")}
    return frozenset(acts), {fact: value for fact, value in changes.items() if (fact in house.facts) != value}


def spelt_out(house: House, formula: Formula, wanted: bool = True) -> Formula:
    """The goal in terms of the domain's own facts, where the two differ."""
    if isinstance(formula, Not):
        return Not(spelt_out(house, formula.body, not wanted))
    if not isinstance(formula, Atom):
        return map_children(formula, lambda part: spelt_out(house, part, wanted))
    name, args = formula.predicate, formula.args
    if name == "open" and "sprung doors" in house.features and _may_be(house, args[0], "self_closing"):
        return any_of([formula, Atom("held_open", args)])
    is_barred_place = name in ("in", "placed") and not wanted and "lead" in house.acts
    if is_barred_place and (isinstance(args[1], Var) or house.objects.get(args[1]) == "room"):
        along = Atom("led" if name == "in" else "leading", args[:1])
        return any_of([formula, all_of([along, Atom("robot_in", args[1:])])])
    return formula


def _may_be(house: House, term: Term, predicate: str) -> bool:
    return isinstance(term, Var) or (predicate, term) in house.facts


def _members(house: House, scope: Scope) -> Collection[str]:
    return house.members(scope) if isinstance(scope, str) else scope


def _requests(formula: Formula, scopes: Mapping[Var, Scope], wanted: bool) -> Iterator[tuple[str, list[Scope]]]:
    if isinstance(formula, Atom | Does):
        act = _ACT_OF.get(formula.action) if isinstance(formula, Does) else _ACT_OF_STATE.get(formula.predicate)
        if act and wanted:
            args = [(arg,) if isinstance(arg, str) else scopes.get(arg, "place") for arg in formula.args]
            yield "follow on" if act == "follow" and len(args) < 2 else act, args
        return
    if isinstance(formula, Exists | ForAll):
        scopes = {**scopes, formula.var: formula.scope}
    for part in children(formula):
        yield from _requests(part, scopes, wanted != isinstance(formula, Not))
