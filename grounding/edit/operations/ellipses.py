"""Phrases with no verb that could be meant in more than one way: "with a fork", "on the desk", "ten", "number 2"."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from wayword.grammar.changes.change_classes import NUMBERED
from wayword.grounding.edit.draft import Draft, Inapplicable, Mention, Variant, options
from wayword.grounding.edit.meanings import DESTINATION, PLACES
from wayword.grounding.edit.operations.adding import added
from wayword.grounding.edit.operations.adjusting import adjusted, has_setting
from wayword.grounding.edit.operations.merging import with_number
from wayword.grounding.edit.operations.replacing import replaced
from wayword.logic.edits import Add, Adjust, Aspect, Replace, Restate, clause_of, fragment, noun_phrase, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Amount,
    Clause,
    Description,
    Do,
    Message,
    Property,
    Role,
    Tell,
    nodes,
)

_WHEREABOUTS = ("in", "on", "at", "next to")
_NUMBER = re.compile(r"\b\d+(?:[:.]\d\d)?")


def elliptic(edit: Replace | Restate | Add, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """Empty if the change is no such phrase, or has only its usual meaning."""
    phrases = (each for each in readings_of(clause_of(edit)) if isinstance(each, Do) and not each.verb)
    role = next((each.roles[0] for each in phrases if len(each.roles) == 1), None)
    if role is None or isinstance(edit, Restate):
        return []
    if role.word == "with" and not getattr(edit, "old", None):
        return _accompanied(edit, role, scope, draft)
    if isinstance(edit, Add):
        return _another_number(edit, scope, draft)
    if role.word in _WHEREABOUTS and edit.hint in ("", "contrast") and edit.old is None:
        return _located(edit, role, scope, draft)
    return _numbered(edit, scope, draft) if role.word == OBJECT else []


def _attempt(apply: Callable[[], list[Variant]]) -> list[Variant]:
    try:
        return apply()
    except Inapplicable:
        return []


def _accompanied(edit: Replace | Add, role: Role, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "With the knife" names a tool if a step takes one. Else it adds a thing, unless other words say "instead"."""
    hint = edit.hint if isinstance(edit, Replace) else ""
    tools = _attempt(lambda: replaced(Replace(Do("", (role,))), scope, draft))
    if sensible := [each for each in tools if not each.doubtful and _places(each.draft) >= _places(draft)]:
        return sensible
    thing = fragment(role.filler)
    if hint in ("instead", "wish", "object"):
        return replaced(Replace(thing, hint="object"), scope, draft)
    carrying = [each.part for each in draft.mentions_in(scope) if PLACES in draft.reader.deeds(each.clause)]
    if not carrying:
        raise Inapplicable('I cannot tell what is to be done "with" that.')
    also = added(Add(thing, edit.place if isinstance(edit, Add) else None), list(dict.fromkeys(carrying)), draft)
    if hint != "contrast":
        return also
    return options({"also": also, "instead": replaced(Replace(thing, hint="object"), scope, draft)})


def _places(draft: Draft) -> set[tuple[str, ...]]:
    return {each.names for each in draft.mentions_in(draft.parts) if each.kind == DESTINATION}


