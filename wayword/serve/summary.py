"""A world in brief, for a program or a language model that must choose its words."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Any

from wayword.worlds.world import World

MOST_LISTED = 200  # of rooms, of things and of types


def summary(world: World, *, about: str = "") -> dict[str, Any]:
    """A large world is cut short. `about` keeps the things whose name, type or place has that text in it."""
    kinds = {name: entity.type for name, entity in world.entities.items()} or dict(world.objects)
    rooms = [name for name in kinds if world.profile.has_rooms and world.objects[name] == "room"]
    wanted, listed = about.lower(), set(rooms)
    things = [
        name
        for name, kind in kinds.items()
        if name not in listed and (not wanted or wanted in " ".join([name, kind, *world.holders(name)]).lower())
    ]
    domain = world.whole_domain
    return {
        "name": world.name,
        "robot": [
            list(fact) for name in (world.profile.robot_in, world.profile.holding) for fact in world.facts.of(name)
        ],
        "speaker": world.profile.speaker if world.profile.speaker in world.objects else None,
        "rules": list(world.rules),
        "skills": {skill.name: [list(types) for types in skill.kinds] for skill in world.skills},
        "actions": dict(map(domain.signature, domain.actions)),
        "predicates": {name: len(domain.predicates[name]) for name in sorted(domain.fluents)},
        "rooms": rooms[:MOST_LISTED],
        "types": dict(Counter(kinds[name] for name in things).most_common(MOST_LISTED)),
        "things": {name: _thing(name, kinds[name], world) for name in things[:MOST_LISTED]},
        "left_out": {"rooms": max(0, len(rooms) - MOST_LISTED), "things": max(0, len(things) - MOST_LISTED)},
    }


def _thing(name: str, kind: str, world: World) -> dict[str, Any]:
    domain, entity = world.domain, world.entities.get(name)
    if entity is None:
        facts = (
            fact
            for each in sorted(domain.fluents)
            if domain.predicates[each]
            for fact in world.facts.matching(each, 0, name)
        )
        return {"type": kind, "facts": [list(fact) for fact in islice(facts, 20)]}
    states = [each for each in sorted(domain.fluents) if (each, name) in world.facts]
    return {"type": kind, "in": world.holders(name), "states": states, "attributes": dict(entity.attributes)}
