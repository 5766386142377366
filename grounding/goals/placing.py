"""Where things and people are put: "on" is not "in", and a person is led to a room."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grounding.outcomes import Unclear
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    And,
    Atom,
    Does,
    Exists,
    Formula,
    Not,
    Term,
    Var,
    all_of,
    conjuncts,
    map_children,
    substitute,
    walk,
)
from wayword.worlds.world import World

_TRAITS = {"on": "surface", "onto": "surface", "on top of": "surface", "in": "container", "into": "container"}


def bent(word: str, holder: str, world: World) -> bool:
    """Whether the holder only takes things in the other way: "on the fridge", "in the table"."""
    trait = _TRAITS.get(word)
    takes_things = any((each, holder) in world.facts for each in ("surface", "container"))
    return trait is not None and takes_things and (trait, holder) not in world.facts


def check_relation(word: str, holders: Sequence[Term], scene: Scene, discourse: Discourse) -> None:
    """Of several that would do, keeps those that take things as was said.

    "On the sink" and "in the shelf" can mean only one thing, which is offered. The top of a fridge is a real place
    that the world lacks, so that is refused.
    """
    world = scene.world
    for term in holders:
        fitting = [name for name in discourse.scope(term) if not bent(word, name, world)]
        if len(fitting) >= discourse.count(term):
            discourse.narrow(term, fitting)
            continue
        holder = next(name for name in discourse.scope(term) if name not in fitting)
        name, other = Namer(scene).short(holder), "in" if _TRAITS[word] == "surface" else "on"
        if word == "on top of" or (other == "in" and ("openable", holder) in world.facts):
            raise Unclear(f"I can put things {other} {name}, but not {word} it.", "no such place")
        discourse.confirm(f'Things go {other} {name}, not {word} it, so I took "{word}" to mean "{other}".')


def is_torn(effect: Formula, world: World) -> bool:
    """Whether a thing is to be in one place, and next to a fixture that stands in another."""
    match conjuncts(effect):
        case [Atom(_, (_, str() as holder)), Atom(world.profile.next_to, (_, str() as other))]:
            return holder not in world.holders(other) and (world.profile.portable, other) not in world.facts
    return False


def with_places_known(effect: Formula, world: World) -> Formula:
    """Someone is led or followed to the room where a thing is now. What is fixed to a surface is not cleared off it."""
    match effect:
        case Exists(var, "room", body) if any(isinstance(part, Does) for part in walk(body)):
            place, *rest = conjuncts(body)
            if isinstance(place, Atom) and isinstance(end := place.args[0], str) and world.holders(end):
                return substitute(all_of(rest), {var: world.holders(end)[-1]})
        case Not(Exists(var, "thing", And((Atom(_, (str() as other, one)), Atom(_, (thing, same)))))) if (
            var == one == same
        ):
            stand = world.holder(other)  # "away from the bread" is not met by moving the bread
            return Not(Atom(world.profile.placed, (thing, stand))) if stand else effect
        case Not(Exists(Var() as var, "thing", Atom(predicate, (inner, str() as holder)) as body)) if inner == var:
            contents = [fact[1] for fact in world.facts.matching(predicate, 1, holder)]
            loose = tuple(name for name in contents if (world.profile.portable, name) in world.facts)
            return effect if len(loose) == len(contents) else Not(Exists(var, loose, body))
    return effect if isinstance(effect, Atom | Does) else map_children(effect, lambda p: with_places_known(p, world))