def _located(edit: Replace, role: Role, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "On the desk" may say where a thing or a person is now, and not where the thing is to go."""
    reader, where = draft.reader, Property(role.word, role.filler)
    which: list[Variant] = []
    is_true = False
    for mention in (each for each in draft.mentions_in(scope) if _may_be_located(each, draft)):
        narrower = replace(mention.said, properties=(*mention.said.properties, where))
        if not set(reader.names(narrower)).isdisjoint(mention.names):
            is_true = True
            if len(mention.names) > 1:
                which.append(Variant(draft.exchanged([(mention.said, narrower)]), f"step{draft.number(mention.part)}"))
    if not is_true:
        return []
    if not which:
        raise Inapplicable('That may only say how things are. If it is where to go, add "instead".')
    return options({"which": which, "destination": _attempt(lambda: replaced(edit, scope, draft))})


def _may_be_located(mention: Mention, draft: Draft) -> bool:
    """One definite thing, or a person other than the speaker."""
    world = draft.reader.world
    if mention.kind == OBJECT:
        is_fetched = _places(draft) <= {(world.profile.speaker,)}
        return not mention.is_plural and (mention.said.determiner != "a" or is_fetched)
    return mention.names != (world.profile.speaker,) and any(map(world.is_person, mention.names))


def _numbered(edit: Replace, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Make it 10" may be about a count, a time or a limit, or the number in a name: "locker 1"."""
    new = _bare_number(edit.new)
    old = _bare_number(edit.old) if isinstance(edit.old, Clause) else None
    if new is None or not (old or edit.old in (None, Aspect("time"), Aspect("count"))):
        return []
    setting = Adjust(Amount(new), old=Amount(old) if old else None)
    times = adjusted(setting, scope, draft) if has_setting(setting, scope, draft) else []
    if edit.old == Aspect("time"):
        return times or adjusted(setting, scope, draft)
    names = [one for each in draft.mentions_in(scope, nested=True) for one in _renumbered(each, new, old, draft)]
    if NUMBERED in nodes(edit.new):
        if not names:
            raise Inapplicable(f"The instruction has no name with a number that could become {new}.")
        return names
    messages = retold(str(new), old, scope, draft) if edit.old != Aspect("count") else []
    counted = [each.said for each in draft.mentions_in(scope) if _is_counted(each)]
    if not (times or names or messages):
        if old and old > 1 and all(each.count != old for each in counted):
            raise Inapplicable(f"I cannot tell which {old} is to change.")
        return []
    is_counted = any(old in (None, each.count) for each in counted) or (not times and old is None)
    counts = _attempt(lambda: replaced(edit, scope, draft)) if is_counted else []
    counts = [each for each in counts if _places(each.draft) == _places(draft)]
    if any(each.count > 1 for each in counted) and not all(each.doubtful for each in counts):
        names = []  # after "two towels to room 1", another room would be "room 3"
    return options({"time": times, "name": names, "count": counts, "message": messages})


def _another_number(edit: Add, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "And 3", after "cage 1", is another cage."""
    number, mentions = _bare_number(edit.clause), draft.mentions_in(scope, nested=True)
    others = dict.fromkeys(name for each in mentions if number and (name := with_number(each, number, draft.reader)))
    names = [one for other in others for one in added(replace(edit, clause=fragment(other)), scope, draft)]
    counts = _attempt(lambda: added(edit, scope, draft)) if names and any(map(_is_counted, mentions)) else []
    return options({"name": names, "count": counts}) if names else []


def _is_counted(mention: Mention) -> bool:
    return mention.is_plural or mention.said.determiner == "a"


def retold(new: str, old: int | None, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """Each message that has just one number, or just one that is the `old`, with another in its place."""
    found = []
    for part in scope:
        for told in (node for node in nodes(part) if isinstance(node, Tell)):
            if isinstance(message := told.content, Message):
                numbers = [each for each in _NUMBER.finditer(message.text) if old is None or each[0] == str(old)]
                for number in numbers if len(numbers) == 1 else ():
                    text = message.text[: number.start()] + new + message.text[number.end() :]
                    changed = draft.exchanged([(told, replace(told, content=replace(message, text=text)))])
                    found.append(Variant(changed, f"step{draft.number(part)}"))
    return found


def _bare_number(clause: Clause) -> int | None:
    said = noun_phrase(readings_of(clause)[0])
    if not isinstance(said, Description) or (said.noun, said.determiner) != (ONE, "a"):
        return None
    return said.count if said.properties in ((), (NUMBERED,)) else None


def _renumbered(mention: Mention, new: int, old: int | None, draft: Draft) -> list[Variant]:
    """ "Locker 2", in the place of "locker 1"."""
    other = with_number(mention, new, draft.reader)
    if not other or (
        old is not None and with_number(mention, old, draft.reader) != Description(mention.said.noun, "name")
    ):
        return []
    found = replaced(Replace(fragment(other), fragment(mention.said)), draft.parts, draft)
    return [replace(each, id=f"step{draft.number(mention.part)}", about=mention.names) for each in found]
