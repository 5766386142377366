"""A new phrase in the place of an old one keeps what it leaves unsaid: "the red one", "make it three"."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.changes.change_classes import ANY_ONE, FEWER, MORE, OF_THEM, TWICE, UNCOUNTED
from wayword.grammar.words.closed_classes import OTHER
from wayword.grounding.edit.draft import SAME, Inapplicable, Mention, is_pin, named
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.edit.nodes import fresh
from wayword.grounding.reference.degrees import is_rank
from wayword.logic.edits import bare_number
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    AnyNode,
    Be,
    Description,
    Pronoun,
    Property,
    Reference,
    Several,
    rewrite,
)
from wayword.worlds.domain import ROOT

DIFFERENT = Property("different")
_MARKS = (MORE, FEWER, TWICE, ANY_ONE, UNCOUNTED, OF_THEM, DIFFERENT, OTHER, SAME)
THERE = Property("at", Pronoun("there"))  # of what is asked about on an errand


def described(description: Description) -> tuple[Property, ...]:
    """Its properties, less the words that only relate it to what was said before."""
    return tuple(each for each in description.properties if each not in _MARKS)


def plain(node: AnyNode) -> AnyNode:
    """For a phrase that takes the place of no other."""

    def change(each: object) -> object:
        if not isinstance(each, Description):
            return each
        kept = [OTHER if one in (MORE, DIFFERENT) else one for one in each.properties]
        return replace(each, properties=tuple(one for one in kept if one in (OTHER, SAME) or one not in _MARKS))

    return rewrite(node, change)


def asks_for_another(reference: Reference) -> bool:
    return isinstance(reference, Description) and (OTHER in reference.properties or DIFFERENT in reference.properties)


def is_amount(reference: Reference) -> bool:
    """ "three", "both", "one more"."""
    if not isinstance(reference, Description) or reference.noun != ONE:
        return False
    return not described(reference) and not asks_for_another(reference)


def is_same_kind(new: Description, old: Mention, reader: Meanings) -> bool:
    if new.noun in (ONE, old.said.noun):
        return True
    is_common = reader.lexicon.things.is_common_noun(new.noun)
    return is_common and not set(old.names).isdisjoint(reader.names(Description(new.noun, "all")))


def noun_of(old: Mention, reader: Meanings) -> list[str]:
    """What "one" may stand for, narrowest first."""
    said = [noun for noun in (old.said.noun, old.said.noun.split()[-1]) if reader.lexicon.things.is_common_noun(noun)]
    labels = [label for label in map(reader.label, old.names[:1]) if label != ROOT or not said]
    return list(dict.fromkeys([*said[:1], *labels, *said[1:] * (not labels)])) or [old.said.noun]


def merged(new: Reference, old: Mention, reader: Meanings) -> Reference:
    if isinstance(new, Several):
        return replace(new, parts=tuple(merged(part, old, reader) for part in new.parts))
    if not isinstance(new, Description) or SAME in new.properties:
        return new
    if new.determiner == "no":
        raise Inapplicable("I cannot tell what is wanted instead.")
    if new.determiner == "name" and (asks_for_another(new) or new.properties):  # "wrong mug"
        new = replace(new, determiner="the")
    if bare_number(new) and old.kind != OBJECT and (other := with_number(old, new.count, reader)):
        return other  # "on 4", in the place of "on bench 3"
    counted = _counted(new, old)
    if not is_same_kind(new, old, reader):
        own = plain(replace(counted, properties=tuple(each for each in new.properties if each != UNCOUNTED)))
        return looked_for_there(own, old.said)
    is_short = (
        new.noun != ONE and new.determiner in ("the", "name") and new.count == 1 and new.properties == described(new)
    )
    if is_short and old.names and not old.is_plural and set(old.names) < set(reader.names(new)):  # "the mug" again
        return fresh(old.said)
    options = [
        _completed(replace(counted, noun=noun, properties=described(new)), new, old, reader)
        for noun in (noun_of(old, reader) if new.noun == ONE else [new.noun])
    ]
    found = next((option for option in options if len(reader.names(option)) >= _fewest(option, new)), None)
    if found and _compares(new, reader) and reader.names(found) == old.names:
        raise Inapplicable("The instruction asks for that one already.")
    return looked_for_there(found or _to_be_made_so(new, old, reader) or options[0], old.said)


def with_number(old: Mention, number: int, reader: Meanings) -> Description | None:
    """If its name ends in a number, the thing whose name ends in this one."""
    stem = old.said.noun.rstrip("0123456789")
    other = Description(f"{stem}{number}", "name")
    return other if stem != old.said.noun and reader.names(other) else None


def looked_for_there(new: Description, old: Reference) -> Description:
    """ "Go to the kitchen and count the cups": what is counted instead is in the kitchen too."""
    is_open = new.determiner in ("all", "a") and not any(each.target for each in new.properties)
    return _with(new, THERE) if is_open and THERE in getattr(old, "properties", ()) else new


def _to_be_made_so(new: Description, old: Mention, reader: Meanings) -> Description | None:
    """ "Hot", of a soup that is not, asks for it to be heated, as "a hot soup" does."""
    states = described(new)
    are_states = all(not each.target and reader.lexicon.entries.adjectives.of(each.word) for each in states)
    if UNCOUNTED not in new.properties or new.noun != ONE or not (states and are_states and old.names):
        return None
    if not reader.makes_sense(Be(named(old.names[:1]), states)):
        return None
    count = len(old.names) if old.said.determiner == "all" else old.said.count
    noun = noun_of(old, reader)[0]
    is_narrower = set(old.names) < set(reader.names(Description(noun, "all")))
    which = [Property("is", named(old.names, either=True))] * is_narrower
    return Description(noun, "a", (*states, *which), count)


def _counted(new: Description, old: Mention) -> Description:
    was = old.said
    before = len(old.names) if was.determiner == "all" else was.count
    indefinite = was.determiner if was.determiner == "exactly" else "a"
    for mark, count in (MORE, before + new.count), (FEWER, before - new.count), (TWICE, 2 * before):
        if mark in new.properties:
            if count < 1:
                raise Inapplicable(f"The instruction asks for only {before}.")
            return replace(new, determiner=indefinite, count=count)
    is_adjective = UNCOUNTED in new.properties and new.determiner == "the"  # "make it blue"
    is_plural = UNCOUNTED in new.properties or (new.noun == ONE and new.determiner == "all" and described(new))
    if was.determiner != "name" if is_adjective else is_plural and was.determiner in ("a", "exactly") and was.count > 1:
        return replace(new, determiner=was.determiner, count=was.count)
    return replace(new, determiner=indefinite) if is_amount(new) and new.determiner == "a" else new


def _completed(whole: Description, new: Description, old: Mention, reader: Meanings) -> Description:
    """Adds those of the old properties that still fit something."""
    was = old.said
    inherited = [each for each in described(was) if not is_pin(each) and each not in whole.properties]
    recounted = not whole.properties and (whole.count, whole.determiner) != (was.count, was.determiner)
    is_open = was.determiner in ("a", "exactly", "all") or was.count > 1
    if asks_for_another(new):
        others = [each for each in inherited if each.word == "is"]
        inherited = others + [each for each in inherited if each not in others]
        whole = _with(whole, Property("is", named(_current(old, reader)), negated=True))
    elif ANY_ONE in new.properties or (not whole.properties and not recounted):
        return whole
    elif recounted and is_open:
        return replace(whole, properties=tuple(inherited))
    elif new.noun != ONE and UNCOUNTED not in new.properties:
        return whole
    elif _compares(new, reader):  # "the bigger one" is not also small
        inherited = [each for each in inherited if len(reader.names(_with(replace(whole, properties=()), each))) > 1]
    adjectives = reader.lexicon.entries.adjectives
    for each in inherited:
        # "a clean plate" need not be clean yet.
        wanted = was.determiner == "a" and not each.target and bool(adjectives.of(each.word))
        if len(reader.names(_with(whole, each))) >= _fewest(whole, new) or (
            wanted and whole.determiner == "a" and not any(adjectives.of(other.word) for other in whole.properties)
        ):
            whole = _with(whole, each)
    return whole


def _fewest(whole: Description, new: Description) -> int:
    """ "All of them", after "the hall light", is more than that one."""
    return 2 if is_amount(new) and new.determiner == "all" else whole.count


def _compares(new: Description, reader: Meanings) -> bool:
    return any(is_rank(each, reader.lexicon) for each in new.properties)


def _with(description: Description, each: Property) -> Description:
    return replace(description, properties=(*description.properties, each))


def _current(old: Mention, reader: Meanings) -> list[str]:
    """The things that the old phrase was taken to mean."""
    definite = old.said.determiner == "all" or len(old.names) <= old.said.count
    names = list(old.names) if definite else [name for name in old.names if name in reader.used()]
    if not names:
        raise Inapplicable(f'I cannot tell which {old.said.noun} is not the "other" one.')
    return names
