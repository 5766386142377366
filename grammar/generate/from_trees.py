"""Instruction trees back to English that the grammar reads as the same tree."""

from __future__ import annotations

from wayword.grammar.generate.noun_phrases import (
    copula,
    listing,
    number_word,
    phrase,
    predicate_of,
    predicative,
    with_article,
)
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Again,
    Assigned,
    AtEnd,
    Be,
    Behind,
    Clause,
    ClockTime,
    Description,
    Do,
    Duration,
    Either,
    If,
    InOrder,
    Inquiry,
    Keep,
    Level,
    Never,
    Pronoun,
    Reference,
    Tell,
    Timed,
    Times,
    Together,
    Unsettled,
    Wait,
    Whenever,
)
from wayword.worlds.lexicon.knowledge.measures import degrees

__all__ = ["asked", "listing", "number_word", "phrase", "say", "sentence", "statement", "time_words", "with_article"]

_PARTICLES = ("on", "off", "up", "down", "out", "away", "back", "over")
_TIME_UNITS = (("hour", 3600), ("minute", 60))


def sentence(words: str) -> str:
    """Only a leading word of our own is capitalised: a name such as mug1 keeps its spelling."""
    first = words.partition(" ")[0].rstrip(",").replace("n't", "")
    return (words[0].upper() + words[1:] if first.isalpha() and len(first) > 1 else words) + "."


def say(clause: Clause) -> str:
    """The clause as a command."""
    match clause:
        case Do(verb, roles):
            given = [_role(role.word, role.filler) for role in sorted(roles, key=lambda role: role.word != OBJECT)]
            stem, _, particle = verb.partition(" ")
            if isinstance(clause.filler(OBJECT), Pronoun) and particle in _PARTICLES:  # "turn it on"
                return " ".join([stem, given[0], particle, *given[1:]])
            return " ".join([verb, *given])
        case Be():
            return f"make sure that {statement(clause)}"
        case Together(parts, ends_anywhere):
            return listing([say(part) for part in parts]) + " in any order" * ends_anywhere
        case InOrder(parts, False) if any(isinstance(part, If) for part in parts[:-1]):
            return "; then ".join(map(say, parts))
        case Either((Never(Do(verb, (first,)), None), Never(Do(same, (second,)), None))) if verb == same:
            both = f"both {phrase(first.filler)} and {phrase(second.filler)}"
            return f"never {verb} {both if first.word == OBJECT else f'{first.word} {both}'}"
        case Keep(Level() as level, until):
            return f"keep your {level.gauge} {_level(level)}{_until(until)}"
        case Never(Level("battery") as level, until):
            return f"never let your battery be {_level(level)}{_until(until)}"
        case Never(Level() as level, until):
            return f"never carry {_level(level)}{_until(until)}"
        case Never(Together((Level("load") as level, Be(_, (place,)))), until):
            return f"never carry {_level(level)} {predicative(place)}{_until(until)}"
        case InOrder(parts, immediately):
            return (", right after that " if immediately else ", then ").join(map(say, parts))
        case Either(parts):
            return " or ".join(map(say, parts))
        case Never(Together(parts, at_once=True), until) if isinstance(parts[0], Do):
            others = (phrase(role.filler) for part in parts[1:] if isinstance(part, Do) for role in part.roles)
            return f"never {listing([say(parts[0]), *others])} at the same time{_until(until)}"
        case Never(Be() | Together() | InOrder() as body, until):
            return _forbidden(body) + _until(until)
        case Never(Do("avoid") as body, until):
            return say(body) + _until(until)
        case Never(body, until):
            return f"never {say(body)}{_until(until)}"
        case Keep(Be(subject, properties), until):
            start = "stay" if subject == YOU else f"keep {phrase(subject)}"
            return f"{start} {listing([predicative(each) for each in properties])}{_until(until)}"
        case AtEnd(Be(subject, properties), True):
            return f"leave {phrase(subject)} {listing([predicative(each) for each in properties])}"
        case Keep(body) | AtEnd(body):
            return f"{say(body)} {'throughout' if isinstance(clause, Keep) else 'afterwards'}"
        case If(condition, Together(()), asserted=True):
            return statement(condition)
        case If(condition, then, asserted=True) if then:
            return f"{statement(condition)}, so {say(then)}"
        case If(condition, None, otherwise) if otherwise:
            return f"unless {statement(condition)}, {say(otherwise)}"
        case If(condition, then, otherwise):
            rest = f"; otherwise {say(otherwise)}" if otherwise else ""
            return f"if {statement(condition)}, {say(then) if then else 'do nothing'}{rest}"
        case Times(body, least, most, until):
            bounds = [f"at least {least}"] * (least > 0) + [f"at most {most}"] * (most is not None)
            return f"{say(body)} {f'exactly {least}' if least == most else listing(bounds)} times{_until(until)}"
        case Whenever(trigger, response, immediately, only):
            when = "when and only when" if only else "whenever"
            return f"{when} you {say(trigger)}, {say(response)}{' right after' * immediately}"
        case Unsettled(readings):
            return say(readings[0])
        case Inquiry("count", Be(subject, ())):
            return f"count {phrase(subject).removeprefix('all ')}"
        case Inquiry():
            return f"find out {asked(clause)}"
        case Tell():
            return _telling(clause)
        case Timed(body, relation, time, end, words):
            return f"{say(body)} {words or _when(relation, time, end)}"
        case Wait(time):
            return f"wait {'for' if isinstance(time, Duration) else 'until'} {time_words(time)}"
        case Level():
            return f"make sure that {statement(clause)}"
        case Again(body) | Behind(body):
            return f"{say(body)} {'again' if isinstance(clause, Again) else 'behind you'}"
        case Assigned(agent, body):
            return f"have {phrase(agent)} {say(body)}"


