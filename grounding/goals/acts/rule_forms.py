"""A standing rule limits every plan, and asks for none: what is said as a job or a state becomes a prohibition."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.talk.timing import OPPOSITE_BOUNDS, can_react
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.route_clauses import are_rooms, likeliest
from wayword.grammar.trees.subordinates import denied
from wayword.grammar.words.closed_classes import LEAVING, THING
from wayword.grounding.goals.clause_jobs import alternatives
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Again,
    Be,
    Clause,
    ClockTime,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Keep,
    Level,
    Never,
    Node,
    Pronoun,
    Property,
    Role,
    Several,
    Timed,
    Together,
    Unsettled,
    Wait,
    Whenever,
    nodes,
    rewrite,
    together,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import GO_VIA, Lexicon

_OPPOSITES = dict.fromkeys((Property("clean"), Property("washed")), Property("dirty"))  # most things are neither
_PLACES = ("in", "into", "on", "onto")
_RESULTS = {"close": "closed", "lock": "locked", "turn off": "off", "open": "open", "turn on": "on", "wash": "clean"}


def as_rule(clause: Clause, lexicon: Lexicon) -> Clause:
    # "Keep the windows shut" is about them all, and not just those here.
    clause = rewrite(clause, lambda node: replace(node, bare_plural=False) if isinstance(node, Description) else node)
    return _as_limit(_with_fixtures_of_room(clause, lexicon), lexicon)


def _with_fixtures_of_room(rule: Clause, lexicon: Lexicon) -> Clause:
    """ "Close the door when you leave the lab" is not about every door, nor is "the light" every light."""
    rooms = {node for node in nodes(likeliest(rule)) if isinstance(node, Description) and are_rooms(node, lexicon)}
    if len(rooms) != 1:
        return rule
    room, things = rooms.pop(), lexicon.things

    def its_own(node: Node) -> Node:
        if not isinstance(node, Description) or node != Description(node.noun) or node == room:
            return node
        is_fixture = node.noun == "door" or (things.sort_of(node.noun) == "fixed" and not things.can_hold(node.noun))
        if not is_fixture or len(things.find(node.noun).own) < 2:
            return node
        if room.determiner == "a":
            raise Ambiguous(f"I cannot tell which {node.noun} goes with which room: give a rule for each.")
        return replace(node, properties=(Property("of", room),))

    return rewrite(rule, its_own)


def _as_limit(clause: Clause, lexicon: Lexicon) -> Clause:
    match clause:
        case Never(body, until) if until and _is_needed_each_time(body, likeliest(until), lexicon):
            return _not_before(until, body, lexicon)
        case Never(Be(things, (Property("leaves", Several() | Description(_, "a") as area, False),)), None):
            area = replace(area, either=True) if isinstance(area, Several) else area
            return Keep(Be(things, (Property("in", area),)))  # it may go from one of those rooms to another
        case Timed(body) if isinstance(likeliest(body), Be):
            return replace(clause, body=Keep(body))
        case Either(parts) if all(isinstance(likeliest(part), Be) for part in parts):
            return Keep(clause)
        case Keep(Be(Description(noun, "name") as kind, states), None) if len(lexicon.things.find(noun).own) > 1:
            return Keep(Be(replace(kind, determiner="all"), states))  # "keep food in the galley"
        case Together((Be() as state, Do() as job)) if isinstance(job.filler(OBJECT), Pronoun):  # "serve it hot"
            return _not_before(state, job, lexicon)
        case Together(parts):
            bans = [part for part in parts if isinstance(part, Never)]
            kept = (part for part in parts if not any(_is_leave(part, ban) for ban in bans))
            return Together(tuple(_as_limit(part, lexicon) for part in kept))
        case Unsettled(readings) if any(isinstance(each, Be | Keep | Together) for each in readings):
            return unsettled([_as_limit(each, lexicon) for each in readings])
        case If(condition, then, otherwise) if all(map(_is_limit, filter(None, (then, otherwise)))):
            branches = [(main, holds) for main, holds in ((then, True), (otherwise, False)) if main]
            return together([_limited(main, _as_state(condition), holds) for main, holds in branches])
        case Be(Description(_, "no", _, 1) as none, states):  # "there must be no food in the lab"
            return Never(Be(replace(none, determiner="a"), states))
        case Keep(Be() as fact, None) | (Be() as fact):
            is_loose = lexicon.things.sort_of(getattr(fact.subject, "noun", "")) != "fixed"
            if is_loose and (limits := _for_each_moment(fact)):
                return limits
            if isinstance(subject := fact.subject, Description) and subject.determiner == "a" and subject.noun == THING:
                return rewrite(clause, lambda node: replace(node, determiner="all") if node == subject else node)
            if getattr(fact.subject, "determiner", "") == "a":
                raise NotUnderstood('I cannot tell whether that is about each one or just one: say "all", or name it.')
        case Do(_, (Role("object", Description(noun, "exactly", properties, count)), *_)):  # "carry only one thing"
            return Never(with_object(clause, Description(noun, "a", properties, count + 1)))
        case InOrder((first, second), False):
            return _duty(first, second) if _is_duty(clause) else _not_before(first, second, lexicon)
        case Do() if clause.filler("via") and not clause.filler(OBJECT):
            raise NotUnderstood('Say which ways are ruled out: "never use the lift".')
        case InOrder():
            raise NotUnderstood('Say it as a prohibition: "never ... until ...".')
    return clause


def _is_needed_each_time(job: Clause, first: Clause, lexicon: Lexicon) -> bool:
    """ "Never leave without closing the safe" is not met by its being closed at the start."""
    is_leaving = getattr(likeliest(job), "verb", "") in LEAVING
    return (is_leaving and isinstance(first, Be)) or (isinstance(first, Do) and bool(_result(first, lexicon)))


def _is_limit(clause: Clause) -> bool:
    clause = likeliest(clause)
    return all(map(_is_limit, clause.parts)) if isinstance(clause, Together) else isinstance(clause, Never | Keep | Be)


def _as_state(condition: Clause) -> Clause:
    match likeliest(condition):
        case Do("hold" | "carry", (Role("object", thing),)):
            return Be(YOU, (Property("has", thing),))
        case Together(parts) | Either(parts) as listed:
            return replace(listed, parts=tuple(map(_as_state, parts)))
    return likeliest(condition)


def _limited(limit: Clause, condition: Clause, holds: bool) -> Clause:
    """In a rule, "if" and "unless" are about each moment. The limit binds when the condition `holds`, or when not."""
    match likeliest(limit):
        case Together(parts):
            return Together(tuple(_limited(part, condition, holds) for part in parts))
        case Never(body, None):
            banned: Clause | None = body
        case Keep(fact, None) | (Be() as fact):
            banned = denied(likeliest(fact))
        case _:
            banned = None
    if banned and isinstance(condition, Do):  # "unless you have washed it"
        return Never(InOrder((condition, banned))) if holds else Never(banned, until=condition)
    if not banned or not (when := condition if holds else _contrary(condition)):
        raise NotUnderstood('I cannot tell when that holds: say "never ... while ...".')
    return Never(Together((banned, when)))


def _contrary(condition: Clause) -> Clause | None:
    if isinstance(condition, Level) and condition.comparison in OPPOSITE_BOUNDS:
        return replace(condition, comparison=OPPOSITE_BOUNDS[condition.comparison])
    if isinstance(condition, Be) and (states := alternatives(condition.properties[0]) if condition.properties else []):
        return _contrary(Either(tuple(Be(condition.subject, (each,)) for each in states)))
    if not isinstance(condition, Together | Either):
        return denied(condition)
    parts = tuple(filter(None, map(_contrary, condition.parts)))
    if len(parts) < len(condition.parts):
        return None
    return Either(parts) if isinstance(condition, Together) else Together(parts)


def _for_each_moment(fact: Be) -> Clause | None:
    """ "Everything in the cupboard must be clean" is "nothing that is not clean may be in the cupboard"."""
    if not isinstance(subject := fact.subject, Description):
        return None
    place = next((each for each in subject.properties if each.word in _PLACES and each.target), None)
    if place is None or subject.determiner not in ("all", "a") or any(each.target for each in fact.properties):
        return None
    kind = replace(subject, determiner="a", properties=tuple(each for each in subject.properties if each != place))
    if place.target and place.word in ("into", "onto"):
        return Together(
            tuple(
                Never(Do("put", (Role(OBJECT, _lacking(kind, each)), Role(place.word, place.target))))
                for each in fact.properties
            )
        )
    return Together(tuple(Never(Be(_lacking(kind, each), (place,))) for each in fact.properties))


def _is_leave(job: Clause, ban: Never) -> bool:
    """Whether the job only says what the ban leaves: "take the stairs, not the lift", "go in only after knocking"."""
    if isinstance(job, InOrder):
        return job.parts[-1] == ban.body
    ways = [role.filler for role in ban.body.roles] if isinstance(ban.body, Do) and ban.body.verb == "avoid" else []
    return isinstance(job, Do) and any(Property("is", way, negated=True) in nodes(job) for way in ways)


def _is_duty(clause: InOrder) -> bool:
    """ "After slicing it, put it away" asks for that each time. "Serve it after slicing it" only says when."""
    job = likeliest(clause.parts[1])
    is_handing_over = isinstance(job, Do) and job.verb in ("serve", "give", "hand", "offer", "use", "enter")
    return clause.said_with_after and not (clause.said_backwards and is_handing_over)


def _duty(earlier: Clause, later: Clause) -> Clause:
    if isinstance(later, Again) and any(getattr(node, "determiner", "") == "a" for node in nodes(earlier)):
        later = later.body  # "after opening a door, close it again"
    if not can_react(likeliest(earlier), later):
        raise NotUnderstood('Name each thing, or say it as a prohibition: "never leave the fridge open".')
    match likeliest(earlier):
        case Do(_, (Role("via", way),)):
            earlier = Do(GO_VIA, (Role(OBJECT, way),))
    return Whenever(earlier, later)


def _not_before(first: Clause, second: Clause, lexicon: Lexicon) -> Clause:
    """ "Wash a mug before you put it away" is about each mug, and "shut it before you start" about each time."""
    earlier, later = likeliest(first), likeliest(second)
    again = later.filler(OBJECT) if isinstance(later, Do) else None
    match earlier:
        case Wait(ClockTime() as time):
            return Timed(Never(second), "until", time)
        case Be(Description() as subject, (needed,)) if isinstance(later, Be) and isinstance(later.subject, Pronoun):
            place, *others = later.properties  # "... before they go in the cupboard"
            if others or place.word not in _PLACES or not place.target or place.negated:
                raise NotUnderstood('Say it as a prohibition: "never ... until ...".')
            return Never(Do("put", (Role(OBJECT, _lacking(subject, needed)), Role(place.word, place.target))))
        case Be() if isinstance(later, Be) and any(each.inverse for each in later.properties):
            raise NotUnderstood("I cannot tell where that goes: name the place.")
        case Be(Description() as subject, (needed,)) if isinstance(later, Do) and isinstance(again, Pronoun):
            return Never(with_object(later, _lacking(subject, needed)))
        case Be() if contrary := denied(earlier):
            return Never(Together((second, contrary)))
        case Do(_, (Role("object", thing),)) if state := _result(earlier, lexicon):
            named = again if isinstance(thing, Pronoun) and again else thing
            if getattr(named, "determiner", "") in ("the", "name"):  # it may have been undone since
                job = rewrite(later, lambda node: named if node == Pronoun("it") else node)
                return Never(Together((job, Be(named, (_lack_of(Property(state)),)))))
    kind = earlier.filler(OBJECT) if isinstance(earlier, Do) else None
    if (
        isinstance(earlier, Do)
        and isinstance(later, Do)
        and isinstance(kind, Description)
        and isinstance(again, Pronoun)
    ):
        one = replace(kind, determiner="a") if kind.determiner == "all" else kind
        return Never(with_object(later, one), until=with_object(earlier, Pronoun("it")))
    return Never(second, until=first)


def _result(job: Do, lexicon: Lexicon) -> str | None:
    """The state that it leaves, if that can be lost again."""
    senses = lexicon.senses(job.verb, [OBJECT])[:1] if len(job.roles) == 1 else None
    alike = (state for verb, state in _RESULTS.items() if senses and senses == lexicon.senses(verb, [OBJECT])[:1])
    return next(alike, None)


def _lacking(kind: Description, state: Property) -> Description:
    one = replace(kind, determiner="a") if kind.determiner == "all" else kind
    return replace(one, properties=tuple(dict.fromkeys((*one.properties, _lack_of(state)))))


def _lack_of(state: Property) -> Property:
    return _OPPOSITES.get(state) or replace(state, negated=not state.negated)
