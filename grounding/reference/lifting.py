"""Descriptions as formulas, for rules and prohibitions, in which they hold of each moment."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.reference.matching import Matcher
from wayword.logic.formulas import (
    FALSE,
    Atom,
    Equal,
    Exists,
    Formula,
    Term,
    Var,
    all_of,
    any_of,
    conjuncts,
    map_children,
    negate,
    substitute,
)
from wayword.logic.instructions import YOU, Description, Property, Several
from wayword.worlds.lexicon.entries import X, Y, changes


@dataclass(frozen=True, slots=True)
class Lifted:
    scope: tuple[str, ...]  # all that fit the noun and the properties that no step changes
    condition: Formula  # about X: the properties that a step can change


def lifted(matcher: Matcher, description: Description, *, places: bool = False) -> Lifted:
    """With `places`, where a thing is counts as changeable too, and not only its states."""
    description = matcher.with_noun(description)
    conditions = {each: _changeable(matcher, each, places) for each in description.properties}
    fixed = tuple(each for each, condition in conditions.items() if condition is None)
    found = matcher.matches(replace(description, determiner="all", properties=fixed), doors=description.noun == THING)
    scope = tuple(name for name in matcher.ranked(description, found) if name in matcher.scene.world.objects)
    if scope and matcher.lexicon.things.rooms.keys() >= set(scope):
        _check_states_of_rooms(matcher, description, scope)
    return Lifted(scope, all_of(condition for condition in conditions.values() if condition is not None))


def _check_states_of_rooms(matcher: Matcher, description: Description, rooms: tuple[str, ...]) -> None:
    """In "a room that has something hot", it is not the room that is hot."""
    for each in (each for each in description.properties if each.target is None):
        senses = matcher.lexicon.entries.adjectives.of(each.word)
        if senses and not any(matcher.scene.such_that(all_of(sense.needs), X, rooms) for sense in senses):
            raise NotUnderstood(f'I cannot tell how a room could be "{each.word}".')


def _changeable(matcher: Matcher, each: Property, places: bool) -> Formula | None:
    """None for a property that is fixed."""
    lexicon, scene, target = matcher.lexicon, matcher.scene, each.target
    if each.scale or each.use or each.amount:
        return None
    options: list[Formula | None]
    if target is None:
        if not lexicon.can_change(each.word):
            return None
        options = [sense.meaning.formula for sense in lexicon.entries.adjectives.of(each.word)]
    elif each.word == "is":  # "anything hot or dirty"
        parts = target.parts if isinstance(target, Several) else (target,)
        bare = [part for part in parts if isinstance(part, Description) and part.noun == THING and part.properties]
        options = [_all_changeable(matcher, part, places) for part in bare] if len(bare) == len(parts) else []
    elif places and isinstance(target, Description) and _has_states(matcher, target):
        options = [*_related_to_changing(matcher, each, target)]
    elif places and target != YOU and not isinstance(target, Several) and getattr(target, "determiner", "") != "no":
        formulas = [sense.meaning.formula for sense in lexicon.relations.of(each.word) if not sense.last_resort]
        names = matcher.targets(target, None) if any(changes(f, scene.world.domain) for f in formulas) else ()
        values: list[dict[Var, Term]] = [{X: name, Y: X} if each.inverse else {Y: name} for name in names]
        options = [scene.decided(substitute(formula, value)) for formula in formulas for value in values]
    else:
        return None
    if not options or None in options:
        return None
    condition = any_of(option for option in options if option is not None)
    return negate(condition) if each.negated else condition


def _all_changeable(matcher: Matcher, description: Description, places: bool) -> Formula | None:
    parts = [_changeable(matcher, each, places) for each in description.properties]
    return None if None in parts else all_of(part for part in parts if part is not None)


def _has_states(matcher: Matcher, target: Description) -> bool:
    states = (each for each in target.properties if each.target is None)
    return target.count == 1 and any(matcher.lexicon.can_change(each.word) for each in states)


def _related_to_changing(matcher: Matcher, each: Property, target: Description) -> Iterator[Formula]:
    """ "a room with something hot in it" is about whatever is hot at that moment."""
    inner, other = lifted(matcher, target), Var("related")
    values: dict[Var, Term] = {X: other, Y: X} if each.inverse else {Y: other}
    found = []
    for sense in (sense for sense in matcher.lexicon.relations.of(each.word) if not sense.last_resort):
        needs = sense.needs_by_variable[X if each.inverse else Y]
        scope = matcher.scene.such_that(all_of(needs), X if each.inverse else Y, inner.scope)
        relation = all_of(part for part in conjuncts(sense.meaning.formula) if part not in needs)
        body = all_of([substitute(_spelt_out(relation, matcher), values), substitute(inner.condition, {X: other})])
        found.append(Exists(other, tuple(scope), body) if scope else FALSE)
    if found:
        yield negate(any_of(found)) if target.determiner == "no" else any_of(found)


def _spelt_out(relation: Formula, matcher: Matcher) -> Formula:
    """Who owns what is known to the language alone, so a plan is given the pairs."""
    if not isinstance(relation, Atom) or relation.predicate in matcher.scene.world.domain.predicates:
        return map_children(relation, lambda part: _spelt_out(part, matcher))
    if relation.predicate in matcher.scene.world.domain.derived or len(relation.args) != 2:
        return relation
    return any_of(all_of(map(Equal, relation.args, fact[1:])) for fact in matcher.scene.of(relation.predicate))
