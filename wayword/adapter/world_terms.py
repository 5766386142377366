"""A world's own things, relations and predicates, as the terms of a situation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from wayword.adapter.situation import Job, Names, Thing, Verb, words_in
from wayword.grounding.describe.verb_choice import Verbs
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import Atom, Does, Formula, Not, Var, all_of, conjuncts, free_variables, substitute
from wayword.logic.instructions import Do
from wayword.worlds.lexicon.entries import Sense
from wayword.worlds.world import World

_MOST_ARGUMENTS = 2


def verb_of(literal: Formula) -> str | None:
    """The name of what is asked for, whatever the words and the things."""
    if isinstance(literal, Not):
        return f"not {literal.body.predicate}" if isinstance(literal.body, Atom) else None
    return f"does {literal.action}" if isinstance(literal, Does) else getattr(literal, "predicate", None)


def _arguments(literal: Formula) -> tuple[Var, ...]:
    args = getattr(literal.body if isinstance(literal, Not) else literal, "args", ())
    return args if all(isinstance(each, Var) for each in args) else ()


def _needs(sense: Sense, var: Var) -> Formula:
    """Of one argument alone."""
    guards = [each for each in conjuncts(sense.meaning.guard) if [*free_variables(each)] == [var]]
    return all_of([*sense.needs_by_variable[var], *guards])


class WorldTerms:
    """Of a world in one state."""

    def __init__(self, world: World) -> None:
        self.world, self.scene = world, Scene(world)
        self._lexicon, self._wordings = self.scene.lexicon, Verbs(self.scene, {})
        self.everything = list(world.entities or world.objects)
        key = "adapter's names", world.lexicon_source
        if key not in world.shared:
            world.shared[key] = Names({name: self._phrases(name) for name in self.everything})
        self.names: Names = world.shared[key]
        self.thing, self.relations, self.alike = cache(self._thing), cache(self._relations), cache(self._alike)
        self.worded, self._fits = cache(self._worded), cache(self._slots_that_fit)
        self._senses: dict[str, dict[Sense, None]] = defaultdict(dict)
        self._said: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
        entries = self._lexicon.entries.verbs
        for words in entries.phrases.values():
            for sense in entries.of(words):
                args, verb = _arguments(sense.effect), verb_of(sense.effect)
                if verb and 0 < len(args) == len(sense.slots) <= _MOST_ARGUMENTS and not sense.last_resort:
                    self._senses[verb][sense] = self._said[verb][tuple(words_in(words))] = None

    def _phrases(self, name: str) -> list[str]:
        entity, called = self.world.entities.get(name), self._lexicon.entries.names.get(name, [])
        values = self._attributes(name).values()
        qualities = [value for value in values if value not in self.world.objects or self.world.is_person(value)]
        return [self._lexicon.things.label(name), *called, *(entity.aka if entity else ()), *qualities]

    def _attributes(self, name: str) -> dict[str, str]:
        stated = self.world.entities[name].attributes if name in self.world.entities else {}
        return {key: value for key, value in stated.items() if isinstance(value, str)}

    def _thing(self, name: str) -> Thing:
        world = self.world
        unary = (predicate for predicate, args in world.domain.predicates.items() if len(args) == 1)
        traits = [predicate for predicate in unary if (predicate, name) in world.facts] + [world.objects[name]]
        traits += [f"{key} {value}" for key, value in self._attributes(name).items()]
        point = world.entities[name].attributes.get("position") if name in world.entities else None
        position = complex(*point[:2]) if isinstance(point, tuple) and len(point) > 1 else None
        return Thing(self._lexicon.things.label(name), tuple(traits), position)

    def _alike(self, name: str) -> list[str]:
        """Those of its kind, nearest first."""
        label, at = self._lexicon.things.label, self.thing(name).position
        found = [other for other in self.everything if label(other) == label(name)]
        return found if at is None else sorted(found, key=lambda other: abs((self.thing(other).position or 0j) - at))

    def _relations(self, name: str) -> list[tuple[str, str]]:
        """Each other thing that a fact or an attribute links it to, and how."""
        world = self.world
        found = [(value, key) for key, value in self._attributes(name).items() if value in world.objects]
        for predicate in (predicate for predicate, args in world.domain.predicates.items() if len(args) == 2):
            found += [(fact[2], predicate) for fact in world.facts.matching(predicate, 0, name)]
        return found

    def verbs(self, examples: Mapping[str, str]) -> dict[str, Verb]:
        """What can be asked of those things. `examples` gives the object by which each is judged."""
        found = {}
        for verb, senses in self._senses.items():
            slots = range(len(_arguments(next(iter(senses)).effect)))
            fits = [{name: None for name, each in examples.items() if slot in self._fits(verb, each)} for slot in slots]
            if all(fits):
                found[verb] = Verb(tuple(fits), tuple(self._said[verb]))
        return found

    def _slots_that_fit(self, verb: str, name: str) -> set[int]:
        world = self.world
        if name not in world.objects:
            return set()
        slots = {
            slot
            for sense in self._senses[verb]
            for slot, var in enumerate(_arguments(sense.effect))
            if self.scene.holds(_needs(sense, var), {var: name})
        }
        if world.profile.has_holders and verb in world.profile.containment:  # Else each placing would be there twice.
            slots -= set() if (world.objects[name] == "room") == (verb == world.profile.inside) else {1}
        return slots

    def literal(self, job: Job) -> Formula | None:
        effects = (sense.effect for sense in self._senses.get(job.verb, ()))
        effect = next((each for each in effects if len(_arguments(each)) == len(job.args)), None)
        if effect is None or not all(name in self.world.objects for name in job.args):
            return None
        return substitute(effect, dict(zip(_arguments(effect), job.args, strict=True)))

    def _worded(self, job: Job) -> Do | None:
        """Things stand in it under their own names."""
        if (literal := self.literal(job)) is None:
            return None
        return self._wordings.prohibited(literal) if job.is_ban else self._wordings.job(literal)
