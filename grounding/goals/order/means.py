"""What one job may need of another job's things. Only then is the planner asked whether an order can be kept."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations

from wayword.grounding.goals.events import is_event
from wayword.grounding.goals.jobs import Job
from wayword.logic.definitions import predicates_in, predicates_under
from wayword.logic.formulas import Not, Term
from wayword.worlds.lexicon.guards import added, deleted
from wayword.worlds.world import World

_FEW = 4  # of the things that a job may choose from


def may_be_a_means(job: Job, earlier: Sequence[Job], world: World, scope: Callable[[Term], Sequence[str]]) -> bool:
    """Whether the earlier jobs might need its result. If not, the planner need not be asked."""
    if not world.profile.has_holders or is_event(job.effect) or not earlier or not job.terms:
        return False
    states = predicates_in(job.effect)
    if len(job.terms) > 1 and world.profile.placed not in states:  # "to the kitchen"
        stops = [other.terms[1] for other in earlier if job.subject == other.subject and len(other.terms) > 1]
        if any(_may_lie_in(scope(stop), scope(job.terms[1]), world) for stop in stops):
            return True
    if states.isdisjoint(_enabling_states(world)):
        return False
    names = scope(job.terms[0])[:_FEW]
    if isinstance(job.effect, Not) and states == {"open"}:  # only locking needs a thing closed
        return any("locked" in predicates_in(other.effect) for other in earlier if other.terms[:1] == job.terms[:1])
    for name in names:
        contents = {name, *(fact[1] for fact in world.facts.matching(world.profile.inside, 1, name))}
        if any(not contents.isdisjoint(scope(term)) for other in earlier for term in other.terms):
            return True
        if (
            _is_the_only_way(name, world)
            if world.objects[name] != "thing"
            else any(is_tool(n, world) for n in contents)
        ):
            return True
    return False


def _is_the_only_way(door: str, world: World) -> bool:
    """Whether its two rooms are joined in no other way that is sure to be passable. True of a room, for its doors."""
    rooms = [fact[2] for fact in world.facts.matching("door_of", 0, door)]
    for start, end in permutations(rooms, 2):
        reached, pending = {start}, [start]
        for room in pending:
            ways = [fact[2] for fact in world.facts.matching("doorless", 0, room)]
            ways += [
                fact[3]
                for fact in world.facts.matching("doorway", 1, room)
                if fact[1] != door and ("locked", fact[1]) not in world.facts
            ]
            pending += (new := [each for each in dict.fromkeys(ways) if each not in reached])
            reached.update(new)
            if end in reached:
                break
        else:
            return True
    return not rooms


def _enabling_states(world: World) -> frozenset[str]:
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


def is_tool(name: str, world: World) -> bool:
    """A key, or what some step is done with."""
    guards = [guard for skill in getattr(world, "skills", ()) for guard in skill.guards[1:]]
    is_key = bool(world.facts.matching("key_of", 1, name))
    return is_key or any((trait, name) in world.facts for trait in ("cuts", *guards))


def _may_lie_in(holders: Sequence[str], places: Sequence[str], world: World) -> bool:
    """Whether what is put on one of the holders may thereby be in one of the places, or next to it."""
    around = {each for place in places for each in (place, world.holder(place))}
    return any(
        (world.profile.portable, holder) in world.facts or not around.isdisjoint([holder, *world.holders(holder)])
        for holder in holders
    )
