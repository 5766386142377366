"""A world's objects, indexed by the words of their names, types and attribute values."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.entries import Entries
from wayword.worlds.lexicon.knowledge import kinds
from wayword.worlds.lexicon.knowledge.links import Members
from wayword.worlds.lexicon.knowledge.tables import choices, wordings
from wayword.worlds.lexicon.spelling import key_of, name_parts
from wayword.worlds.world import World

_SAME_KINDS = (
    ("package", "parcel", "obj"),
    ("airplane", "aeroplane", "plane", "aircraft"),
    ("truck", "lorry"),
    ("person", "passenger"),
    ("location", "place", "cell"),
    ("disc", "disk"),
)  # what PDDL domains and their users call one thing
_CLASS_PREDICATE = ("type", "class", "kind", "category", "isa")
_UNSPOKEN = frozenset({"position", "owner", "home"})
# Attributes whose values are nouns as well: "the nurse", for a role.
_NAMING = frozenset({"role", "job", "occupation", "profession", "title", "name", "kind", "category", "relation"})
_LABELS = frozenset({"label", "number", "letter", "code", "id"})
_BEFORE_VALUE = (
    "made of",
    "made from",
    "made out of",
    "labelled",
    "labeled",
    "marked",
    "coloured",
    "colored",
    "painted",
)
_AFTER_VALUE = ("coloured", "colored", "in colour", "in color", "in size")
# Words that come last in a name, but are not its noun: "curtain left", "Suite - South".
_SIDES = frozenset({"left", "right", "north", "south", "east", "west", "upper", "lower", "front", "rear", "middle"})
# What a title may be said as, and what it shows its bearer to be.
_TITLES = {
    "dr": ("doctor", "doctor"), "prof": ("professor", "professor"), "mr": ("mister", "man"), "sir": ("sir", "man"),
    "mrs": ("missus", "woman"), "ms": ("miss", "woman"), "miss": ("ms", "woman"), "doctor": ("dr", "doctor"),
    "professor": ("prof", "professor"), "nurse": ("nurse", "nurse"),
}  # fmt: skip
_GENDERS = {"male": "man", "man": "man", "m": "man", "female": "woman", "woman": "woman", "f": "woman"}
_WORDS = r"[^\W\d_]+(?:[-_][^\W\d_]+)*"
_NUMBERED = re.compile(rf"({_WORDS}?)[-_]?\d+(?:[-_]({_WORDS}))?")
_WORDNET_SENSE = re.compile(r"[._]n[._]\d\d")  # candle_n_01
_LONGEST_NAME = 40  # characters; a longer one is not taken apart


class NameIndex:
    """Each table is keyed by `key_of` a phrase."""

    def __init__(self, world: World, entries: Entries) -> None:
        self.spelt: dict[str, str] = {}  # names with punctuation, which the keys leave out
        self.names: dict[str, list[str]] = {}
        self.types: dict[str, Members] = defaultdict(dict)
        self.called: dict[str, Members] = defaultdict(dict)  # by an `aka`, or by the name less its number
        self.wider: dict[str, Members] = defaultdict(dict)  # by the last words of either
        self.misleading: dict[str, Members] = defaultdict(dict)  # the same, where it is no kind of that: ice cream
        self.related: dict[str, Members] = defaultdict(dict)  # by the catalogue's synonyms and kinds
        self.synonymous: dict[str, Members] = defaultdict(dict)  # by its synonyms alone
        self.qualities: dict[str, Members] = defaultdict(dict)
        self.values: dict[tuple[str, Any], Members] = defaultdict(dict)  # by an attribute and its value
        self.groups: dict[tuple[str, ...], Members] = defaultdict(dict)  # by a type and the further names
        self.labels: dict[str, str] = {}
        self._world = world
        for name in world.entities or world.objects:
            self._name(name, name)
        if world.entities:
            self._index_entities()
        else:
            self._index_objects()
        self._index_entries(entries)

    def _name(self, phrase: str, name: str) -> None:
        if phrase.isalnum() and phrase.isascii():
            key = phrase.lower()
        else:
            key = key_of(phrase)
            self.spelt[phrase.lower()] = name
        self.names.setdefault(key, []).append(name)

    def _index_entities(self) -> None:
        by_phrases: dict[tuple[str, ...], Members] = defaultdict(dict)
        for name, entity in self._world.entities.items():
            by_phrases[entity.type, name.rstrip("0123456789 _-"), *entity.aka][name] = None
            for item in entity.attributes.items():
                if item[0] != "position":
                    self.values[item][name] = None
        for (kind, stem, *akas), members in by_phrases.items():
            self._noun(kind, members, self.types)
            for phrase in [stem] * (stem not in (kind, "")) + akas:
                self._noun(phrase, members, self.called)
            self._group(kind, stem, akas, members)
        for (attribute, value), members in self.values.items():
            self._index_attribute(attribute, value, members)
        self._index_people()

    def _group(self, kind: str, stem: str, akas: list[str], members: Members) -> None:
        """Everyday knowledge is not about rooms, and a person's own name says nothing of what they are."""
        people = {name: None for name in members if self._world.is_person(name)}
        if people:
            self.groups[("person", *[kind] * (kind != stem or kind.islower()), *akas)].update(people)
        if things := [name for name in members if name not in people and self._world.objects[name] != "room"]:
            self.groups[kind, stem, *akas].update(dict.fromkeys(things))

    def _index_people(self) -> None:
        """ "Dr. Amy Patel" is also "Amy", "Patel", "doctor Patel" and "the doctor"."""
        further = []
        for _, name in self._world.facts.of(self._world.profile.person):
            words = name_parts(name)
            said, role = _TITLES.get(words[0], ("", "")) if words[1:] else ("", "")
            attributes = self._world.entities[name].attributes
            gender = _GENDERS.get(str(attributes.get("gender", attributes.get("sex"))).lower())
            for noun in filter(None, (role, gender)):
                self.groups["person", noun][name] = None
            if len(words) > 1 and all(map(str.isalpha, words)) and (said or name.istitle()):
                own = words[bool(said) :]
                titled = [f"{title} {own[-1]}" for title in (words[0], said) if said]
                further += [(phrase, name) for phrase in dict.fromkeys([own[0], own[-1], " ".join(own), *titled])]
        taken = {*self.names, *self.types} if further else set()
        for phrase, name in dict.fromkeys(further):
            if key_of(phrase) not in taken:
                self._name(phrase, name)

    def _index_attribute(self, attribute: str, given: Any, members: Members) -> None:
        for value in each_value(given):
            if attribute == "owner" and key_of(str(value)) not in self.names:
                self._name(str(value), str(value))  # someone who is not in the house can still own things
            if attribute in _UNSPOKEN or value is False:
                continue
            phrases = [attribute] if value is True else [f"{attribute} {value}", f"{value} {attribute}"]
            for name in members if attribute in _LABELS else ():  # "sample B", "room 12"
                self.called[key_of(f"{self._world.entities[name].type} {value}")][name] = None
            if isinstance(value, str) and attribute in _NAMING:
                self._noun(value, members, self.called)
                self.groups[value,].update(members)
            if isinstance(value, str):
                phrases += [value, *(f"{word} {value}" for word in _BEFORE_VALUE)]
                phrases += [f"{value} {word}" for word in _AFTER_VALUE]
            for phrase in phrases:
                self.qualities[key_of(phrase)].update(members)

    def _noun(self, phrase: str, members: Members, table: dict[str, Members]) -> None:
        table[key_of(phrase)].update(members)
        if not phrase.isalnum():
            self.spelt.setdefault(phrase.lower(), phrase)
        head, _, contents = phrase.partition(" of ")
        words = name_parts(head)
        if len(words) > 1 and words[-1] in _SIDES:
            words = [words[-1], *words[:-1]]
            self.called[key_of("".join(words))].update(members)
        endings = (
            self.misleading if self._world.entities and phrase in choices(wordings()["misleading"]) else self.wider
        )
        for start in range(not contents, len(words)):
            endings[key_of("".join(words[start:]))].update(members)
            if (
                start
                and words[start - 1].isalpha()
                and (len(words[start - 1]) > 2 or words[start - 1] in catalogue.ENTRIES)
            ):
                self.qualities[key_of(words[start - 1])].update(members)
        if len(words) > 1 and words[-1] in choices(wordings()["packages"]) and self._world.entities:
            inside = kinds.known(" ".join(words[:-1]))
            if inside and inside.callings & {"food", "drink"}:  # "the cola", for the cola can
                self.groups[" ".join(words[:-1]),].update(members)
        if contents:  # "the tissues", for the box of tissues
            self.related[key_of(contents)].update(members)
        if entry := catalogue.entry(phrase) if endings is self.wider else catalogue.ENTRIES.get(phrase):
            for word in (*entry.synonyms, *entry.kind_of):
                self.related[key_of(word)].update(members)
            for word in entry.synonyms:
                self.synonymous[key_of(word)].update(members)

    def _index_objects(self) -> None:
        """A PDDL object is known by its type, by the predicates that stand for types and classes, and by its name."""
        world, domain = self._world, self._world.domain
        by_type: dict[str, Members] = defaultdict(dict)
        by_phrase: dict[str, Members] = defaultdict(dict)
        for name, kind in world.objects.items():
            by_type[kind][name] = None
            self.labels[name] = _WORDNET_SENSE.sub("", kind)
            for phrase in self._phrases_in(name, kind):
                by_phrase[phrase][name] = None
        for kind, members in by_type.items():
            for general in domain.supertypes(kind):
                self.types[key_of(_WORDNET_SENSE.sub("", general))].update(members)
        for phrase, members in by_phrase.items():
            self._noun(phrase, members, self.called)
            for word in (word for word in name_parts(phrase)[:-1] if word in catalogue.ENTRIES):  # cheese_food
                self.related[word].update(members)
        for predicate in (name for name in domain.predicates if name in domain.static):
            arity = len(domain.predicates[predicate])
            if arity == 1 and (members := {fact[1]: None for fact in world.facts.of(predicate)}):
                noun = " ".join(word for word in name_parts(predicate) if word not in ("is", "a")) or predicate
                self.types[key_of(noun)].update(members)
                self.labels.update({name: noun for name in members if self.labels[name] == "object"})
            elif arity == 2 and key_of(predicate).endswith(_CLASS_PREDICATE):
                self._index_classes(fact[1:] for fact in world.facts.of(predicate))
        for group in _SAME_KINDS:
            members = union([self.types.get(word) or self.called.get(word, {}) for word in group])
            self.related.update({word: members for word in group if members})
        self.types["thing"] = self.types["thing"] or self.types["object"]
        stem = "".join(name_parts(domain.name)[:1]).removesuffix("world")
        if set(self.types) <= {"object", "thing"} and len(stem) > 3:
            self.types.setdefault(stem.removesuffix("s"), by_type["object"])  # the blocks of "blocksworld"

    def _phrases_in(self, name: str, kind: str) -> list[str]:
        """ "item" and "tv", in item44_tv_largeitem; "candle", in candle_n_01_1; "food cheese", in food_cheese."""
        if len(name) >= _LONGEST_NAME:
            return []
        if (plain := _WORDNET_SENSE.sub("", name)) != name:
            self._name(plain, name)
        found = _NUMBERED.fullmatch(plain)
        if found is None:
            is_compound = plain != name or (not plain.isalpha() and re.fullmatch(_WORDS, plain))
            return [" ".join(name_parts(plain))] if is_compound and len(name_parts(plain)[-1]) > 2 else []
        words = name_parts(found[2] or "")
        if len(words) > 1 and words[-1].endswith(kind):
            self.qualities[words.pop().removesuffix(kind)][name] = None
        phrases = [phrase for phrase in (found[1], " ".join(words)) if len(phrase) > 1]
        if phrases:
            self.labels[name] = kind if kind.startswith(phrases[-1]) and kind.isalpha() else phrases[-1]
        return phrases

    def _index_classes(self, pairs: Iterable[tuple[str, ...]]) -> None:
        by_class: dict[str, Members] = defaultdict(dict)
        for name, kind in pairs:
            by_class[kind][name] = None
        for kind, members in by_class.items():
            phrase = " ".join(name_parts(kind)).removesuffix("type").strip() or kind
            self._noun(phrase, members, self.types)
            self.labels.update(dict.fromkeys(members, phrase))

    def _index_entries(self, entries: Entries) -> None:
        for name, phrases in entries.names.items():
            for phrase in phrases:
                self._name(phrase, name)
                if " " in phrase:
                    self._noun(phrase, {name: None}, self.called)
        for pattern, spelling in entries.spellings.items():
            matcher = re.compile(r"(\d+)".join(map(re.escape, pattern.split("#"))), re.I)
            for found in filter(None, map(matcher.fullmatch, self._world.objects)):
                pieces = zip(spelling.split("#"), [*found.groups(), ""], strict=True)
                self._name("".join(text + number for text, number in pieces), found[0])
        for group in entries.qualities:
            keys = [key_of(word) for word in group]
            members = union([self.qualities.get(key, {}) for key in keys])
            self.qualities.update(dict.fromkeys(keys, members))


def each_value(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def union(sets: list[Members]) -> Members:
    largest = max(sets, key=len, default={})
    if all(name in largest for members in sets if members is not largest for name in members):
        return largest
    return {name: None for members in sets for name in members}
