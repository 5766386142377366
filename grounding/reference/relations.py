"""Which pairs of objects a relation of the lexicon holds between."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import chain

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Var, all_of
from wayword.logic.instructions import Description, Property, Several
from wayword.worlds.lexicon.entries import Sense, X, Y

Pairs = list[tuple[str, str]]  # a thing described, and the target that it is related to
_PLAINLY = {"into": "in", "onto": "on"}


class Relations:
    def __init__(self, scene: Scene, deadline: Deadline) -> None:
        self.scene, self.lexicon, self._deadline = scene, scene.lexicon, deadline

    def pairs(self, each: Property, among: Collection[str], targets: Collection[str]) -> Pairs:
        """In a house, what is on a thing is not in it, and people are with those in their room."""
        word, world = _PLAINLY.get(each.word, each.word), self.scene.world
        if word == "with" and world.profile.has_rooms and all(map(world.is_person, chain(among, targets))):
            together = ((self.scene.within(self.scene.rooms_of(other), among), other) for other in targets)
            return [(name, other) for names, other in together for name in names if name != other]
        if word not in ("in", "on") or not world.profile.has_holders:
            return self._by_lexicon(each, among, targets)
        pairs = self._by_lexicon(replace(each, word=word), among, targets)
        if each.inverse:
            return [(holder, thing) for holder, thing in pairs if self._may_be_said(word, thing, holder)]
        return [(thing, holder) for thing, holder in pairs if self._may_be_said(word, thing, holder)]

    def _may_be_said(self, word: str, thing: str, holder: str) -> bool:
        """One may say "in the bed", and "in the sink" of what is on it, if it has no lid and nothing is in it."""
        world = self.scene.world
        if ("container", holder) not in world.facts:
            return True
        chain = [thing, *world.holders(thing)]
        if holder not in chain[1:] or world.preposition(chain[chain.index(holder) - 1], holder) == word:
            return True
        if ("surface", holder) not in world.facts or ("openable", holder) in world.facts:
            return False
        others = world.facts.matching(world.profile.placed, 1, holder)
        return all(world.preposition(fact[1], holder) != word for fact in others)

    def with_the_robot(self, each: Property, among: Collection[str]) -> Collection[str]:
        """ "the thing that you are holding", "the room that you are in"."""
        verb, roles = as_robot_job(each.word)
        if not each.inverse or not (senses := self.lexicon.senses(verb, [roles])):
            raise NotUnderstood(f'I cannot tell what is "{each.word}" the robot.')
        found = (self.scene.such_that(s.meaning.formula, var, among) for s, (var,) in senses)
        return {name: None for names in found for name in names}

    def _by_lexicon(self, each: Property, among: Collection[str], targets: Collection[str]) -> Pairs:
        mine, theirs = (Y, X) if each.inverse else (X, Y)
        senses = self.lexicon.relations.of(each.word)
        if not senses:
            raise NotUnderstood(f'I do not know what "{each.word}" means here.')
        usual = [sense for sense in senses if not sense.last_resort]
        pairs = [pair for sense in usual for pair in self._pairs_by(sense, mine, among, theirs, targets)]
        if not pairs and among and targets and not self.scene.world.entities:
            example = {mine: next(iter(among)), theirs: next(iter(targets))}
            if not any(self.scene.holds(all_of(sense.needs), example) for sense in usual):
                raise NotUnderstood(f'I do not know what "{each.word}" means for {" and ".join(example.values())}.')
        return pairs

    def _pairs_by(
        self, sense: Sense, mine: Var, among: Collection[str], theirs: Var, targets: Collection[str]
    ) -> Pairs:
        """Goes through the smaller side, and finds the other in the indexes."""
        self._deadline.check()
        scene, formula = self.scene, sense.meaning.formula
        if len(among) * len(targets) <= 12:
            return [(a, b) for a in among for b in targets if scene.holds(formula, {mine: a, theirs: b})]
        for var, names in (mine, among), (theirs, targets):
            if not all(scene.is_met_by_any(need, var, names) for need in sense.needs_by_variable[var]):
                return []
        if len(targets) <= len(among):
            return [(a, b) for b in targets for a in scene.solutions(formula, mine, {theirs: b}) if a in among]
        return [(a, b) for a in among for b in scene.solutions(formula, theirs, {mine: a}) if b in targets]


def as_robot_job(relation: str) -> tuple[str, str]:
    """The verb and role that bring about "you are in x" or "you have x"."""
    if relation in ("has", "holds", "carries", "holding", "carrying", "with", "gets"):
        return "pick up", "object"
    if relation not in ("in", "at", "on", "to", "into", "onto", "next to"):
        raise NotUnderstood(f'I cannot use "{relation}" of the robot.')
    return "go", "to"


def denied_together(listed: Several) -> Several | None:
    """ "no cup or book" as "a cup or a book". None if the list denies nothing."""
    parts = [part for part in listed.parts if isinstance(part, Description)]
    if all(part.determiner != "no" for part in parts):
        return None
    is_shared = parts[0].determiner == "no" and all(part.determiner in ("no", "name", "all") for part in parts)
    if not is_shared or len(parts) < len(listed.parts):
        raise NotUnderstood('I cannot tell how far "no" reaches.')
    return Several(tuple(replace(part, determiner="a") for part in parts), either=True)


def counted(pairs: Pairs, count: int, *, exactly: bool) -> dict[str, None]:
    related: dict[str, set[str]] = {}
    for name, other in pairs:
        related.setdefault(name, set()).add(other)
    return {
        name: None for name, others in related.items() if len(others) == count or (len(others) > count and not exactly)
    }
