"""Reads and checks a lexicon file. docs/lexicon.md describes the format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from wayword.logic import text as formula_text
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import ANY, Atom, Exists, Formula, Var, all_of, conjuncts
from wayword.logic.instructions import OBJECT
from wayword.worlds.files import read_text
from wayword.worlds.formats.documents import parse_document
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.formats.values import check_version
from wayword.worlds.lexicon.derived import placing_verbs
from wayword.worlds.lexicon.entries import Entries, Meaning, Sense, Senses, Slots, X, Y
from wayword.worlds.lexicon.spelling import key_of, topic_key
from wayword.worlds.lexicon.verb_definitions import read_definition
from wayword.worlds.pddl.goal import checked_goal
from wayword.worlds.world import World

FORMAT_VERSION = 1
MAX_BYTES = 1_000_000
BUNDLED = ("alfworld", "blocksworld", "logistics")
FOLDER = Path(__file__).with_name("bundled")
SECTIONS = ["version", "names", "nouns", "qualities", "adjectives", "achievable", "relations", "verbs", "visits"]
SECTIONS += ["say", "steps", "phrases", "definitions", "taught"]

_SLOT = re.compile(r"([^?]*)\?(\w+)")
_ONE_THING: Slots = ((frozenset({OBJECT}), X),)
_TWO_THINGS: Slots = (*_ONE_THING, (frozenset({"target"}), Y))


def read_lexicon(source: str, world: World) -> Entries:
    """A user's file, or a bundled lexicon by its name. Every formula is checked against the world at once."""
    path = Path(source)
    bundled = source in BUNDLED and not path.is_file()
    if bundled:
        path = FOLDER / f"{source}.yaml"
    elif not path.suffix and not path.exists():
        raise InputError(f"{source}: no such lexicon file; the bundled lexicons are {', '.join(BUNDLED)}")
    document = parse_document(read_text(path, MAX_BYTES), path)
    with document.blamed():
        return _LexiconReader(world, checks=True, bundled=bundled).entries(document.data)


def house_lexicon(world: World) -> Entries:
    """The house's own words (model-written). They are JSON, and their formulas are read on first use, for speed."""
    path = FOLDER / "house.json"
    return _LexiconReader(world, checks=False, bundled=True).entries(parse_document(read_text(path), path).data)


