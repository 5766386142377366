"""Instruction trees back to English that the grammar reads as the same tree."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grammar.words.closed_classes import CLOSED, NUMBERS, THING
from wayword.logic.instructions import (
    ANYWHERE,
    HERE,
    OBJECT,
    SPEAKER,
    USED_TO,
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
    Property,
    Reference,
    Several,
    Tell,
    Timed,
    Times,
    Together,
    Unsettled,
    Wait,
    Whenever,
)
from wayword.worlds.lexicon.knowledge.measures import degrees
from wayword.worlds.lexicon.object_words import STOREYS
from wayword.worlds.lexicon.spelling import plural, singulars

_NUMBER_WORDS = {number: word for word, number in NUMBERS.items()}
_PARTICLES = ("on", "off", "up", "down", "out", "away", "back", "over")
_EVERYWHERE = Property("in", ANYWHERE)
_TIME_UNITS = (("hour", 3600), ("minute", 60))
_POSSESSIVES: dict[Reference, str] = {
    SPEAKER: "my",
    Pronoun("him"): "his",
    Pronoun("it"): "its",
    Pronoun("them"): "their",
}


def listing(parts: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])} {joint} {parts[-1]}"


def number_word(count: int) -> str:
    return _NUMBER_WORDS.get(count, str(count))


def with_article(words: str) -> str:
    return f"{'an' if words[:1].lower() in 'aeiou' else 'a'} {words}"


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
            return f"{start} {listing([_property(each) for each in properties])}{_until(until)}"
        case AtEnd(Be(subject, properties), True):
            return f"leave {phrase(subject)} {listing([_property(each) for each in properties])}"
        case Keep(body) | AtEnd(body):
            return f"{say(body)} {'throughout' if isinstance(clause, Keep) else 'afterwards'}"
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
            return f"{when} you {say(trigger)}, {say(response)} {'right after' if immediately else 'later'}"
        case Unsettled(readings):
            return say(readings[0])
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
    subject, verb = fact.subject, _copula(fact.subject)
    if inquiry.kind not in ("which", "count"):
        how = {"owner": "who owns"}.get(inquiry.attribute, f"the {inquiry.attribute} of")
        forms = {"where": "where {} {}", "room": "which room {} {} in", "floor": "which floor {} {} on"}
        return forms.get(inquiry.kind, how + " {}").format(phrase(subject), verb)
    predicate = " and ".join(_predicate(each, verb) for each in fact.properties)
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
        return f"{hour or 12}:{minute:02}" if time.either_half else f"{hour:02}:{minute:02}"
    unit, size = next(((unit, size) for unit, size in _TIME_UNITS if time.seconds % size == 0), ("second", 1))
    return f"{time.seconds / size:g} {unit}{'s' * (time.seconds != size)}"


def _when(relation: str, time: ClockTime | Duration | None, end: ClockTime | None) -> str:
    if isinstance(time, Duration):
        relation = {"at": "in", "by": "within"}.get(relation, relation)
    return f"{relation} {' and '.join(time_words(each) for each in (time, end) if each)}"


def phrase(reference: Reference, *, article: bool = True) -> str:
    """The reference as a noun phrase; with no `article`, the words that follow "there is no"."""
    if isinstance(reference, Pronoun):
        return reference.word
    if isinstance(reference, Several):
        return listing([phrase(part) for part in reference.parts], "or" if reference.either else "and")
    if reference == HERE:
        return "this room"
    determiner, count = reference.determiner, reference.count
    before = [each for each in reference.properties if each.target is None and not each.negated and _is_short(each)]
    owners = [each for each in reference.properties if article and determiner == "the" and _is_owner(each)][:1]
    after = [each for each in reference.properties if each not in before + owners]
    noun = plural(reference.noun) if article and (determiner == "all" or count > 1) else reference.noun
    words = " ".join([*(_property(each) for each in before), noun, *_modifiers(after)])
    if not article or determiner == "name":
        return words
    counted = f"{number_word(count)} {words}" if count > 1 or determiner == "exactly" else words
    if owners and (owner := owners[0].target):
        return f"{_POSSESSIVES.get(owner) or phrase(owner) + chr(39) + 's'} {counted}"
    if determiner == "no" and count > 1:
        return f"fewer than {counted}"
    if determiner == "a":
        return counted if count > 1 else with_article(words)
    return f"{('the' if reference.bare_plural else 'all the') if determiner == 'all' else determiner} {counted}"


def _is_short(adjective: Property) -> bool:
    if adjective.scale or adjective.amount or adjective.use:
        return False
    return " " not in adjective.word and adjective.word not in ("on", "off")


def _is_storey(each: Property) -> bool:
    """ "floor 2"."""
    return each.target is None and each.word.rpartition(" ")[0] in STOREYS


def _is_owner(each: Property) -> bool:
    owner = each.target
    simple = isinstance(owner, Pronoun) or (isinstance(owner, Description) and not owner.properties)
    return each.word == "belongs to" and simple and not each.negated and not each.inverse


def _modifiers(properties: list[Property]) -> list[str]:
    """A lone preposition goes bare; several are tied together, so that each is about the same noun."""
    exceptions = [each for each in properties if each.word == "is" and each.negated and each.target]
    rest = [each for each in properties if each not in exceptions]
    if rest and all(each.use or each.word in ("most", "least") or each == _EVERYWHERE for each in rest[-1:]):
        last = rest.pop()
        tie = "with " * (last.word in ("most", "least"))
        return [*_modifiers(rest), tie + _property(last), *_modifiers(exceptions)]
    words = [f"except {listing([phrase(each.target) for each in exceptions if each.target])}"] if exceptions else []
    if len(rest) == 1 and _is_storey(rest[0]) and not rest[0].negated:
        return [_property(rest[0]), *words]
    if len(rest) == 1 and rest[0].word in CLOSED["PREPOSITION"] and rest[0].target and not rest[0].negated:
        return [_property(rest[0]) if not rest[0].inverse else f"that {_predicate(rest[0])}", *words]
    return [" and ".join(f"that {_predicate(each)}" for each in rest), *words] if rest else words


def _is_verb(word: str) -> bool:
    return word != "is" and word.split()[0].endswith("s") and word not in CLOSED["PREPOSITION"]


def _predicate(each: Property, verb: str = "is") -> str:
    word, verb = each.word, "are" if each.inverse and each.target == YOU else verb
    if each.target and not each.scale and _is_verb(word):
        first, _, rest = word.partition(" ")
        plain = f"{'have' if first == 'has' else singulars(first)[-1 if first.endswith('ies') else 0]} {rest}".strip()
        said = f"{'does' if verb == 'is' else 'do'} not {plain}" if each.negated else word if verb == "is" else plain
        return f"{phrase(each.target)} {said}" if each.inverse else f"{said} {phrase(each.target)}"
    if each.inverse and each.target:
        return f"{phrase(each.target)} {'are' if each.target == YOU else 'is'} {'not ' * each.negated}{word}"
    return f"{verb} {_property(each)}"


def _property(each: Property) -> str:
    target = each.target
    if each == _EVERYWHERE:
        return "everywhere"
    if each.word == USED_TO:
        verb, _, rest = each.use.partition(" ")
        return " ".join(filter(None, ["to", verb, phrase(target) if target else "", rest]))
    if each.scale or each.amount:
        return "not " * each.negated + _compared(each)
    if each.word == "is" and isinstance(target, Several) and target.either:
        options = [part for part in target.parts if isinstance(part, Description) and part.noun == THING]
        if len(options) == len(target.parts):
            return " or ".join(_property(one) for option in options for one in option.properties)
    words = [] if each.word == "is" else ["on"] * _is_storey(each) + [each.word]
    return " ".join(["not"] * each.negated + words + ([phrase(target)] if target else []))


def _compared(each: Property) -> str:
    """ "the most pages", "heavier than the box", "more than 3 kg"."""
    if each.word in ("most", "least"):
        return f"the {each.word} {each.scale}"
    if each.amount:
        unit = each.amount.unit or ("years old" if each.scale == "age" else each.scale)
        return f"{each.word} {each.amount.value:g} {unit}".strip()
    other = phrase(each.target) if each.target else ""
    degree, _, than = each.word.partition(" ")
    if than != "than":
        return f"as {each.scale} as {other}"
    comparative = next((word for word, plain in degrees().items() if plain == each.scale and word.endswith("er")), "")
    return f"{comparative if comparative and degree == 'more' else f'{degree} {each.scale}'} than {other}"


def _role(word: str, filler: Reference) -> str:
    return phrase(filler) if word == OBJECT or filler == Pronoun("there") else f"{word} {phrase(filler)}"


def statement(clause: Clause) -> str:
    match clause:
        case Be(subject, ()):
            return f"there is {phrase(subject)}"
        case Be(subject, properties):
            return f"{phrase(subject)} {' and '.join(_predicate(p, _copula(subject)) for p in properties)}"
        case Level(gauge, comparison, value):
            amount = "" if value is None else f" {value:g}{'%' if gauge == 'battery' else ' kg'}"
            return f"your {gauge} is {comparison}{amount}"
        case Together(parts) | Either(parts):
            return (" or " if isinstance(clause, Either) else " and ").join(map(statement, parts))
        case Unsettled(readings):
            return statement(readings[0])
    return f"you {say(clause)}"


def _copula(subject: Reference) -> str:
    if isinstance(subject, Description):
        return "are" if subject.determiner == "all" or subject.count > 1 else "is"
    return "are" if isinstance(subject, Several) or subject in (YOU, Pronoun("them")) else "is"


def _forbidden(body: Be | Together | InOrder) -> str:
    if isinstance(body, Be):
        return f"{phrase(body.subject)} must never be {listing([_property(each) for each in body.properties])}"
    if isinstance(body, Together):
        return f"never {say(body.parts[0])} while {statement(Together(body.parts[1:]))}"
    return f"never {say(body.parts[-1])} {'right ' * body.immediately}after {statement(body.parts[0])}"


def _until(condition: Clause | None) -> str:
    return f" until {statement(condition)}" if condition else ""
