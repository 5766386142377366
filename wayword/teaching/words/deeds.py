"""What a robot can be seen to do in a world, and what can be said of the things that it does it to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from wayword.grammar.generate.from_trees import say
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.describe.verb_choice import Verbs
from wayword.grounding.goals.from_demonstration import deeds_between
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import Atom, Formula, Not
from wayword.logic.instructions import Description, Do, Property, Role
from wayword.worlds.house import catalogue
from wayword.worlds.house.model import STATES
from wayword.worlds.world import World

SLOTS = ("?x", "?y")
_HOUSE_PREDICATES = ("placed", "holding", "robot_in", "near", "next_to", *STATES)


@dataclass(frozen=True, slots=True, order=True)
class Act:
    """Making a predicate true, or false."""

    predicate: str
    value: bool = True

    def on(self, things: Sequence[str]) -> Formula:
        atom = Atom(self.predicate, tuple(things))
        return atom if self.value else Not(atom)


@dataclass(frozen=True, slots=True)
class Deed:
    act: Act
    things: tuple[str, ...]
    job: Do  # in the lexicon's words, with SLOTS for the things

    @property
    def goal(self) -> Formula:
        return self.act.on(self.things)

    @property
    def frame(self) -> str:
        """ "put ?x in ?y"."""
        return say(self.job)


class Stage:
    """One state of a world."""

    def __init__(self, world: World) -> None:
        self.world, self._scene = world, Scene(world)
        self.lexicon = self._scene.lexicon
        self._verbs, self._referrer = Verbs(self._scene, {}), Referrer(self._scene)
        self.deed, self.properties = cache(self._deed), cache(self._properties)

    def acts(self) -> list[Act]:
        domain = self.world.domain
        names = _HOUSE_PREDICATES if self.world.profile.has_house_words else sorted(domain.fluents)
        arities = {name: len(domain.predicates[name]) for name in names if name in domain.predicates}
        undone = [Act(name, False) for name, arity in arities.items() if arity == 1 and name in STATES]
        return [Act(name) for name, arity in arities.items() if 0 < arity <= len(SLOTS)] + undone

    def fillers(self, act: Act) -> list[list[str]]:
        """For each of the act's places, the objects of the right type."""
        named = self.world.entities or self.world.objects
        kinds = (kind for _, kind in self.world.domain.predicates[act.predicate])
        return [[name for name in self.world.members(kind) if name in named] for kind in kinds]

    def _deed(self, act: Act, things: tuple[str, ...]) -> Deed | None:
        """None if no verb asks for that of these things."""
        job = self._verbs.job(act.on(things)) if len(set(things)) == len(things) <= len(SLOTS) else None
        slots = dict(zip(things, SLOTS, strict=False))
        names = [getattr(role.filler, "noun", "") for role in job.roles] if job else []
        if not job or sorted(names) != sorted(things):
            return None
        roles = (Role(r.word, Description(slots[name], "name")) for r, name in zip(job.roles, names, strict=True))
        return Deed(act, things, replace(job, roles=tuple(roles)))

    def is_visit(self, deed: Deed) -> bool:
        return self._verbs.is_visit(deed.goal)

    def deeds_until(self, after: World) -> list[Deed]:
        """What someone would ask for, to get from here to there."""
        literals = deeds_between(self.world, after, self._verbs)
        rooms = (Atom(fact[0], fact[1:]) for fact in after.facts.of("robot_in") if fact not in self.world.facts)
        found = []
        for literal in [*literals, *(rooms if after.profile.has_rooms else ())]:
            atom = literal.body if isinstance(literal, Not) else literal
            assert isinstance(atom, Atom)
            act, things = Act(atom.predicate, atom is literal), tuple(map(str, atom.args))
            found.append(self.deed(act, things) or Deed(act, things, Do("")))
        return found

    def nouns(self, name: str) -> list[str]:
        """Its type, then the kinds that the type belongs to."""
        things = self.lexicon.things
        label = things.label(name)
        known = catalogue.entry(label) if self.world.entities else None
        kinds = [kind for kind in (known.kind_of if known else ()) if name in self._members(kind)]
        return [noun for noun in [label, *kinds] if things.has(noun)]

    def _members(self, noun: str) -> set[str]:
        found = self.lexicon.things.find(noun, plural=True)
        return {*found.own, *found.wider}

    def adjectives(self, name: str) -> list[str]:
        return [each.word for each in self.properties(name) if each.target is None]

    def surroundings(self, name: str) -> list[str]:
        """What it is in or on, and the room."""
        holders = self.world.holders(name)
        return list(dict.fromkeys(holders[:1] + holders[-1:]))

    def _properties(self, name: str) -> list[Property]:
        """Its attributes, states and whereabouts, in words that would mean the same in another world."""
        found = self._referrer.full(name).properties
        if not self.world.profile.has_holders:
            return list(found)
        own = [each for each in found if each.target is None or each.word == "belongs to"]
        return [*own, *self._whereabouts(name)]

    def _whereabouts(self, name: str) -> Iterator[Property]:
        for holder in self.world.holders(name):
            is_person = self.world.is_person(holder)
            place = Description(holder, "name") if is_person else Description(self.lexicon.things.label(holder))
            yield Property(self.world.preposition(name, holder), place)
