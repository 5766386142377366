"""Verbs that are about where things lie at the start: searching, emptying, replacing and swapping."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.trees.phrases import (
    is_plural,
    with_properties,
)
from wayword.grammar.words.closed_classes import (
    EMPTYING,
    SEARCHING,
    SWAPPING,
    THING,
)
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Be,
    Clause,
    Description,
    Do,
    Inquiry,
    Property,
    Reference,
    Role,
    Several,
    Together,
)


def as_plain_job(verb: str, roles: list[Role]) -> Clause | None:
    """The same, said as finding or putting. None for any other verb."""
    words, fillers = [role.word for role in roles], [role.filler for role in roles]
    if verb in SEARCHING and words in ([OBJECT, "for"], ["in", "for"], ["on", "for"], ["via", "for"]):
        sought = with_properties(fillers[1], [Property("in", fillers[0])])
        if verb == "check" and isinstance(sought, Description):
            return Inquiry("whether", Be(replace(sought, determiner="a") if is_plural(sought) else sought))
        return Do("find", (Role(OBJECT, sought),))
    if verb in EMPTYING and words[:1] == [OBJECT] and words[1:] in ([], ["into"], ["onto"]):
        return _emptying(fillers[0], roles[1:])
    if verb == "replace":
        place = Description("place", "the", (Property("placed on", fillers[0], inverse=True),)) if fillers else None
        if words != [OBJECT, "with"] or not place or any(map(is_plural, fillers)):
            return None
        gone = Be(fillers[0], (Property("placed on", place, negated=True),))
        old, new = fillers
        if isinstance(old, Description) and isinstance(new, Description) and new.noun == ONE:
            new = replace(new, noun=old.noun, properties=(*new.properties, Property("is", old, negated=True)))
        return Together((Do("put", (Role(OBJECT, new), Role("to", place))), gone))
    if verb in SWAPPING and words == [OBJECT] and isinstance(fillers[0], Several) and not fillers[0].either:
        words, fillers = [OBJECT, "with"], list(fillers[0].parts)
    if verb in SWAPPING and words in ([OBJECT, "with"], [OBJECT, "for"]) and len(fillers) == 2:
        places = [Description("place", "the", (Property("placed on", each, inverse=True),)) for each in fillers[::-1]]
        return Together(
            tuple(Do("put", (Role(OBJECT, a), Role("to", b))) for a, b in zip(fillers, places, strict=True))
        )
    return None


def _emptying(holder: Reference, onward: list[Role]) -> Clause | None:
    """In "clear the desk, except for the key", the exception is taken from what is on it."""
    last = onward[0].filler if onward else holder
    said = last.properties if isinstance(last, Description) and not is_plural(holder) else ()
    spared = tuple(each for each in said if each.word == "is" and each.negated)
    if spared and isinstance(last, Description):
        last = replace(last, properties=tuple(each for each in said if each not in spared))
    holder = holder if onward else last
    contents = Description(THING, "all", (Property("placed on", holder), *spared))
    if onward:
        return Do("put", (Role(OBJECT, contents), Role(onward[0].word, last)))
    return Be(contents, (Property("placed on", holder, negated=True),)) if spared else None
