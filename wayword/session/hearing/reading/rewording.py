"""Workplace talk that has a plainer wording: "Ann has gone to the lab" is "Ann is in the lab"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from wayword.grammar.parsing import parse_reference, parse_utterances
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.outcomes import Talk
from wayword.grounding.questions import things_named
from wayword.logic.utterances import Change, Order, Report, Utterance, WorkQuestion
from wayword.session.hearing.gist import only_forbids
from wayword.session.hearing.reading.clauses import clauses_of, has_any, is_remark
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_OPENING = r"(?:(?:oh|ok|okay|right|and|actually|sorry|by the way|btw|fyi) )*"
_HAS = r"(?:'s|'ve| has| have|'s been| has been| have been| was| were|)(?: just| already| now|)"
_DOER = rf"(?P<who>.+?){_HAS}"
_NOW = r"(?: now| already| again| myself| earlier| just now| for you| after all)*"
_WAY = r"(?: over| back| down| up| out| off|)"
_AS_OBJECT = {"i": "me", "we": "me", "he": "him", "she": "her"}
_STATES = {"shut": "closed", "opened": "open"}


def _is_news(said: Utterance) -> bool:
    return isinstance(said, Report)


def _is_change(said: Utterance) -> bool:
    return isinstance(said, Change)


def _is_order(said: Utterance) -> bool:
    return isinstance(said, Order)


def _is_about_the_work(said: Utterance) -> bool:
    return isinstance(said, WorkQuestion)


# Each pattern has its wording, and the test that the wording must pass. "who" and "whom" must be people.
_WORDINGS: list[tuple[str, str, Callable[[Utterance], bool]]] = [
    (rf"(?P<x>.+?){_HAS} (?:gone|went|moved|popped|taken){_WAY} (?:in|on)?to (?P<y>.+?)", "{x} is {in_} {y}", _is_news),
    (
        rf"{_DOER} (?:left|put|moved|dropped|stuck|took|taken) (?P<x>.+?){_WAY} (?P<on>on|in|with|next to) (?P<y>.+?)",
        "{x} is {on} {y}",
        _is_news,
    ),
    (
        rf"{_DOER} (?:moved|took|taken|brought|gave|given|handed) (?P<x>.+?){_WAY} (?:in|on)?to (?P<y>.+?)",
        "{x} is {in_} {y}",
        _is_news,
    ),
    (
        rf"{_DOER} (?:gave|given|handed) (?P<whom>.+?) (?P<x>(?:the|his|her|my|their) .+?)",
        "{x} is with {whom}",
        _is_news,
    ),
    (rf"{_DOER} (?:got|took|taken|picked up) (?!one|some|enough)(?P<x>.+?)", "{x} is with {who}", _is_news),
    (rf"{_DOER} (?P<state>shut|closed|opened|locked|unlocked) (?P<x>.+?)", "{x} is {state}", _is_news),
    (rf"{_DOER} (?:turned|switched) (?P<state>on|off) (?P<x>.+?)", "{x} is switched {state}", _is_news),
    (rf"{_DOER} (?:turned|switched) (?P<x>.+?) (?P<state>on|off)", "{x} is switched {state}", _is_news),
    (
        r"(?P<whom>.+?)(?: can| may| is allowed to| is allowed|'s allowed)(?: now)?(?: have| eat| drink)? (?P<x>.+?)"
        r" (?:again|now)",
        "you may give {x} to {whom}",
        _is_change,
    ),
    (
        r"(?:nobody|no[ -]one)(?: is to|'s to| should| must| may| can|) (?P<verb>go|touch|move|use|open|enter)(?:es|s|)"
        r" (?P<x>.+?)",
        "never {verb} {x}",
        only_forbids,
    ),
    (r"(?:keep your )?hands off (?P<x>.+?)", "never touch {x}", only_forbids),
    (r"no (?:more )?(?P<x>.+?) for (?P<whom>.+?)(?: today| tonight)?", "never give any {x} to {whom}", only_forbids),
    (
        r"(?:did|has|have) (?P<whom>.+?) (?:get|got|had|receive|received|been given) (?:all of |both of )?(?P<x>.+?)"
        r"(?: all| yet| ok| okay)*\??",
        "did you give {x} to {whom}?",
        _is_about_the_work,
    ),
    (r"(?:ok|okay|alright|all right|fine|right|well|in that case) (?P<x>.+) then", "{x}", _is_order),
]
_PATTERNS = [(re.compile(rf"{_OPENING}{each}{_NOW}", re.IGNORECASE), plain, fits) for each, plain, fits in _WORDINGS]
_UNTIL = re.compile(r" (?:until|till|while) .+", re.IGNORECASE)


def reworded(text: str, world: World) -> str:
    """Clause by clause. The text itself, if nothing in it has a plainer wording. A message is never reworded."""
    pieces = clauses_of(text)
    plain = [
        each if place % 2 or has_any("passing_on", "".join(pieces[: place + 1])) else _plainly(each, world)
        for place, each in enumerate(pieces)
    ]
    return text if plain == pieces else "".join(plain)


def _plainly(clause: str, world: World) -> str:
    # A ban whose end the robot cannot see for itself stands until it is lifted.
    endless = _UNTIL.sub("", clause)
    if endless != clause and not _reads_as(clause, only_forbids, world):
        bans = [endless, *(wording for wording, _ in [*_wordings(clause, world), *_wordings(endless, world)])]
        return next((each for each in bans if _reads_as(each, only_forbids, world)), clause)
    return next((wording for wording, fits in _wordings(clause, world) if _reads_as(wording, fits, world)), clause)


def _wordings(clause: str, world: World) -> Iterator[tuple[str, Callable[[Utterance], bool]]]:
    for pattern, wording, fits in _PATTERNS:
        parts = found.groupdict() if (found := pattern.fullmatch(clause)) else {}
        if not parts or (fits is _is_news and not is_remark(clause, lexicon_of(world))):
            continue
        if all(_preposition(parts[name], world) == "with" for name in parts.keys() & {"who", "whom"}):
            state, who = parts.get("state", "").lower(), parts.get("who", "")
            parts |= {"state": _STATES.get(state, state), "who": _AS_OBJECT.get(who.lower(), who)}
            if "whom" in parts:  # "his water" is whichever he was to have
                parts["x"] = re.sub(r"^(?:his|her|their|my) ", "the ", parts["x"])
            yield wording.format(in_=_preposition(parts.get("y", ""), world), **parts), fits


def _preposition(holder: str, world: World) -> str:
    """ "With" is for people."""
    if holder.lower() in (*_AS_OBJECT, *_AS_OBJECT.values(), "someone", "somebody"):
        return "with"
    with suppress(NotUnderstood):
        for name in things_named(next(parse_reference(holder, lexicon_of(world))), world, Talk())[:1]:
            return "with" if world.is_person(name) else "on" if ("surface", name) in world.facts else "in"
    return "in"


def _reads_as(text: str, fits: Callable[[Utterance], bool], world: World) -> bool:
    with suppress(NotUnderstood):
        parses = parse_utterances(text, lexicon_of(world), changing="only" if fits is _is_change else False)
        return all(map(fits, next(parses).utterances))
    return False
