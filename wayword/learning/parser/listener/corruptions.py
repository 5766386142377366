"""Changes to a plain reading: those that keep its meaning, and the kinds of mistake that the readers make."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Sequence

from wayword.learning.parser.listener.lessons import tidied

# Words of which the two sides of a pair may differ with no change of meaning.
LIGHT_WORDS = frozenset(
    """a an the this that these those my your our his her their some it its them me us you i we to of and then so is
    are be do please for up down over back out there here just now go get one will would could can also too in on at
    with into onto from have has make sure 's""".split()  # noqa: SIM905
)
_JOINT = re.compile(r"(,? (?:and then|then|and|but|or) |; (?:otherwise )?|, )")
THING = re.compile(
    r"\b(?:the|a|an|my) (?:(?!(?:to|in|on|from|and|or|then|but|with|next|out|if|unless|until|except|is|are|that|via|"
    r"at|off|into|onto|by|of|the|a|never)\b)[a-z']+ ?){1,3}(?<! )"
)
_ONE_PLACE_VERBS = (
    *("turn on", "turn off", "open", "close", "lock", "unlock", "wash", "heat", "cool", "slice", "pick up", "fetch"),
    *("go to", "empty", "throw away", "put down", "wipe", "water", "scan", "follow"),
)
_ONE_PLACE_VERB = re.compile(rf"\b(?:{'|'.join(_ONE_PLACE_VERBS)})\b")
_CONTRASTS = (
    ("turn on", "turn off"), ("open", "close"), ("lock", "unlock"), ("heat", "cool"), ("close", "lock"),
    ("if", "unless"), ("and", "or"), ("is", "is not"), ("all the", "a"), ("before", "after"), ("two", "three"),
    ("two", "a"), ("next to", "on"), ("under", "on"), ("at least", "at most"), ("exactly", "at least"),
    ("from", "to"), ("except", "and"), ("bring me", "pick up"), ("fetch", "pick up"), ("until", "if"),
    ("right after", "later"), ("whenever", "when and only when"), ("2", "3"), ("4", "3"), ("behind", "next to"),
)  # fmt: skip
_TAIL = re.compile(
    r",? (?:from|via|except|until|unless|if|with|without|while|that|which|at|by|next to|in|on|for"
    r"|exactly|before|after)\b.*?(?=,| and | then | to |$)"
)
# No reader gives such a reading, so it would teach nothing.
BROKEN = re.compile(
    r"""\b(?:the|a|an|my|to|of|and|or|with|from|is|turn)(?:$|,|\ (?:and|then|with|to|in|on|from|of|or)\b)
        (?<!turn\ on)(?<!is\ on)(?<!is\ in)(?<!and\ then)
    | ^(?:the|a|of|to|and|or|it|me)\b | \b(?:go|next)\ from\b | \bexcept\ (?:never|go|put|bring|fetch)\b
    | \bin\ in\b""",
    re.VERBOSE,
)
_SAME_MEANING = (
    (r"\b(?:do not|don't)\b", "never"),
    (r"\bbring me ((?:(?! and |,| then | if | unless | but | or | via | at | by ).)+)", r"bring \1 to me"),
    (r"\bbring me\b", "fetch"),
    (r"\b(?:give|take)(?= (?:(?! and |,| out ).)+ to )", "bring"),
    (r"\bput ((?:\w+ ){1,4})(?:in|on) (?=the \w+$)", r"bring \1to "),
    (r",? (?:and )?then\b", ", then"),
    (r",? but never\b", " and never"),
    (r"\bturn (on|off)\b", r"switch \1"),
)


def content_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in LIGHT_WORDS}


def reworded(reading: str, chance: random.Random) -> str:
    """Nearer to how a tree is said back."""
    reading = tidied(reading)
    for pattern, replacement in _SAME_MEANING:
        if chance.random() < 0.35:
            reading = re.sub(pattern, replacement, reading)
    return reading


def corrupted(reading: str, text: str, others: Sequence[str], chance: random.Random) -> str | None:
    """A reading that means something else. `others` are readings of other texts, to borrow from."""
    reading, bracket, strictness = tidied(reading).partition(" (")
    if bracket and chance.random() < 0.3:
        return reading + chance.choice(["", " (never out of order)" * ("twice" in strictness)])
    text = tidied(text)
    kinds: list[tuple[float, Callable[[], str | None]]] = [
        (4, lambda: _contrasted(reading, chance)),
        (2, lambda: _other_verb(reading, chance)),
        (5, lambda: _less_a_clause(reading, chance)),
        (4, lambda: _without(_TAIL, reading, chance)),
        (2, lambda: _less_a_modifier(reading, chance)),
        (4, lambda: _reordered(reading, chance)),
        (6, lambda: _without(re.compile(r"\b(?:never|do not|don't|not) "), reading, chance)),
        (0.7, lambda: _denied(reading, chance)),
        (1, lambda: _things_swapped(reading, chance)),
        (3, lambda: _other_thing(reading, text, chance)),
        (0.7, lambda: _other_thing(reading, chance.choice(others).lower(), chance)),
        (1.5, lambda: _with_a_job_made_up(reading, text, chance)),
    ]
    for _ in range(8):
        ((_, change),) = chance.choices(kinds, [weight for weight, _ in kinds])
        if (changed := tidied(change() or "")) and changed != reading and not BROKEN.search(changed):
            return changed + bracket + strictness
    return None


