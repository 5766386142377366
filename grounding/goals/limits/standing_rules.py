"""A world's standing rules, as formulas."""

from __future__ import annotations

import warnings
from contextlib import suppress
from dataclasses import dataclass, replace

from wayword.grammar.generate.from_trees import say
from wayword.grammar.parsing import NotUnderstood, parse
from wayword.grammar.refusal import Ambiguous
from wayword.grounding.goals.acts.rule_forms import as_rule
from wayword.grounding.goals.limits.prohibitions import known_prohibitions
from wayword.grounding.goals.lowering import candidates, ground
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import Grounded, Unmatched
from wayword.logic.definitions import predicates_in
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    TRUE,
    Always,
    Atom,
    Exists,
    Formula,
    all_of,
    any_of,
    comparisons,
    conjuncts,
    is_temporal,
    negate,
)
from wayword.logic.instructions import (
    AtEnd,
    Clause,
    Description,
    Do,
    If,
    Keep,
    Never,
    Pronoun,
    Property,
    Role,
    Unsettled,
    Whenever,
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
                grounded = ground(as_rule(tree, lexicon_of(world)), world, is_rule=True)
            except Ambiguous:
                raise
            except (Unmatched, NotUnderstood) as failure:
                failures.append(failure)
                continue
            if grounded.guesses:
                raise NotUnderstood(f"{grounded.guesses[0]} A rule must leave no doubt.")
            if is_new and not partly_known:
                _check(rule, grounded, world)
            world.shared[key] = trees
            return _if_disturbed(grounded.goal, world) if _is_about_leaving(grounded.instruction) else grounded.goal
        if not isinstance(failures[0], Unmatched):
            raise failures[0]
    except NotUnderstood as failure:
        raise InputError(f"{world.name}: the rule {rule!r} is not understood. {failure}") from None
    if is_new and not partly_known:
        raise InputError(f"{world.name}: the rule {rule!r} names something that the world lacks. {failures[0]}")
    world.shared[key] = trees
    return all_of(
        known_prohibitions(as_rule(trees[0], lexicon_of(world)), world, is_rule=True)
    )  # "the mug on the desk" has moved


def _is_about_leaving(rule: Clause) -> bool:
    return isinstance(rule.body if isinstance(rule, Never) else rule, AtEnd)


def _if_disturbed(goal: Formula, world: World) -> Formula:
    """ "Never leave a door open" does not send the robot to one that it has had nothing to do with."""
    parts = conjuncts(goal)
    return all_of(p if is_temporal(p) or world.holds(p) else any_of([Always(negate(p)), p]) for p in parts)


def _check(rule: str, grounded: Grounded, world: World) -> None:
    """A rule must bind something that it names, and must not be an errand in disguise."""
    named = [term for _, terms in grounded.talk.meanings for term in terms]
    is_about_a_person = named and isinstance(named[0], str) and world.is_person(named[0])
    if grounded.goal == TRUE and (is_about_a_person or _has_all_it_names(grounded.instruction, world)):
        raise NotUnderstood("I cannot tell what it rules out for the robot.")
    if grounded.goal == TRUE:
        warnings.warn(f"{world.name}: the rule {rule!r} applies to nothing in this world", stacklevel=2)
    if world.clash(conjuncts(grounded.goal)):
        raise NotUnderstood("As I read it, no plan could keep it.")
    for part in conjuncts(grounded.goal):
        if isinstance(part, Exists) and not is_temporal(part) and not _is_errand(part, world):
            raise NotUnderstood('I cannot tell which of them that is about: name them, with "or".')
        is_a_place = isinstance(part, Atom) and part.predicate in (world.profile.robot_in, world.profile.near)
        if is_a_place and part != grounded.goal and not any(isinstance(n, AtEnd) for n in nodes(grounded.instruction)):
            raise NotUnderstood(
                'It would have every plan end there. Say which way is ruled out: "never go from a to b".'
            )
        if world.profile.has_holders and _is_errand(part, world) and not world.holds(part):
            raise NotUnderstood('It would have every plan move things. Say it as a prohibition: "never ...".')


def _is_errand(demand: Formula, world: World) -> bool:
    if isinstance(demand, Exists) and not is_temporal(demand):
        return any(_is_errand(part, world) for part in conjuncts(demand.body))
    return isinstance(demand, Atom) and (len(demand.args) > 1 or demand.predicate == world.profile.holding)


def _has_all_it_names(rule: Clause, world: World) -> bool:
    """Then a rule that binds nothing was misread, unless its condition is not met yet."""
    if any(isinstance(node, If | Whenever) for node in nodes(rule)):
        return False
    general = [node for node in nodes(rule) if isinstance(node, Description) and Pronoun("it") not in nodes(node)]
    with suppress(Unmatched, NotUnderstood):
        return all(len(candidates(_in_any_state(kind, world), world)) >= kind.count for kind in general)
    return False


def _in_any_state(kind: Description, world: World) -> Description:
    lexicon = lexicon_of(world)
    is_loose = lexicon.things.sort_of(kind.noun) == "portable"

    def can_change(each: Property) -> bool:
        if each.target is None:
            return lexicon.can_change(each.word)
        return each.word == "with" or (is_loose and each.word in ("in", "on"))

    return Description(kind.noun, "all", tuple(each for each in kind.properties if not can_change(each)))


def _trees(rule: str, world: World) -> list[Clause]:
    """Only a rule that the grammar does not take whole needs the networks."""
    try:
        return list(parse(rule, lexicon_of(world), is_rule=True))
    except NotUnderstood as refusal:
        found = interpret(rule, world, lambda tree: ground(as_rule(tree, lexicon_of(world)), world, is_rule=True))
        if found.decision == "act" and found.reading.tree:
            return [found.reading.tree]
        if found.decision != "refuse" and isinstance(found.reading.tree, Never | Keep):
            raise NotUnderstood(f'If it means "{say(found.reading.tree)}", say so.') from None
        raise refusal from None
