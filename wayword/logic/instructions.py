"""Instruction trees: what was said, with its descriptions not yet resolved against any world.

Words (`verb`, `noun`, `word`) are phrases of a lexicon in their plain form: "turn off", "mug", "next to".
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, TypeAlias, TypeVar, get_args

Determiner: TypeAlias = Literal["the", "a", "all", "no", "exactly", "name"]
OBJECT = "object"  # the role of a verb's direct object
ONE = "one"  # as a noun, stands for the noun of an earlier description: "the red one"
Comparison: TypeAlias = Literal["more than", "less than", "at least", "at most", "exactly"]
COMPARISONS: tuple[Comparison, ...] = get_args(Comparison)
USED_TO = "used to"  # the word of a property that has a `use`


@dataclass(frozen=True, slots=True)
class Amount:
    """Weights are in "kg", lengths in "m" and shares in "%", whatever was said. A bare number has no unit."""

    value: float
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Property:
    """An adjective ("red", "nearest", "other"), or a relation to a `target` ("on" the table, "of" Anna).

    "is" relates a thing to itself, so "except x" is a negated "is" x. If `inverse`, the target bears the
    relation to the thing described: the room where Tom is has an inverse "in" Tom.

    A `scale` is a plain adjective or an attribute. With it, the word is "most", "least", or a comparison with the
    target or the `amount`: "lighter than x" is "more than" x on the scale "light".
    "something to cut it with" is USED_TO, with the `use` "cut with" and the target "it".
    """

    word: str
    target: Reference | None = None
    negated: bool = False
    inverse: bool = False
    scale: str = ""
    amount: Amount | None = None
    use: str = ""


@dataclass(frozen=True, slots=True)
class Description:
    """ "the mugs" is "all" mug; "two mugs" is "a" mug with a count; "both mugs" is "the" mug with a count."""

    noun: str
    determiner: Determiner = "the"  # "name" is for a bare noun: "Tom", "mug1"
    properties: tuple[Property, ...] = ()
    count: int = 1
    bare_plural: bool = field(default=False, compare=False)  # "the lights", "lights": nobody said "all"


@dataclass(frozen=True, slots=True)
class Pronoun:
    word: Literal["it", "them", "him", "there", "you"]  # "him" is any one person; "you" is the robot


@dataclass(frozen=True, slots=True)
class Several:
    """ "x and y", or with `either`, "x or y"."""

    parts: tuple[Reference, ...]
    either: bool = False


Reference: TypeAlias = Description | Pronoun | Several


@dataclass(frozen=True, slots=True)
class Role:
    word: str  # OBJECT, or a preposition: "to", "in", "on", "next to", "with", "via", ...
    filler: Reference


@dataclass(frozen=True, slots=True)
class Do:
    """One job: a verb and its roles, in the order said."""

    verb: str
    roles: tuple[Role, ...] = ()

    def filler(self, word: str) -> Reference | None:
        return next((role.filler for role in self.roles if role.word == word), None)


@dataclass(frozen=True, slots=True)
class Be:
    """A state to bring about or, in a condition, to test. With no properties: the subject exists."""

    subject: Reference
    properties: tuple[Property, ...] = ()


@dataclass(frozen=True, slots=True)
class Together:
    """All the parts, in any order that makes sense."""

    parts: tuple[Clause, ...]
    ends_anywhere: bool = False  # "in any order": the robot need not end at the last place named
    at_once: bool = False  # under a prohibition: each part alone is allowed


@dataclass(frozen=True, slots=True)
class InOrder:
    """The parts, earliest first."""

    parts: tuple[Clause, ...]
    immediately: bool = False  # "right after"
    said_backwards: bool = False  # "b after a": pronouns follow the order of the words
    said_with_after: bool = field(default=False, compare=False)  # so it is the last part that is asked for


@dataclass(frozen=True, slots=True)
class Either:
    parts: tuple[Clause, ...]


@dataclass(frozen=True, slots=True)
class Never:
    """A prohibition. A `Together` body forbids its parts at the same moment: "while holding the knife"."""

    body: Clause
    until: Clause | None = None


@dataclass(frozen=True, slots=True)
class Keep:
    """A state to hold on to, once it is so."""

    body: Clause
    until: Clause | None = None


@dataclass(frozen=True, slots=True)
class AtEnd:
    """About the last state only. If `undisturbed` ("leave it closed"), better still never to change it."""

    body: Clause
    undisturbed: bool = False


@dataclass(frozen=True, slots=True)
class If:
    """Tests the starting state. "a unless c" has only an `otherwise`."""

    condition: Clause
    then: Clause | None
    otherwise: Clause | None = None
    said_backwards: bool = False  # "a if c"
    asserted: bool = False  # "The scarf is with Ann. Collect it.": nothing is done on a false premise
    otherwise_first: bool = False  # "a unless c, in which case b"


@dataclass(frozen=True, slots=True)
class Times:
    """How many separate times the body comes true: "at most twice". With `until`, only the times before that count."""

    body: Clause
    least: int
    most: int | None = None
    until: Clause | None = None


@dataclass(frozen=True, slots=True)
class Whenever:
    """Each time that the trigger is so, the response follows. With `only`, it never comes about otherwise."""

    trigger: Clause
    response: Clause
    immediately: bool = False
    only: bool = False


@dataclass(frozen=True, slots=True)
class Inquiry:
    """Something to find out. Within an order the robot looks, and tells the speaker unless a `Tell` names a hearer.

    Only "whether" may have a `fact` other than a `Be`. The subject is what is asked about, and the properties are
    what is asked of it: "which cups are dirty" is "which" Be(all cup, dirty), and "where is it" is "where" Be(it).
    """

    kind: Literal["whether", "which", "count", "where", "room", "floor", "attribute"]
    fact: Clause
    attribute: str = ""  # "colour" in "what colour is it", "heavy" in "how heavy is it", "owner" in "whose is it"


@dataclass(frozen=True, slots=True)
class Message:
    """Words to pass on, as they were typed, less a leading "that" or "to".

    "tell her to wait" is a request; "ask if she wants tea" is a question; a topic is what the robot must find its own
    words for: "a joke", "the time", "your name"; a quotation is said as it stands: "say hello".
    """

    text: str
    form: Literal["statement", "request", "question", "topic", "quotation"] = "statement"


@dataclass(frozen=True, slots=True)
class Tell:
    """With no `content`, what was last found out: "report back". With no `hearer`, whoever was just met, or else
    the speaker."""

    hearer: Reference | None
    content: Message | Inquiry | None = None
    asks: bool = False  # the hearer's reply is wanted


@dataclass(frozen=True, slots=True)
class ClockTime:
    seconds: int  # since midnight
    either_half: bool = False  # "at 9" may also be twelve hours later


@dataclass(frozen=True, slots=True)
class Duration:
    seconds: float


@dataclass(frozen=True, slots=True)
class Timed:
    """A duration counts from when the body's turn comes: "at" one is "in ten minutes", and "by" one is "within".

    "for" and "until" say how long the body's result, or a prohibition, lasts. "between" runs from `time` to `end`,
    perhaps over midnight. "vague" has no time: "later", "tomorrow".
    """

    body: Clause
    relation: Literal["at", "by", "after", "for", "until", "between", "vague"]
    time: ClockTime | Duration | None = None
    end: ClockTime | None = None
    words: str = ""  # those that set a vague time


@dataclass(frozen=True, slots=True)
class Wait:
    """For a duration, or until a time."""

    time: ClockTime | Duration


@dataclass(frozen=True, slots=True)
class Level:
    """A state of the robot's battery, in percent, or of its load, in kg. "low" and "full" have no value."""

    gauge: Literal["battery", "load"]
    comparison: Comparison | Literal["low", "full"]
    value: float | None = None


