"""What one job may need of another job's things. Only then is the planner asked whether an order can be kept."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.logic.definitions import predicates_under
from wayword.worlds.lexicon.guards import added, deleted
from wayword.worlds.world import World


def enabling_states(world: World) -> frozenset[str]:
    """The states, other than where things are, that some step needs and does not itself change."""
    domain = world.domain
    if "enabling" not in domain.shared:
        found: set[str] = set()
        for action in domain.actions.values():
            own = {atom.predicate for atom in (*added(action), *deleted(action))}
            found |= predicates_under(action.precondition, domain.derived) - own
        domain.shared["enabling"] = frozenset(found & domain.fluents) - {*world.profile.containment}
    enabling: frozenset[str] = domain.shared["enabling"]
    return enabling


def opens_ways(name: str, world: World) -> bool:
    """A door, a key, or what holds a key."""
    inside = [fact[1] for fact in world.facts.matching(world.profile.inside, 1, name)]
    return world.objects[name] == "door" or any(world.facts.matching("key_of", 1, each) for each in [name, *inside])


def is_tool(name: str, world: World) -> bool:
    guards = [guard for skill in getattr(world, "skills", ()) for guard in skill.guards]
    return opens_ways(name, world) or any((trait, name) in world.facts for trait in ("cuts", *guards))


def may_lie_in(holders: Sequence[str], places: Sequence[str], world: World) -> bool:
    """Whether what is put on one of the holders may thereby be in one of the places, or next to it."""
    around = {each for place in places for each in (place, world.holder(place))}
    return any(
        (world.profile.portable, holder) in world.facts or not around.isdisjoint([holder, *world.holders(holder)])
        for holder in holders
    )