class _LexiconReader:
    def __init__(self, world: World, *, checks: bool, bundled: bool) -> None:
        self._domain = world.whole_domain
        self._world = world if checks else None
        self._bundled = bundled  # it serves many problems, so it may name objects that this one lacks

    def entries(self, data: Any) -> Entries:
        sections = _mapping(data, ())
        for name in sections.keys() - set(SECTIONS):
            hint = suggestion(name, SECTIONS) or f"; the sections are {', '.join(SECTIONS)}"
            raise Fault((name,), f"unknown section{hint}")
        check_version(sections, FORMAT_VERSION)

        def section(name: str) -> Iterator[tuple[str, Any, Place]]:
            return ((key, value, (name, key)) for key, value in _mapping(sections.get(name), (name,)).items())

        entries = Entries()
        for name, value, place in section("names"):
            if "#" in name:
                entries.spellings[name] = self._spelling(name, value, place)
            elif known := self._object(name, place):
                entries.names[known] = _phrases(value, place)
        for words, value, place in section("nouns"):
            if isinstance(value, str) and "?" in value:
                self._define(entries.nouns, words, _ONE_THING, value, place)
            else:
                entries.kinds.update(dict.fromkeys(map(key_of, _phrases(words, place)), _phrases(value, place)))
        for words, value, place in section("adjectives"):
            self._define(entries.adjectives, words, _ONE_THING, value, place)
        for words, value, place in section("relations"):
            self._define(entries.relations, words, _TWO_THINGS, value, place)
        for name in "visits", "verbs":
            for words, frames, place in section(name):
                for frame, value in (frames if isinstance(frames, dict) else {"?x": frames}).items():
                    within = (*place, frame) if isinstance(frames, dict) else place
                    self._define(entries.verbs, words, _slots(frame, within), value, within, visit=name == "visits")
        if self._world:
            placing_verbs(
                entries, [word for words, _, place in section("relations") for word in _phrases(words, place)]
            )
        groups = _texts(sections.get("qualities"), ("qualities",))
        entries.qualities = [_phrases(group, ("qualities",)) for group in groups]
        entries.achievable = {
            self._known(name, "predicate", ("achievable",))
            for name in _texts(sections.get("achievable"), ("achievable",))
        }
        for name, what, sentences in ("say", "predicate", entries.say), ("steps", "action", entries.steps):
            sentences.update(
                {self._known(key, what, place): _text(value, place) for key, value, place in section(name)}
            )
        for topics, value, place in section("phrases"):
            entries.phrases.update(dict.fromkeys(map(topic_key, _phrases(topics, place)), _text(value, place)))
        for index, text in enumerate(_texts(sections.get("definitions"), ("definitions",))):
            try:
                entries.definitions.append(read_definition(text))
            except InputError as error:
                raise Fault(("definitions", index), str(error)) from None
        if sections.get("taught") is not None:
            from wayword.worlds.lexicon.phrasebook import read_phrasebook

            entries.phrasebook = read_phrasebook(sections["taught"], "taught")
        return entries

    def _define(self, senses: Senses, words: str, slots: Slots, value: Any, place: Place, visit: bool = False) -> None:
        defined = []
        for meaning in value if isinstance(value, list) else [value]:
            read = partial(self._meaning, meaning, [var for _, var in slots], place)
            defined.append(Sense(slots, read, self._domain, visit))
            if self._world:
                _ = defined[-1].meaning
        senses.add(_phrases(words, place), defined)

    def _meaning(self, value: Any, variables: list[Var], place: Place) -> Meaning:
        texts = value if isinstance(value, dict) else {"means": value}
        if unknown := texts.keys() - {"means", "never", "midway"}:
            raise Fault(place, f"unknown key {min(unknown)!r}; a meaning has 'means', 'never' and 'midway'")
        if "means" not in texts:
            raise Fault(place, "'means' is missing")
        read = {key: self._formula(_text(text, place), variables, place) for key, text in texts.items()}
        return Meaning(read["means"], read.get("never"), read.get("midway"))

    def _formula(self, text: str, variables: list[Var], place: Place) -> Formula:
        try:
            formula = formula_text.read("".join(f"exists ?{var.name} in _: " for var in [ANY, *variables]) + text)
            for _ in range(len(variables) + 1):
                assert isinstance(formula, Exists)
                formula = formula.body
            return all_of(map(self._checked, conjuncts(formula))) if self._world else formula
        except InputError as error:
            cause = str(error).replace("the goal", "the formula")
            raise Fault(place, f"{text!r} cannot be read as a formula" if "not a formula" in cause else cause) from None

    def _checked(self, part: Formula) -> Formula:
        """Beside the domain's predicates, a conjunct may test a type, `room(?x)`, or an attribute, `color(?x, red)`."""
        assert self._world
        if isinstance(part, Atom) and part.predicate not in self._domain.predicates and ANY not in part.args:
            if len(part.args) == 1 and part.predicate in self._domain.types:
                return part
            entities = self._world.entities.values()
            if len(part.args) == 2 and any(part.predicate in entity.attributes for entity in entities):
                return part
        return checked_goal(part, self._world)

    def _object(self, name: str, place: Place) -> str | None:
        if not self._world or name in self._world.objects:
            return name
        known = next((other for other in self._world.objects if other.lower() == name.lower()), None)
        if known is None and not self._bundled:
            raise Fault(place, f"the world has no object of that name{suggestion(name, self._world.objects)}")
        return known

    def _known(self, name: str, what: str, place: Place) -> str:
        if not self._world:
            return name
        domain = self._domain
        choices = list(domain.predicates) if what == "predicate" else [domain.signature(a)[0] for a in domain.actions]
        known = next((choice for choice in choices if choice.lower() == name.lower()), None)
        if known is None:
            raise Fault(place, f"the domain has no {what} {name!r}{suggestion(name, choices)}")
        return known

    @staticmethod
    def _spelling(pattern: str, value: Any, place: Place) -> str:
        if _text(value, place).count("#") != pattern.count("#"):
            raise Fault(place, "both sides must have the same number of '#'")
        return str(value)


def _slots(frame: str, place: Place) -> Slots:
    """ "?x in|on ?y": a variable with no word before it is the direct object."""
    slots = tuple(
        (frozenset(map(str.strip, words.split("|"))) if words.strip() else frozenset({OBJECT}), Var(name))
        for words, name in _SLOT.findall(frame)
    )
    if _SLOT.sub("", frame).strip() or len({var for _, var in slots}) < len(slots):
        raise Fault(place, "a frame is variables, each once, with prepositions before them, such as '?x in|on ?y'")
    return slots


def _mapping(value: Any, place: Place) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise wrong_type(place, "a mapping", value)
    return value or {}


def _text(value: Any, place: Place) -> str:
    if not isinstance(value, str) or not value.strip():
        raise wrong_type(place, "text", value)
    return value


def _texts(value: Any, place: Place) -> list[str]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    return [_text(each, place) for each in values]


def _phrases(value: Any, place: Place) -> list[str]:
    phrases = [phrase.strip() for text in _texts(value, place) for phrase in text.split("|")]
    if not all(map(key_of, phrases)):
        raise Fault(place, "a phrase has no letters or digits")
    return phrases