@dataclass(frozen=True, slots=True)
class Again:
    """The step is taken even if its result holds."""

    body: Clause


@dataclass(frozen=True, slots=True)
class Behind:
    """ "lock it behind you": done once the robot has passed through, or has finished with it."""

    body: Clause


@dataclass(frozen=True, slots=True)
class Assigned:
    """A job for a named doer: "robot2, ...", "have Ann ..."."""

    agent: Reference
    body: Clause


@dataclass(frozen=True, slots=True)
class Unsettled:
    """Readings of the same words, likeliest first, for grounding to choose among."""

    readings: tuple[Clause, ...]


Clause: TypeAlias = (
    (Do | Be | Level | Inquiry | Tell | Wait)
    | (Together | InOrder | Either | If | Whenever | Unsettled)
    | (Never | Keep | AtEnd | Times | Timed | Again | Behind | Assigned)
)
Node: TypeAlias = Clause | Reference | Role | Property
AnyNode = TypeVar("AnyNode", bound=Node)
YOU = Pronoun("you")
SPEAKER = Description("me", "name")
HERE = Description("room", "the", (Property("here"),))  # the speaker's room, or the robot's if there is no speaker
ANYWHERE = Description("room", "a")  # "everywhere" is "in" this


@cache
def _is_node(kind: type) -> bool:
    return issubclass(kind, get_args(Node))


def branches(node: Node) -> list[Node]:
    """The nodes directly under this one."""
    found: list[Node] = []
    for name in node.__dataclass_fields__:
        if isinstance(value := getattr(node, name), tuple):
            found += value
        elif _is_node(value.__class__):
            found.append(value)
    return found


