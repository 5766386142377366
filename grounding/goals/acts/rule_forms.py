"""A standing rule limits every plan, and asks for none: what is said as a job or a state becomes a prohibition."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.route_clauses import likeliest
from wayword.grammar.trees.sequencing import denied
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

_OPPOSITES = dict.fromkeys((Property("clean"), Property("washed")), Property("dirty"))  # most things are neither
_RESULTS = {"close": "closed", "lock": "locked", "turn off": "off", "open": "open", "turn on": "on"}
_RESTORED = ("closed", "locked", "off")


def as_rule(clause: Clause, lexicon: Lexicon) -> Clause:
    match clause:
        case Together(parts):
            bans = [part for part in parts if isinstance(part, Never)]
            kept = (part for part in parts if not any(_is_leave(part, ban) for ban in bans))
            return Together(tuple(as_rule(part, lexicon) for part in kept))
        case Unsettled(readings) if any(isinstance(each, Be | Keep) for each in readings):
            return unsettled([as_rule(each, lexicon) for each in readings])
        case If(Be() | Level() as condition, Never(body, None), None):  # "if" and "unless" are about each moment
            return Never(Together((body, condition)))
        case If(condition, None, Never() | Keep() | Be() as main) if contrary := denied(condition):
            return as_rule(If(contrary, main), lexicon)
        case If(Be() | Level() as condition, Keep(fact, None) | (Be() as fact), None) if contrary := denied(fact):
            return Never(Together((contrary, condition)))
        case If(Unsettled((first, *_)), _, _):
            return as_rule(replace(clause, condition=first), lexicon)
        case Be() | Keep(Be(), None) if lexicon.things.sort_of(_noun(clause)) != "fixed":
            return _for_each_moment(clause, clause.body if isinstance(clause, Keep) else clause)
        case InOrder((first, second), False):
            return _in_order(first, second, lexicon, is_duty=clause.said_with_after)
        case Do() if [role.word for role in clause.roles] == ["via"]:
            raise NotUnderstood('Say which ways are ruled out: "never use the lift".')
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
    return Together(tuple(Never(Be(_lacking(kind, each), (place,))) for each in fact.properties))


def _noun(clause: Clause) -> str:
    return next((node.noun for node in nodes(clause) if isinstance(node, Description)), "")


def _is_leave(job: Clause, ban: Never) -> bool:
    """Whether the job only says what the ban leaves: "take the stairs, not the lift", "go in only after knocking"."""
    if isinstance(job, InOrder):
        return job.parts[-1] == ban.body
    ways = [role.filler for role in ban.body.roles] if isinstance(ban.body, Do) and ban.body.verb == "avoid" else []
    return isinstance(job, Do) and any(Property("is", way, negated=True) in nodes(job) for way in ways)


def _in_order(first: Clause, second: Clause, lexicon: Lexicon, *, is_duty: bool) -> Clause:
    """ "Wash a mug before you put it away" is about each mug, and "close it after you open it" about each time."""
    earlier, later = likeliest(first), likeliest(second)
    if not isinstance(later, Do):
        return Never(second, until=first)
    again = later.filler(OBJECT)
    match earlier:
        case Be(Description() as kind, (needed,)) if isinstance(again, Pronoun):
            return Never(_with_object(later, _lacking(kind, needed)))
    if not isinstance(earlier, Do):
        return Never(Together((second, contrary))) if (contrary := denied(earlier)) else Never(second, until=first)
    thing = earlier.filler(OBJECT)
    is_general = any(
        isinstance(n, Description) and n.determiner in ("a", "all") for n in (*nodes(earlier), *nodes(later))
    )
    is_one_thing = isinstance(thing, Pronoun) or isinstance(again, Pronoun) or thing == again
    named = again if isinstance(thing, Pronoun) else thing
    state = _result(earlier, lexicon)
    if _result(later, lexicon) in _RESTORED and (is_duty or (is_one_thing and state not in _RESTORED)):
        if is_general:
            raise NotUnderstood('Name each thing: "never leave the fridge open".')
        if is_one_thing and named:
            return Whenever(_with_object(earlier, named), _with_object(later, named))
        return Whenever(earlier, later)
    if state and named and not is_general:  # it may have been undone since
        undone = Be(named, (Property(state, negated=True),))
        return Never(Together((_with_object(later, named) if is_one_thing else second, undone)))
    if isinstance(thing, Description) and isinstance(again, Pronoun):
        one = replace(thing, determiner="a") if thing.determiner == "all" else thing
        return Never(_with_object(later, one), until=_with_object(earlier, Pronoun("it")))
    return Never(second, until=first)


def _result(job: Do, lexicon: Lexicon) -> str | None:
    """The state that it leaves, if another step can undo that."""
    senses = lexicon.senses(job.verb, [OBJECT])[:1] if len(job.roles) == 1 else None
    alike = (state for verb, state in _RESULTS.items() if senses and senses == lexicon.senses(verb, [OBJECT])[:1])
    return next(alike, None)


def _lacking(kind: Description, state: Property) -> Description:
    one = replace(kind, determiner="a") if kind.determiner == "all" else kind
    lack = _OPPOSITES.get(state) or replace(state, negated=not state.negated)
    return replace(one, properties=(*one.properties, lack))


def _with_object(job: Do, thing: Reference) -> Do:
    return Do(job.verb, tuple(Role(OBJECT, thing) if role.word == OBJECT else role for role in job.roles))