def _replaced(text: str, found: re.Match[str], replacement: str) -> str:
    return text[: found.start()] + replacement + text[found.end() :]


def _contrasted(reading: str, chance: random.Random) -> str | None:
    options = [
        _replaced(reading, found, new)
        for contrast in _CONTRASTS
        for old, new in (contrast, contrast[::-1])
        for found in re.finditer(rf"(?<!turn )(?<!next )\b{old}\b(?! not)", reading)
        # The commonest words would swamp the rest; and under a "never", "and" is "or".
        if (old not in ("to", "on", "and", "a") or chance.random() < 0.25)
        and not ({old, new} == {"and", "or"} and re.search(r"\b(?:never|not|don't|except)\b", reading))
    ]
    return chance.choice(options) if options else None


def _other_verb(reading: str, chance: random.Random) -> str | None:
    verbs = list(_ONE_PLACE_VERB.finditer(reading))
    return _replaced(reading, chance.choice(verbs), chance.choice(_ONE_PLACE_VERBS)) if verbs else None


def _less_a_clause(reading: str, chance: random.Random) -> str | None:
    parts = _JOINT.split(reading)
    if len(parts) < 3:
        return None
    place = chance.randrange(0, len(parts), 2)
    rest = "".join(parts[: place - 1] + parts[place + 1 :] if place else parts[2:])
    return rest if content_words(reading) - content_words(rest) else None


def _without(pattern: re.Pattern[str], reading: str, chance: random.Random) -> str | None:
    found = list(pattern.finditer(reading))
    return _replaced(reading, chance.choice(found), "") if found else None


def _less_a_modifier(reading: str, chance: random.Random) -> str | None:
    things = [thing for thing in THING.finditer(reading) if thing[0].count(" ") > 1]
    if not things:
        return None
    thing = chance.choice(things)
    words = thing[0].split()
    del words[chance.choice([1, 1, -1])]
    return _replaced(reading, thing, " ".join(words))


def _reordered(reading: str, chance: random.Random) -> str | None:
    stages = re.split(r",? (?:and )?then ", reading)
    if len(stages) < 2 or reading.startswith(("if ", "unless ")):
        return None
    if chance.random() < 0.25 and not re.search(r"\b(?:it|them|there)\b", reading):
        return " and ".join(stages)
    place = chance.randrange(len(stages) - 1)
    stages[place : place + 2] = stages[place + 1], stages[place]
    return ", then ".join(stages)


def _denied(reading: str, chance: random.Random) -> str | None:
    verbs = [verb for verb in _ONE_PLACE_VERB.finditer(reading) if not re.search(r"never|not|n't", reading)]
    return _replaced(reading, verb := chance.choice(verbs), f"never {verb[0]}") if verbs else None


def _things_swapped(reading: str, chance: random.Random) -> str | None:
    things = list(THING.finditer(reading))
    if len(things) < 2:
        return None
    place = chance.randrange(len(things) - 1)
    first, second = things[place : place + 2]
    if _JOINT.search(reading[first.end() : second.start()]):
        return None  # the two may play the same part
    return _replaced(_replaced(reading, second, first[0]), first, second[0])


def _unread_things(reading: str, text: str) -> list[str]:
    return [thing for thing in THING.findall(text) if not content_words(thing) & content_words(reading)]


def _other_thing(reading: str, source: str, chance: random.Random) -> str | None:
    """One that the source names and the reading does not, as where a self-correction is misread."""
    things = [thing for thing in THING.finditer(reading) if content_words(thing[0]) <= content_words(source)]
    things = things if content_words(reading) & content_words(source) else list(THING.finditer(reading))
    unread = _unread_things(reading, source)
    return _replaced(reading, chance.choice(things), chance.choice(unread)) if things and unread else None


def _with_a_job_made_up(reading: str, text: str, chance: random.Random) -> str | None:
    """Out of a thing that is only spoken of in passing."""
    things = _unread_things(reading, text) or THING.findall(reading)[1:]
    verb = chance.choice([verb for verb in _ONE_PLACE_VERBS if verb not in reading and verb not in ("go to", "open")])
    job = f"{verb} {chance.choice(things)}" if things else None
    return job and chance.choice([f"{reading} and {job}", f"{job} and {reading}"])


def less_a_span(text: str, needed: set[str], chance: random.Random) -> str | None:
    """The text less some neighbouring words, one of which is `needed` and is said nowhere else."""
    words = text.split()
    for _ in range(12):
        length = chance.randint(1, min(6, max(1, len(words) - 2)))
        start = chance.choice([0, len(words) - length, len(words) - length, chance.randint(0, len(words) - length)])
        rest = " ".join(words[:start] + words[start + length :])
        if len(rest.split()) > 1 and not BROKEN.search(rest) and needed & (content_words(text) - content_words(rest)):
            return rest
    return None
