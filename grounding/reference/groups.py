"""Phrases that stand for more, or less, than their grammar says: "the light" of a room, "the lights" with no place."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from wayword.grammar.generate.from_trees import phrase
from wayword.grounding.outcomes import Unclear
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.pointing_back.pronouns import Slot
from wayword.logic.instructions import HERE, Description, Property, Reference, Several
from wayword.worlds.lexicon.knowledge.kinds import is_collective
from wayword.worlds.lexicon.object_words import COLOURS, LIGHTING
from wayword.worlds.lexicon.spelling import key_of, plural, singulars

_PLACING = ("in", "on", "at", "from", "of", "to", "for")
_WHOLLY = (Property("whole"), Property("entire"))
_LIGHT = "light"


def one_in_each_room(matcher: Matcher, description: Description) -> Reference:
    """ "the fan in the hall and kitchen" is two fans, but "the door in the hall and kitchen" joins the two."""
    if (description.determiner, description.count) != ("the", 1) or description.noun == "door":
        return description
    for each in description.properties:
        listed = each.target
        if each.word in _PLACING and not each.negated and isinstance(listed, Several) and not listed.either:
            if not all(_is_place(matcher, part) for part in listed.parts):
                continue
            matcher.discourse.doubt += 1  # "the table in the hall and the kitchen" is likelier a table and a kitchen
            others = tuple(other for other in description.properties if other != each)
            parts = (replace(description, properties=(*others, replace(each, target=part))) for part in listed.parts)
            return Several(tuple(parts))
    return description


def with_shared_noun(matcher: Matcher, listed: Several, slot: Slot) -> Several:
    """In "the hall and kitchen lights", the hall is no more meant than the kitchen is."""
    things, (*firsts, last) = matcher.lexicon.things, listed.parts
    rooms = [each.noun for each in firsts if isinstance(each, Description) and things.means_rooms(each.noun)]
    if not isinstance(last, Description) or len(rooms) < len(firsts) or _is_place(matcher, last):
        return listed
    split = things.split_at_place(last.noun)
    place = next((each for each in last.properties if each.target is None and things.means_rooms(each.word)), None)
    if not (split or place):
        return listed
    if slot.force == "goal" and slot.fitting(things.find(rooms[0]).own) and last.noun.split()[-1] != "door":
        matcher.discourse.confirm(f'I took "{rooms[0]}" to go with "{last.noun.split()[-1]}".')
    noun, others = split[1] if split else last.noun, tuple(each for each in last.properties if each != place)
    shared = (replace(last, noun=noun, properties=(Property(room), *others)) for room in rooms)
    return replace(listed, parts=(*shared, last))


def part_of_room(matcher: Matcher, description: Description, slot: Slot) -> Description:
    """ "Open the garage" is about its door, and "turn off the kitchen" may be about its lights."""
    scene, things = matcher.scene, matcher.lexicon.things
    rooms = things.find(description.noun).own if things.rooms and slot.direct and not description.properties else ()
    if len(rooms) != 1 or (room := next(iter(rooms))) not in things.rooms or slot.fitting(rooms):
        return description
    doors = slot.fitting(scene.within(rooms, scene.members("door")))
    doors = [door for door in doors if key_of(door) == key_of(f"{room} door")] or doors
    if len(doors) == 1:
        return Description(doors[0], "name")
    lights = Description(_LIGHT, "all", (Property("in", description),))
    if slot.force != "goal" or doors or slot.handled or not slot.fitting(matcher.matches(lights)):
        return description
    matcher.discourse.confirm(f'I took "{phrase(description)}" to mean its lights.')
    return lights


def as_group(matcher: Matcher, description: Description, slot: Slot) -> Description:
    """With "all" for its determiner, where a singular stands for several."""
    things, noun = matcher.lexicon.things, description.noun
    if not things.rooms or description.count > 1:
        return description
    if description == Description(noun, "name") and noun in COLOURS:  # "avoid orange" is not about the fruit
        coloured = Description("room", "the", (Property(noun),))
        if slot.fitting(matcher.matches(coloured)):
            return coloured
    if any(each in _WHOLLY for each in description.properties) and _is_place(matcher, description):
        description = replace(description, properties=tuple(p for p in description.properties if p not in _WHOLLY))
    if things.is_whole_house(noun) and not slot.direct:
        raise Unclear(f'I cannot tell which room "{phrase(description)}" is.')
    is_floor = noun == "room" and [bool(things.storey(each.word)) for each in description.properties] == [True]
    if things.is_whole_house(noun) or (is_floor and slot.direct and description.determiner == "a"):
        return replace(description, determiner="all")
    if description.bare_plural and noun != plural(noun) and things.strictly(plural(noun)):
        matcher.discourse.confirm(f'I took "{plural(noun)}" to mean each {noun}.')
    if description.determiner not in ("the", "name"):
        return description
    if noun == LIGHTING and not things.exactly(noun):
        return replace(description, determiner="all", bare_plural=True)
    one = None if things.exactly(noun) else next(filter(things.has, singulars(noun)), None)
    if one and len(things.find(one).own) > 1:  # "the blinds" is also a name for one blind
        return replace(description, noun=one, determiner="all", bare_plural=True)
    if is_collective(noun) and not things.exactly(noun) and slot.direct:
        return replace(description, determiner="all")
    return _lights_of_a_place(matcher, description)


def _lights_of_a_place(matcher: Matcher, description: Description) -> Description:
    """ "the light" of a room or floor is all its lights, unless one has that name."""
    things = matcher.lexicon.things
    split = None if things.named(description.noun) else things.split_at_place(description.noun)
    if (split[1] if split else description.noun) != _LIGHT or len(things.exactly(description.noun)) == 1:
        return description
    said = [each for each in description.properties if each.word != "belongs to"]
    if not (said or split) or not all(_names_a_place(matcher, each) for each in said):
        return description
    lights = matcher.matches(every := replace(description, determiner="all"), quietly=True)
    rooms = {room for name in lights for room in matcher.scene.rooms_of(name)}
    named = [name for name in lights if len(rooms) == 1 and key_of(name) == key_of(f"{min(rooms)} {_LIGHT}")]
    if named:
        return Description(named[0], "name")
    return every if len(lights) > 1 else description


def _is_place(matcher: Matcher, reference: Reference) -> bool:
    if not isinstance(reference, Description):
        return False
    return reference.noun == "room" or matcher.lexicon.things.means_rooms(reference.noun)


def _names_a_place(matcher: Matcher, each: Property) -> bool:
    things = matcher.lexicon.things
    if each.negated:
        return False
    if each.target is None:
        return each in HERE.properties or bool(things.storey(each.word)) or things.means_rooms(each.word)
    parts = each.target.parts if isinstance(each.target, Several) else (each.target,)
    return each.word in _PLACING and all(_is_place(matcher, part) for part in parts)


def takes_doors(matcher: Matcher, slot: Slot) -> bool:
    """Whether "anything" covers doors: in a ban, or for a verb that suits doors but not whatever has a place."""
    things = matcher.lexicon.things
    doors = list(islice(matcher.scene.members("door"), 1)) if things.rooms else []
    if not doors or not slot.fitting(doors):
        return False
    return slot.force == "forbid" or not slot.fitting(list(islice(things.rooms, 1)))


def where_sent(matcher: Matcher, description: Description, found: list[str], *, handled: bool = False) -> list[str]:
    """After "go to the desk" or "clear the desk", a description with no place is about what is there, if any fits."""
    scene, discourse = matcher.scene, matcher.discourse
    said = (discourse.emptied if handled else None) or discourse.visited
    place = discourse.settled(said) if said else None
    if not isinstance(place, str) or any(each.word in _PLACING and each.target for each in description.properties):
        return found
    among = dict.fromkeys(found)
    at_hand = [fact[1] for fact in scene.matching(scene.world.profile.inside, 1, place) if fact[1] in among]
    return at_hand or list(scene.within(scene.rooms_of(place), among)) or found


def those_here(matcher: Matcher, description: Description, found: list[str], slot: Slot) -> list[str]:
    """ "the lights", with no "all" and no place, are those here. A ban covers them wherever they are."""
    scene, discourse = matcher.scene, matcher.discourse
    if not description.bare_plural or slot.force == "forbid" or not matcher.lexicon.things.rooms or not found:
        return found
    if matcher.lexicon.things.split_at_place(description.noun) or not _is_unplaced(matcher, description, found):
        return found
    worked = [name for name in found if ("switchable", name) in scene or ("openable", name) in scene]
    if not worked or all(map(scene.is_portable, worked)) or not slot.fitting(worked) or _suits_any(matcher, slot):
        return found
    earlier = [mention for mention in discourse.mentions if mention.plural and mention.clause < discourse.clause]
    for mention in earlier[::-1]:
        if mention.terms and set(mention.terms) <= set(found):
            return [name for name in found if name in mention.terms]
    visited = discourse.settled(discourse.visited) if discourse.visited else None
    rooms = scene.rooms_of(visited) if isinstance(visited, str) else [scene.here or ""]
    if here := scene.within(rooms, dict.fromkeys(found)):
        return list(here)
    places = list(dict.fromkeys(room for name in found for room in scene.rooms_of(name)))
    words = phrase(description).removeprefix("all ")
    if len(places) == 1:
        discourse.confirm(f'None is here, so I took "{words}" to be those in {places[0]}.')
        return found
    which = Description(words, "name")
    return list(scene.within(matcher.asked(which, places), dict.fromkeys(found)))


def _suits_any(matcher: Matcher, slot: Slot) -> bool:
    """ "Photograph the windows" and "visit the lamps" are not about working them."""
    speaker = [name for _, name in matcher.scene.of(matcher.scene.world.profile.person)[:1]]
    return slot.force == "goal" and bool(speaker) and bool(slot.fitting(speaker))


def _is_unplaced(matcher: Matcher, description: Description, found: list[str]) -> bool:
    """Whether its properties say only what kind is meant. "my" does, if nobody owns them."""
    lexicon = matcher.lexicon

    def says_kind(each: Property) -> bool:
        if each.word == "belongs to":
            return not any(matcher.scene.matching("owner", 0, name) for name in found)
        is_state = lexicon.can_change(each.word) or each.word == "other"
        return each.target is None and not (is_state or each.negated or each.scale or _names_a_place(matcher, each))

    return description.noun != "thing" and all(map(says_kind, description.properties))