def asked(inquiry: Inquiry) -> str:
    """The question as it stands after "tell me"."""
    fact = inquiry.fact
    if inquiry.kind == "whether" or not isinstance(fact, Be):
        return f"whether {statement(fact)}"
    subject, verb = fact.subject, copula(fact.subject)
    if inquiry.kind not in ("which", "count"):
        attribute, said = inquiry.attribute, f"{phrase(subject)} {verb}"
        if inquiry.kind != "attribute":
            return {"where": f"where {said}", "room": f"which room {said} in"}.get(
                inquiry.kind, f"which floor {said} on"
            )
        if attribute == "home":
            return f"where {phrase(subject)} {'belongs' if verb == 'is' else 'belong'}"
        if attribute == "owner" or attribute in degrees().values():
            return f"whose {said}" if attribute == "owner" else f"how {attribute} {said}"
        return f"the {attribute} of {phrase(subject)}"
    predicate = " and ".join(predicate_of(each, verb) for each in fact.properties)
    if not isinstance(subject, Description) or subject.determiner != "all":
        opening = "which" if inquiry.kind == "which" else "how many"
        return f"{opening} of {phrase(subject)} {predicate}" if predicate else f"what {phrase(subject)} {verb}"
    things = phrase(subject).removeprefix("all ").removeprefix("the ")
    return f"{'which' if inquiry.kind == 'which' else 'how many'} {things} {predicate or 'there are'}"


def _telling(clause: Tell) -> str:
    hearer, content = phrase(clause.hearer) if clause.hearer else "", clause.content
    if content is None:
        return f"report back to {hearer}" if hearer else "report back"
    if isinstance(content, Inquiry):
        words = asked(content)
    elif content.form == "quotation":
        words = f'"{content.text}"'
    else:
        words = {"statement": "that ", "request": "to "}.get(content.form, "") + content.text
    return " ".join(filter(None, ["ask" if clause.asks else "tell" if hearer else "say", hearer, words]))


def time_words(time: ClockTime | Duration) -> str:
    if isinstance(time, ClockTime):
        hour, minute = divmod(time.seconds // 60, 60)
        if (hour, minute, time.either_half) == (12, 0, False):
            return "noon"
        return f"{hour or 12}:{minute:02}" if time.either_half else f"{hour:02}:{minute:02}"
    unit, size = next(((unit, size) for unit, size in _TIME_UNITS if time.seconds % size == 0), ("second", 1))
    return f"{time.seconds / size:g} {unit}{'s' * (time.seconds != size)}"


def _when(relation: str, time: ClockTime | Duration | None, end: ClockTime | None) -> str:
    if isinstance(time, Duration):
        relation = {"at": "in", "by": "within"}.get(relation, relation)
    return f"{relation} {' and '.join(time_words(each) for each in (time, end) if each)}"


def _role(word: str, filler: Reference) -> str:
    return phrase(filler) if word == OBJECT or filler == Pronoun("there") else f"{word} {phrase(filler)}"


def statement(clause: Clause) -> str:
    match clause:
        case Be(subject, ()):
            return f"there is {phrase(subject)}"
        case Be(subject, properties):
            return f"{phrase(subject)} {' and '.join(predicate_of(p, copula(subject)) for p in properties)}"
        case Level(gauge):
            return f"your {gauge} is {_level(clause)}"
        case Together(parts) | Either(parts):
            return (" or " if isinstance(clause, Either) else " and ").join(map(statement, parts))
        case Unsettled(readings):
            return statement(readings[0])
    return f"you {say(clause)}"


def _level(level: Level) -> str:
    amount = "" if level.value is None else f" {level.value:g}{'%' if level.gauge == 'battery' else ' kg'}"
    return level.comparison + amount


def _forbidden(body: Be | Together | InOrder) -> str:
    if isinstance(body, Be):
        return f"{phrase(body.subject)} must never be {listing([predicative(each) for each in body.properties])}"
    if isinstance(body, Together) and isinstance(body.parts[0], Be):
        return f"{_forbidden(body.parts[0])} while {statement(Together(body.parts[1:]))}"
    if isinstance(body, Together):
        return f"never {say(body.parts[0])} while {statement(Together(body.parts[1:]))}"
    return f"never {say(body.parts[-1])} {'right ' * body.immediately}after {statement(body.parts[0])}"


def _until(condition: Clause | None) -> str:
    return f" until {statement(condition)}" if condition else ""
