"""A standing rule limits every plan, and asks for none: what is said as a job or a state becomes a prohibition."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import with_properties
from wayword.logic.instructions import (
    OBJECT,
    Be,
    Clause,
    Description,
    Do,
    If,
    InOrder,
    Keep,
    Level,
    Never,
    Pronoun,
    Property,
    Reference,
    Role,
    Together,
    Unsettled,
    Whenever,
    nodes,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

_OPPOSITES = {Property("clean"): Property("dirty")}  # most things are neither
_RESTORING = ("close", "lock", "turn off")


def as_rule(clause: Clause, lexicon: Lexicon) -> Clause:
    match clause:
        case Together(parts):
            return Together(tuple(as_rule(part, lexicon) for part in parts))
        case Unsettled(readings) if any(isinstance(each, Be | Keep) for each in readings):
            return unsettled([as_rule(each, lexicon) for each in readings])
        case If(Be() | Level() as condition, Never(body, None), None):  # "if" and "unless" are about each moment
            return Never(Together((body, condition)))
        case If(Be(subject, (state,)), None, Never(body, None)):
            return Never(Together((body, Be(subject, (replace(state, negated=not state.negated),)))))
        case If(Unsettled((first, *_)), _, _):
            return as_rule(replace(clause, condition=first), lexicon)
        case Be() | Keep(Be(), None):
            return _for_each_moment(clause, clause.body if isinstance(clause, Keep) else clause)
        case InOrder((first, second), False):
            return _in_order(first, second, lexicon)
        case InOrder():
            raise NotUnderstood('Say it as a prohibition: "never ... until ...".')
    return clause


def _for_each_moment(clause: Clause, fact: Clause) -> Clause:
    """ "Everything in the cupboard must be clean" is "nothing that is not clean may be in the cupboard"."""
    if not isinstance(fact, Be) or not isinstance(subject := fact.subject, Description):
        return clause
    place = next((each for each in subject.properties if each.word in ("in", "on") and each.target), None)
    if place is None or subject.determiner not in ("all", "a") or any(each.target for each in fact.properties):
        return clause
    kind = replace(subject, determiner="a", properties=tuple(each for each in subject.properties if each != place))
    lacking = (
        with_properties(kind, [_OPPOSITES.get(each) or replace(each, negated=not each.negated)])
        for each in fact.properties
    )
    return Together(tuple(Never(Be(each, (place,))) for each in lacking))


def _in_order(first: Clause, second: Clause, lexicon: Lexicon) -> Clause:
    """ "Wash a mug before you put it away" is about each mug, and "close it after you open it" about each time."""
    earlier, later = (each.readings[0] if isinstance(each, Unsettled) else each for each in (first, second))
    if not isinstance(earlier, Do) or not isinstance(later, Do):
        return Never(second, until=first)
    thing, again = earlier.filler(OBJECT), later.filler(OBJECT)
    is_general = any(
        isinstance(n, Description) and n.determiner in ("a", "all") for n in (*nodes(earlier), *nodes(later))
    )
    senses = lexicon.senses(later.verb, [OBJECT])[:1]
    if len(later.roles) == 1 and any(senses == lexicon.senses(verb, [OBJECT])[:1] for verb in _RESTORING):
        is_one_thing = isinstance(thing, Pronoun) or isinstance(again, Pronoun) or thing == again
        if is_one_thing and is_general:
            raise NotUnderstood('Name each thing: "never leave the fridge open".')
        if is_one_thing and thing and again:
            named = again if isinstance(thing, Pronoun) else thing
            return Whenever(_with_object(earlier, named), _with_object(later, named))
    if isinstance(thing, Description) and isinstance(again, Pronoun):
        one = replace(thing, determiner="a") if thing.determiner == "all" else thing
        return Never(_with_object(later, one), until=_with_object(earlier, Pronoun("it")))
    return Never(second, until=first)


def _with_object(job: Do, thing: Reference) -> Do:
    return Do(job.verb, tuple(Role(OBJECT, thing) if role.word == OBJECT else role for role in job.roles))
