"""In a prohibition, "with" and "without" often say when it binds, and not which thing is meant."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.refusal import Ambiguous
from wayword.grammar.trees.route_clauses import are_rooms
from wayword.grounding.goals.acts.chores import Chores
from wayword.grounding.reference.scene import Scene
from wayword.logic.instructions import OBJECT, YOU, Be, Clause, Description, Do, Property, Role, Several, Together


def with_its_circumstance(job: Do, scene: Scene, chores: Chores) -> Clause | None:
    """The job, beside the state in which it is ruled out. None if it says no such thing."""
    if not scene.world.profile.has_holders or not (found := _split(job)):
        return None
    plain, host, phrase = found
    other, is_lacked = phrase.target, phrase.negated
    if phrase.word != "with" or other is None or isinstance(other, Several):
        return None
    if not scene.lexicon.accepts(plain.verb, {r.word for r in plain.roles}):
        return None
    in_hand = [each for each in getattr(other, "properties", ()) if each.word.startswith(("in your ", "in hand"))]
    if isinstance(other, Description):
        other = replace(other, properties=tuple(each for each in other.properties if each not in in_hand))
    things = chores.names(replace(other, determiner="all") if isinstance(other, Description) else other)
    if is_lacked and things and host and all(map(scene.world.is_person, things)) and are_rooms(host, scene.lexicon):
        raise Ambiguous('I cannot tell whether "without" is about who is there, or who comes along.')
    if not things or not all(map(scene.is_portable, things)):
        return None
    had = Be(YOU, (Property("has", other, is_lacked),))
    if in_hand or host is None:
        return Together((plain, had)) if in_hand or plain.verb == "enter" else None
    hosts = chores.names(replace(host, determiner="all"))
    is_holder = any((trait, name) in scene for name in hosts for trait in ("container", "surface", "person"))
    is_one = len(hosts) == 1 and host.determiner in ("the", "name")
    is_room = any(scene.world.objects[name] == "room" for name in hosts)
    if hosts and not is_room and scene.lexicon.is_visit(plain.verb, [role.word for role in plain.roles]):
        return Together((plain, had))  # "never approach a guest with the knife"
    if is_holder:
        return Together((plain, Be(other, (Property("in", host, is_lacked),)))) if is_one else None
    return Together((plain, had)) if hosts and (is_one or not is_room) else None


def _split(job: Do) -> tuple[Do, Description | None, Property] | None:
    """The job less its last phrase, what that hung on, and the phrase."""
    if not job.roles:
        return None
    *roles, last = job.roles
    if last.word == "with" and any(role.word == OBJECT for role in roles):
        return Do(job.verb, tuple(roles)), None, Property("with", last.filler)
    if not isinstance(host := last.filler, Description) or not host.properties:
        return None
    rest = replace(host, properties=host.properties[:-1])
    return Do(job.verb, (*roles, Role(last.word, rest))), rest, host.properties[-1]
