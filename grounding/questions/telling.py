"""Things and their whereabouts, in English."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, phrase, sentence
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Atom, Fact
from wayword.logic.instructions import Description, Pronoun
from wayword.planner.analysis.places import Locator
from wayword.planner.analysis.travel import travel_of
from wayword.worlds.lexicon.spelling import name_parts, sounds_plural

MOST_TOLD = 8
_MOST_RIVALS = 200  # one of more than these is simply named
_TO_THE_SPEAKER = {"my": "your", "me": "you", "My": "Your", "Me": "You"}
_LOCATING = frozenset({"at", "in", "on", "inside", "located", "location", "loc", "pos", "position"})


def to_the_speaker(text: str) -> str:
    """ "my book" is "your book" when the robot says it."""
    text = re.sub(r"\b([Mm]e) is\b", r"\1 are", text)
    return re.sub(r"\b([Mm]y|[Mm]e)\b(?![-_])", lambda found: _TO_THE_SPEAKER[found[0]], text)


def count_of(description: Description, count: int) -> str:
    """A whole sentence, as the hearer may not be who asked. It leaves out places that have no name: "there"."""
    said = tuple(
        each
        for each in description.properties
        if not isinstance(each.target, Pronoun) and getattr(each.target, "noun", "") != "room"
    )
    if count > 1:
        return f"I count {phrase(Description(description.noun, 'a', said, count)).replace('that is ', 'that are ')}."
    return f"I count {'one' if count else 'no'} {phrase(Description(description.noun, 'name', said))}."


class Teller:
    def __init__(self, scene: Scene, deadline: Deadline) -> None:
        self._scene, self._world = scene, scene.world
        self._namer = Namer(scene)
        self._referrer = Referrer(scene, deadline, most_rivals=_MOST_RIVALS)

    def name(self, name: str) -> str:
        mine = [fact[1] for fact in self._scene.matching("owner", 1, self._world.profile.speaker)]
        label = self._scene.lexicon.things.label
        if [each for each in mine if label(each) == label(name)] == [name]:
            return f"my {label(name)}"
        if name in self._world.entities or name not in self._world.objects:
            return self._namer.short(name)
        return phrase(self._referrer.one(name, 0))

    def listed(self, names: Sequence[str]) -> str:
        more = len(names) - MOST_TOLD
        return listing([*map(self.name, names[:MOST_TOLD]), *[f"{more:,} more"] * (more > 0)])

    def subject(self, name: str) -> str:
        """With its verb: "the scissors are"."""
        said = self.name(name)
        return f"{said} {'are' if said.startswith('the ') and sounds_plural(said) else 'is'}"

    def attribute(self, name: str, attribute: str, values: Sequence[Any], unit: str | None) -> str:
        numbers = [f"{value:g} {unit or ''}".strip() for value in values if type(value) in (int, float)]
        if attribute == "owner":
            return f"{self.subject(name)} owned by {listing(list(map(str, values)))}"
        if attribute in ("color", "colour"):
            return f"{self.subject(name)} {listing(list(map(str, values)))}"
        return f"the {attribute} of {self.name(name)} is {listing(numbers or list(map(str, values)))}"

    def holders(self, name: str) -> list[str]:
        """What it is directly in, on or with. A door has its two rooms, and what the robot holds has none."""
        world = self._world
        if not world.profile.has_holders:
            return [fact[2] for fact in self._locating(name) if len(fact) == 3]
        if world.objects[name] == "door":
            return self._scene.rooms_of(name)
        return world.holders(name)[:1] or self._stops(name)

    def _stops(self, lift: str) -> list[str]:
        return [fact[2] for fact in self._world.facts.matching("lift_stop", 0, lift)]

    def whereabouts(self, names: Sequence[str]) -> str:
        """A sentence for each thing."""
        told = [self._place(name) for name in names[:MOST_TOLD]]
        told += [f"there are {len(names) - MOST_TOLD:,} more"] * (len(names) > MOST_TOLD)
        return " ".join(map(sentence, told))

    def own_places(self) -> list[str]:
        return travel_of(self._world).here(self._world)

    def own_whereabouts(self) -> str:
        places = list(map(self.name, self.own_places()))
        word = "in" if self._world.profile.has_rooms else "at"
        return sentence(f"I am {word} {places[0]}" if places else "I am in no place")

    def _place(self, name: str) -> str:
        world, subject = self._world, self.subject(name)
        if not world.profile.has_holders:
            facts = self._locating(name) or self._facts_of(name, sorted(world.domain.fluents))
            wording = Wording(world, self.name)
            said = [wording.formula(Atom(fact[0], fact[1:])) for fact in facts[:MOST_TOLD]]
            return listing(said) or f"nothing says where {self.name(name)} is"
        if world.objects[name] == "door":
            return f"{subject} between {self.listed(self.holders(name))}"
        if world.objects[name] == "room":
            floor = self._scene.lexicon.things.storeys.of_room.get(name)
            rooms = self.listed([fact[2] for fact in world.facts.matching("passage", 0, name)]) or "no other room"
            return f"{subject} {'' if floor is None else f'on floor {floor}, '}next to {rooms}"
        if stops := self._stops(name):
            return f"{self.name(name)} stops at {self.listed(stops)}"
        if ("wears", name) in world.facts:
            return f"I am wearing {self.name(name)}"
        chain = [name, *world.holders(name)]
        places = [f"{world.preposition(inner, outer)} {self.name(outer)}" for inner, outer in pairwise(chain)]
        places += ["in the robot's hand"] * ((world.profile.holding, chain[-1]) in world.facts)
        return " ".join([subject, *places]) if places else f"I do not know where {subject}"

    def _locating(self, name: str) -> list[Fact]:
        """In a PDDL world: its facts by a predicate that is named for place, that changes, or that leads to one."""
        domain = self._world.domain
        relations = sorted(each for each, parameters in domain.predicates.items() if len(parameters) == 2)
        named = [each for each in relations if _LOCATING.intersection(name_parts(each))]
        moving = [each for each in relations if each in domain.fluents]
        preferred = ([each for each in named if each in moving], moving, named)
        facts = next(filter(None, (self._facts_of(name, predicates) for predicates in preferred)), [])
        locator = Locator(self._world)
        return facts or [
            fact for fact in self._facts_of(name, relations) if locator.place(fact[2]) and locator.travel.edges
        ]

    def _facts_of(self, name: str, predicates: Sequence[str]) -> list[Fact]:
        world = self._world
        return [f for each in predicates if world.domain.predicates[each] for f in world.facts.matching(each, 0, name)]
