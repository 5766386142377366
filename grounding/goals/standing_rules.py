"""A world's standing rules, as formulas."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace

from wayword.grammar.generate.from_trees import say
from wayword.grammar.parsing import NotUnderstood, parse
from wayword.grounding.goals.lowering import candidates, ground
from wayword.grounding.goals.prohibitions import known_prohibitions
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import Unmatched
from wayword.logic.definitions import predicates_in
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Formula, all_of, comparisons
from wayword.logic.instructions import (
    Be,
    Clause,
    Description,
    Do,
    If,
    InOrder,
    Level,
    Never,
    Role,
    Together,
    Unsettled,
    nodes,
)
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World


def standing_rules(world: World, *, partly_known: bool = False) -> dict[str, Formula]:
    """Each rule's text, and what it demands from this state on. A rule about several matches covers them all.

    Raises InputError for a rule that cannot be read, or that names a thing which the world lacks. If the world is
    only `partly_known`, as a robot's belief is, such a rule binds what has been seen.
    """
    rules = {}
    differences: dict[int, set[str]] = {}
    for rule in world.rules:
        key = ("rule in force", world.lexicon_source, world.verbs, world.profile.speaker, partly_known, rule)
        known: _InForce | None = world.shared.get(key)
        if known is None or not known.still_holds(world, differences):
            formula = _lowered(rule, world, partly_known)
            known = world.shared[key] = _InForce(formula, world, _watched(rule, formula, world))
        rules[rule] = known.formula
    return rules


@dataclass(frozen=True)
class _InForce:
    """A rule as it was last lowered. Its formula is good until something changes that it could depend on."""

    formula: Formula
    world: World
    watched: frozenset[str] | None  # the objects that it may be about; None if it could be about anything

    def still_holds(self, world: World, differences: dict[int, set[str]]) -> bool:
        """`differences` keeps the objects that have changed since each earlier state, for the next rule."""
        old = self.world
        is_same_moment = (world.clock, world.numbers) == (old.clock, old.numbers)
        if world.objects is not old.objects or not (is_same_moment or not comparisons(self.formula)):
            return False
        if world.facts is old.facts or self.watched is None:
            return world.facts is old.facts
        if id(old.facts) not in differences:
            differences[id(old.facts)] = {fact[1] for fact in old.facts.changes_to(world.facts) if fact[1:]}
        return self.watched.isdisjoint(differences[id(old.facts)])


def _watched(rule: str, formula: Formula, world: World) -> frozenset[str] | None:
    """A rule about plain kinds and where they lie depends on nothing but the facts about them."""
    said = [node for tree in world.shared["rule", world.lexicon_source, rule] for node in nodes(tree)]
    is_plain = all(isinstance(node, Never | Do | Role | Description | Unsettled) for node in said)
    if not is_plain or not predicates_in(formula) <= {*world.profile.containment}:
        return None
    kinds = (replace(node, determiner="all") for node in said if isinstance(node, Description))
    return frozenset(name for kind in kinds for name in candidates(kind, world))


def _lowered(rule: str, world: World, partly_known: bool) -> Formula:
    key = ("rule", world.lexicon_source, rule)
    is_new = key not in world.shared
    try:
        trees = world.shared.get(key) or _trees(rule, world)
        failures: list[Exception] = []
        for tree in trees:
            try:
                grounded = ground(_as_rule(tree), world, is_rule=True)
            except (Unmatched, NotUnderstood) as failure:
                failures.append(failure)
                continue
            if grounded.guesses:
                raise NotUnderstood(f"{grounded.guesses[0]} A rule must leave no doubt.")
            if is_new and grounded.goal == TRUE and not partly_known:
                warnings.warn(f"{world.name}: the rule {rule!r} applies to nothing in this world", stacklevel=2)
            world.shared[key] = trees
            return grounded.goal
        if not isinstance(failures[0], Unmatched):
            raise failures[0]
    except NotUnderstood as failure:
        raise InputError(f"{world.name}: the rule {rule!r} is not understood. {failure}") from None
    if is_new and not partly_known:
        raise InputError(f"{world.name}: the rule {rule!r} names something that the world lacks. {failures[0]}")
    world.shared[key] = trees
    return all_of(known_prohibitions(_as_rule(trees[0]), world, is_rule=True))  # "the mug on the desk" has moved


def _trees(rule: str, world: World) -> list[Clause]:
    """Only a rule that the grammar does not take whole needs the networks."""
    try:
        return list(parse(rule, lexicon_of(world)))
    except NotUnderstood as refusal:
        found = interpret(rule, world, lambda tree: ground(_as_rule(tree), world, is_rule=True))
        if found.decision == "act" and found.reading.tree:
            return [found.reading.tree]
        if found.decision != "refuse" and found.reading.tree:
            raise NotUnderstood(f'If it means "{say(found.reading.tree)}", say so.') from None
        raise refusal from None


def _as_rule(clause: Clause) -> Clause:
    """ "Always wash it before you hand it over" limits plans: it does not ask every plan to do both."""
    if isinstance(clause, Together):
        return Together(tuple(map(_as_rule, clause.parts)))
    match clause:  # "never go in unless you have the badge" is about the moment of going in
        case If(condition, Never(body, None), None) if isinstance(condition, Be | Level):
            return Never(Together((body, condition)))
        case If(Be(subject, (state,)), None, Never(body, None)):
            return Never(Together((body, Be(subject, (replace(state, negated=not state.negated),)))))
    if isinstance(clause, InOrder):
        vague = any(isinstance(node, Description) and node.determiner in ("a", "all") for node in nodes(clause))
        if vague or clause.immediately or clause.said_backwards or len(clause.parts) > 2:
            raise NotUnderstood('Say it as a prohibition: "never ... until ...".')
        return Never(clause.parts[1], until=clause.parts[0])
    return clause
