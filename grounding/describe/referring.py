"""The shortest description that picks out just the things meant."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations, islice

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.naming import adjective_for
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Atom, all_of
from wayword.logic.instructions import Description, Determiner, Property
from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.derived import LOCATIVES
from wayword.worlds.lexicon.entries import X, Y
from wayword.worlds.lexicon.spelling import name_parts

_MOST_PROPERTIES = 3  # in one description
_MOST_TRIED = 14  # properties, cheapest first
_LONGEST_WORD = 10  # letters; a longer name of a predicate is likely to be several words run together
_MOST_NEIGHBOURS = 3  # by one relation
_MOST_RIVALS = 200  # one of very many is simply named, so the work does not grow with the world
_RIVALS_PER_THING = 10
_ADJECTIVE_ORDER = {"size": 0, "color": 2, "colour": 2, "material": 3}
_UNTELLING = ("portable", "current", "on floor")
_UNSPOKEN = ("position", "pose", "weight", "height", "home")
_LANDMARKS = ("next to", "leads to", "opens", "contains")
_NO_NOUN = ("object", THING)


def is_code(name: str) -> bool:
    """A name such as mug1 or b, which tells a listener nothing."""
    return len(name) < 2 or any(character.isdigit() for character in name)


def length(description: Description) -> float:
    """In words. Of equals, what a thing is counts as shorter than where or how it is now."""
    return len(phrase(description).split()) + 0.1 * sum(each.target is not None for each in description.properties)


def option_texts(candidates: Sequence[str], scene: Scene) -> list[str]:
    referrer = Referrer(scene)
    return [phrase(referrer.among(name, candidates)) for name in candidates]


class Referrer:
    """With `compounds`, a fixture may be named after its room: "the kitchen table"."""

    def __init__(
        self,
        scene: Scene,
        deadline: Deadline | None = None,
        *,
        most_rivals: int = _MOST_RIVALS,
        compounds: bool = False,
    ) -> None:
        self._most_rivals, self._compounds = most_rivals, compounds
        self._scene, self._world, self._lexicon = scene, scene.world, scene.lexicon
        self._deadline = deadline or Deadline()
        self.one, self._kind, self._properties = cache(self._one), cache(self._members), cache(self._properties_of)

    def _one(self, name: str, depth: int = 1) -> Description:
        """Its own name only if that is a word, or if nothing else tells it apart."""
        self._deadline.check()
        own = self._own_name(name)
        if self._lexicon.things.is_person(name) and not is_code(name):
            return own
        found = next(self.descriptions([name], depth=depth), None)
        is_spoken = not is_code(name) or " " in name  # "cage 3"
        if found is None or (is_spoken and length(own) <= length(found)):
            return own
        return found

    def among(self, name: str, rivals: Collection[str]) -> Description:
        """An option of a question: what sets it apart from the rivals, with its looks and its place."""
        found = next(self.descriptions([name], among=rivals), None) if is_code(name) else None
        if found is None and name in self._world.entities and is_code(name):
            found = Description(self._lexicon.things.label(name))
        found = found or self._own_name(name)
        if found.determiner == "name" or not self._world.profile.has_holders:
            return found
        more = [each for each in self._attributes(name) if each.word not in found.noun]
        if not any(each.target and each.word != "belongs to" for each in found.properties):
            more += islice(self._whereabouts(name, 0), 1)
        return replace(found, properties=tuple(dict.fromkeys([*more, *found.properties])))

    def full(self, name: str) -> Description:
        """Every attribute and state, and the holder."""
        if not self._world.entities:
            facts = [each for each in self._properties(name, 0) if not each.target][:_MOST_TRIED]
            return Description(self._lexicon.things.label(name), "the", (*facts, *self._relations(name, None)))
        stated = getattr(self._world, "loaded", None)
        thing = stated and (stated.things.get(name) or stated.doors.get(name))
        states = [
            each
            for each, atom in self._states(name)
            if thing and (atom in thing.states or atom in self._world.definitions)
        ]
        properties = (*self._attributes(name), *states, *islice(self._whereabouts(name, 0), 1))
        return Description(self._lexicon.things.label(name), "the", properties)

    def descriptions(
        self,
        names: Sequence[str],
        determiner: Determiner = "the",
        *,
        among: Collection[str] | None = None,
        exact: bool = True,
        depth: int = 1,
    ) -> Iterator[Description]:
        """Those that fit all the names and, if `exact`, nothing else; shortest first."""
        for reach in range(depth + 2) if exact else [depth]:
            found = [
                each
                for noun in self._nouns(names)
                for each in self._with_noun(noun, names, determiner, among, exact, reach)
            ]
            if found or reach > depth - 1:
                yield from sorted(found, key=length)
                return

    def _with_noun(
        self,
        noun: str,
        names: Sequence[str],
        determiner: Determiner,
        among: Collection[str] | None,
        exact: bool,
        depth: int,
    ) -> Iterator[Description]:
        kind, meant = self._kind(noun, determiner == "all"), dict.fromkeys(names)
        if any(name not in kind for name in names):
            return
        if among is None and len(kind) > max(self._most_rivals, _RIVALS_PER_THING * (len(names) - 1)):
            return
        rivals = {name: None for name in (kind if among is None else among) if name in kind and name not in meant}
        if not rivals or not exact:
            yield Description(noun, determiner)
        left: dict[Property, frozenset[str]] = {}  # the rivals that each property fails to rule out
        for each in self._properties(names[0], depth) if rivals else ():
            having = self._having(each, meant | rivals)
            if all(name in having for name in names) and len(having) < len(names) + len(rivals):
                left[each] = frozenset(having).difference(names)
            if len(left) == _MOST_TRIED:
                break
        enough: list[set[Property]] = []
        for chosen in (some for count in range(_MOST_PROPERTIES) for some in combinations(left, count + 1)):
            if any(known <= set(chosen) for known in enough):
                continue
            if (is_exact := not frozenset.intersection(*(left[each] for each in chosen))) or (
                not exact and len(chosen) < 3
            ):
                enough += [set(chosen)] * is_exact
                yield Description(noun, determiner, chosen)

    def _matcher(self) -> Matcher:
        return Matcher(self._scene, Discourse({}, self._deadline))

    def _members(self, noun: str, plural: bool) -> Collection[str]:
        found = self._matcher().matches(Description(noun, "all" if plural else "the"), quietly=True)
        return {name: None for name in found if name in self._world.objects}

    def _having(self, each: Property, among: Collection[str]) -> Collection[str]:
        with suppress(Unmatched, NotUnderstood):
            return self._matcher().having(each, among)
        return ()

    def _own_name(self, name: str) -> Description:
        takes_article = name in self._world.entities and not is_code(name) and not self._lexicon.things.is_person(name)
        if takes_article and tuple(self._kind(name, False)) == (name,):
            return Description(name if "_" not in name else " ".join(name_parts(name)), "the")
        return Description(name, "name")

    def _nouns(self, names: Sequence[str]) -> list[str]:
        name, things = names[0], self._lexicon.things
        label, entity = things.label(name), self._world.entities.get(name)
        nouns = [label, *(entity.aka if entity else ()), *self._lexicon.entries.names.get(name, ())]
        nouns += [name.rstrip("0123456789 _-")] if entity else []
        if label in _NO_NOUN:
            nouns[:1] = self._lexicon.entries.nouns.phrases.values()
        if len(names) > 1:
            nouns += [*(found.kind_of if (found := catalogue.entry(label)) else ()), "room", "door", THING]
        spelt = (noun if "_" not in noun else " ".join(name_parts(noun)) for noun in nouns if not is_code(noun))
        return [noun for noun in dict.fromkeys(spelt) if things.is_noun(noun)]

    def _properties_of(self, name: str, depth: int) -> list[Property]:
        """Cheapest first. At `depth` 0 none speaks of another thing, and at 1 its landmarks do not."""
        found = [*self._attributes(name), *(each for each, _ in self._states(name))]
        found += self._rooms_as_adjectives(name) if self._compounds else ()
        if depth:
            landmarks = [*self._whereabouts(name, depth - 1), *self._relations(name, depth - 1)]
            loose = [replace(each, target=Description(each.target.noun)) for each in landmarks if _is_described(each)]  # type: ignore[union-attr]
            usable = [each for each in [*loose, *landmarks] if not is_code(getattr(each.target, "noun", ""))]
            found += sorted(dict.fromkeys(usable), key=lambda each: len(phrase(each.target).split()))  # type: ignore[arg-type]
        return found

    def _rooms_as_adjectives(self, name: str) -> Iterator[Property]:
        """Not for what can be carried, as a "kitchen knife" may be anywhere."""
        world = self._world
        if not world.profile.has_rooms or (world.profile.portable, name) in world.facts or world.is_person(name):
            return
        rooms = [*(fact[2] for fact in world.facts.matching("door_of", 0, name)), *world.holders(name)]
        yield from (Property(room) for room in rooms if world.objects[room] == "room" and room.isalpha())

    def _attributes(self, name: str) -> Iterator[Property]:
        entity = self._world.entities.get(name)
        attributes = entity.attributes.items() if entity else ()
        for attribute, given in sorted(attributes, key=lambda item: _ADJECTIVE_ORDER.get(item[0], 1)):
            for value in given if isinstance(given, tuple) else (given,):
                word = (
                    adjective_for(value)
                    if isinstance(value, str)
                    else attribute
                    if value is True
                    else f"{attribute} {value}"
                )
                if attribute == "owner":
                    yield Property("belongs to", Description(str(value), "name"))
                elif (
                    attribute not in _UNSPOKEN
                    and type(value) is not float
                    and value is not False
                    and self._lexicon.is_adjective(word)
                ):
                    yield Property(word)

    def _states(self, name: str) -> Iterator[tuple[Property, str]]:
        """Each with the predicate that it is about."""
        adjectives, seen = self._lexicon.entries.adjectives, set()
        for key, senses in adjectives.items():
            for sense in (sense for sense in senses if sense not in seen):
                seen.add(sense)
                word = " ".join(name_parts(adjectives.phrases.get(key, key)))
                is_plain = word not in _UNTELLING and (
                    bool(self._world.entities) or (word.isalpha() and len(word) <= _LONGEST_WORD)
                )
                if is_plain and self._scene.holds(all_of([*sense.needs, sense.effect]), {X: name}):
                    atom = getattr(sense.effect, "body", sense.effect)
                    if word != self._lexicon.things.label(name):
                        yield Property(word), atom.predicate if isinstance(atom, Atom) else ""

    def _whereabouts(self, name: str, depth: int) -> Iterator[Property]:
        world = self._world
        for holder in world.holders(name):
            yield Property(world.preposition(name, holder), self.one(holder, depth))

    def _relations(self, name: str, depth: int | None) -> Iterator[Property]:
        """With no `depth`, the other thing is simply named."""
        relations = self._lexicon.relations
        words = _LANDMARKS if self._world.profile.has_house_words else LOCATIVES
        seen = set()
        for word in words:
            for sense in (sense for sense in relations.of(word) if sense not in seen and not sense.last_resort):
                seen.add(sense)
                for other in islice(self._scene.solutions(sense.meaning.formula, Y, {X: name}), _MOST_NEIGHBOURS):
                    landmark = Description(other, "name") if depth is None else self.one(other, depth)
                    yield Property(" ".join(name_parts(word)), landmark)


def _is_described(each: Property) -> bool:
    return isinstance(each.target, Description) and bool(each.target.properties)