def nodes(node: Node) -> Iterator[Node]:
    """The node and all under it, outermost first."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += branches(node)[::-1]


def rewrite(node: AnyNode, change: Callable[[Any], Any]) -> AnyNode:
    """A copy in which every node, innermost first, is replaced by what `change` makes of it."""
    values: list[Any] = []
    for name in node.__dataclass_fields__:
        if isinstance(value := getattr(node, name), tuple):
            value = value and tuple([rewrite(part, change) for part in value])
        elif _is_node(value.__class__):
            value = rewrite(value, change)
        values.append(value)
    result: AnyNode = change(type(node)(*values))
    return result


def together(parts: list[Clause]) -> Clause:
    return parts[0] if len(parts) == 1 else Together(tuple(parts))


def unsettled(readings: list[Clause]) -> Clause:
    distinct = tuple(dict.fromkeys(readings))
    return distinct[0] if len(distinct) == 1 else Unsettled(distinct)


def outline(clause: Clause) -> str:
    """The tree as indented text, one job a line."""
    return "\n".join(_lines(clause))


def _lines(clause: Clause) -> list[str]:
    match clause:
        case Do(verb, roles):
            return [f"{verb}({', '.join(f'{role.word}: {_bracketed(role.filler)}' for role in roles)})"]
        case Be(subject, properties):
            return [f"be({_bracketed(subject)}{''.join(map(_bracketed, properties))})"]
        case Together(parts, ends_anywhere):
            return _block("in any order" if ends_anywhere else "together", *parts)
        case InOrder(parts, immediately):
            return _block("one right after another" if immediately else "in order", *parts)
        case Either(parts):
            return _block("either", *parts)
        case Never(body, until) | Keep(body, until):
            return _block("never" if isinstance(clause, Never) else "keep", body) + _block("until", until)
        case AtEnd(body, undisturbed):
            return _block("leave" if undisturbed else "at the end", body)
        case If(condition, then, otherwise):
            return _block("if", condition) + _block("then", then) + _block("otherwise", otherwise)
        case Times(body, least, most, until):
            return _block(f"{least} {'or more' if most is None else f'to {most}'} times", body) + _block("until", until)
        case Whenever(trigger, response, immediately, only):
            return _block("when and only when" if only else "whenever", trigger) + _block(
                "next" if immediately else "later", response
            )
        case Unsettled(readings):
            return _block("one of these readings", *readings)
        case Inquiry(kind, fact, attribute):
            return _block(f"find out {attribute or kind}", fact)
        case Tell(hearer, content, asks):
            title = f"{'ask' if asks else 'tell'} {_bracketed(hearer) if hearer else 'whoever is there'}"
            if isinstance(content, Inquiry):
                return _block(title, content)
            return [f"{title}: {f'{content.form} {content.text!r}' if content else 'what was found'}"]
        case Timed(body, relation, time, end, words):
            return _block(words or " ".join([relation, *(_time(each) for each in (time, end) if each)]), body)
        case Wait(time):
            return [f"wait({_time(time)})"]
        case Level(gauge, comparison, value):
            return [f"{gauge}({comparison}{'' if value is None else f' {value:g}'})"]
        case Again(body) | Behind(body):
            return _block("again" if isinstance(clause, Again) else "behind you", body)
        case Assigned(agent, body):
            return _block(f"by {_bracketed(agent)}", body)


def _time(time: ClockTime | Duration) -> str:
    if isinstance(time, Duration):
        return f"{time.seconds:g} s"
    return f"{time.seconds // 3600:02}:{time.seconds // 60 % 60:02}{' am or pm' * time.either_half}"


def _block(title: str, *parts: Clause | None) -> list[str]:
    lines = ["  " + line for part in parts if part for line in _lines(part)]
    return [title + ":", *lines] if lines else []


def _bracketed(node: Reference | Property) -> str:
    match node:
        case Pronoun(word):
            return word
        case Several(parts, either):
            return "(" + (" or " if either else " and ").join(map(_bracketed, parts)) + ")"
        case Description(noun, determiner, properties, count):
            words: list[str] = [determiner] if determiner != "name" else []
            return " ".join(words + [str(count)] * (count != 1) + [noun]) + "".join(map(_bracketed, properties))
        case Property(word, target, negated, inverse, scale, amount, use):
            words = [f"{scale}: {word}" if scale else f"{word} {use}".strip()]
            words += [_bracketed(target)] if target else [f"{amount.value:g}{amount.unit}"] if amount else []
            return f" [{'not ' * negated}{' '.join([*words[::-1], 'it'] if inverse else words)}]"
