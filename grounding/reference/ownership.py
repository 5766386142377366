"""What "my lamp" and "Ann's lamp" mean where the world names no owner."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING

from wayword.grounding.reference.naming import Namer
from wayword.logic.instructions import Description

if TYPE_CHECKING:
    from wayword.grounding.reference.matching import Matcher


def unowned(matcher: Matcher, owner: Description, among: Collection[str], head: Description) -> Collection[str] | None:
    """ "my lamp" is the lamp, where no lamp has an owner and nobody has one with them."""
    scene, kind = matcher.scene, matcher.kind(head).own or among
    is_person = owner.noun == "me" or matcher.lexicon.things.is_person(owner.noun)
    if not is_person or (matcher.lexicon.entries.nouns.of(head.noun) and head.noun != "door"):
        return None
    people = (fact[1] for fact in scene.of(scene.world.profile.person))
    held = (fact[1] for person in people for fact in scene.matching(scene.world.profile.inside, 1, person))
    akin = matcher.lexicon.things.kinds_of(head.noun)
    if any(name in kind or name in akin for name in chain((fact[1] for fact in scene.of("owner")), held)):
        return None
    if owner.noun != "me" and (theirs := in_their_room(matcher, matcher.targets(owner, None), among)):
        return theirs
    note = f"No {head.noun} has a known owner, so I passed over whose it is."
    is_safe = owner.noun == "me" or (head.determiner != "all" and all(map(scene.is_portable, among)))
    (matcher.discourse.assume if is_safe else matcher.discourse.confirm)(note)
    return among


def in_their_room(matcher: Matcher, people: Collection[str], among: Collection[str]) -> Collection[str]:
    """ "Ann's lamp" may be the one where she is."""
    scene = matcher.scene
    rooms = [room for person in people for room in scene.rooms_of(person)]
    found = [name for name in scene.within(rooms, among) if not scene.is_portable(name)]
    if found and len(people) == 1:
        matcher.discourse.confirm(f"I took {next(iter(people))}'s to be the one in {Namer(scene).short(rooms[0])}.")
        return dict.fromkeys(found)
    return {}
