"""The words for a world's objects: names, types and attribute values, indexed once."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from wayword.logic.facts import FactTable
from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.entries import Entries
from wayword.worlds.lexicon.spelling import key_of, name_parts
from wayword.worlds.world import World

Members = dict[str, None]  # a set that keeps the world's order

# Words that describe something in most worlds, so that "the purple mug" is absent and not unintelligible.
COMMON_QUALITIES = frozenset(
    """red orange yellow green blue purple violet pink brown black white grey silver gold beige cream teal turquoise
    navy maroon magenta cyan amber large small medium tall short long thin thick wide narrow heavy round square wood
    metal plastic glass paper cardboard ceramic china porcelain steel iron brass copper bronze aluminium leather cotton
    wool silk rubber stone marble wicker oak pine striped spotted old new spare broken fragile""".split()  # noqa: SIM905
)
_SAME_KINDS = (
    ("package", "parcel", "obj"),
    ("airplane", "aeroplane", "plane", "aircraft"),
    ("truck", "lorry"),
    ("person", "passenger"),
    ("location", "place", "cell"),
    ("disc", "disk"),
)  # what PDDL domains and their users call one thing
_CLASS_PREDICATE = ("type", "class", "kind", "category", "isa")
_UNSPOKEN = frozenset({"position", "owner"})
# Attributes whose values are nouns as well: "the nurse", for a role.
_NAMING = frozenset({"role", "job", "occupation", "profession", "title", "name", "kind", "category", "relation"})
STOREYS = ("floor", "level", "storey", "story", "deck")
_NTH = ("ground", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_LABELS = frozenset({"label", "number", "letter", "code", "id"})
_NUMBERED = re.compile(r"([^\W\d_]+(?:[-_][^\W\d_]+)*?)[-_]?\d+(?:[-_]([^\W\d_]+(?:[-_][^\W\d_]+)*))?")


class Found(NamedTuple):
    own: Collection[str]  # called just that
    wider: Collection[str] = ()  # a kind of it: the coffee tables, for "table"


@cache
def _catalogue_keys() -> frozenset[str]:
    kinds = {kind for entry in catalogue.ENTRIES.values() for kind in entry.kind_of}
    return frozenset(word.replace(" ", "").replace("-", "") for word in [*catalogue.ENTRIES, *kinds])


class Things:
    def __init__(self, world: World, entries: Entries) -> None:
        self._entries = entries
        self._spelt: dict[str, str] = {}  # names with punctuation, which the keys leave out
        self._names: dict[str, list[str]] = {}
        self._types: dict[str, Members] = defaultdict(dict)
        self._called: dict[str, Members] = defaultdict(dict)  # by an `aka`, or by the name less its number
        self._wider: dict[str, Members] = defaultdict(dict)
        self._related: dict[str, Members] = defaultdict(dict)
        self._qualities: dict[str, Members] = defaultdict(dict)
        self._labels: dict[str, str] = {}
        self._storeys: dict[str, str] = {}  # each way of saying one, and the quality that its rooms have
        self._entities, self._objects, self._facts = world.entities, world.objects, world.facts
        self._person = world.profile.person
        self._attributes: dict[str, FactTable] = {}
        for name in world.entities or world.objects:
            self._name(name, name)
        if world.entities:
            self._index_entities(world)
        else:
            self._index_objects(world)
        self._index_entries(world, entries)

    def spells(self, written: str) -> bool:
        return written.lower() in self._spelt

    def is_noun(self, phrase: str) -> bool:
        return (key := key_of(phrase)) in self._names or self._is_common(key)

    def is_common_noun(self, phrase: str) -> bool:
        return self._is_common(key_of(phrase))

    def has(self, phrase: str) -> bool:
        """Whether the noun means something in this world, not only in the catalogue."""
        return (key := key_of(phrase)) in self._names or self._has_kind(key)

    def is_foreign_noun(self, phrase: str) -> bool:
        return self.is_noun(phrase) and not self.has(phrase) and not self.is_quality(key_of(phrase))

    def abbreviated(self, noun: str, name: str) -> str | None:
        """The PDDL object that "disk d1" or "block 1" stands for, where names are an initial and a number."""
        short = noun[:1] + name if name.isdecimal() else name
        if self._entities or not (short[:1] == noun[:1] and short[1:].isdecimal() and short in self._names):
            return None
        found = self._names[short][0]
        unknown = len(noun) > 3 and not name.isdecimal() and not self.has(noun)
        return found if unknown or found in self.find(noun, plural=True).own else None

    def is_a(self, name: str, noun: str) -> bool:
        """Whether a PDDL object is of that type, as in "the left gripper"."""
        return not self._entities and any(each in self.strictly(noun) for each in self._names.get(key_of(name), ()))

    def is_only_a_name(self, phrase: str) -> bool:
        return not self._has_kind(key_of(phrase))

    def is_person(self, phrase: str) -> bool:
        return any((self._person, name) in self._facts for name in self._names.get(key_of(phrase), ()))

    def is_room(self, phrase: str) -> bool:
        return any(self._objects.get(name) == "room" for name in self._names.get(key_of(phrase), ()))

    def means_rooms(self, noun: str) -> bool:
        """Whether all that the noun names here are rooms: "the hall", "the bedrooms"."""
        names = self.find(noun).own if self.has(noun) else ()
        return bool(names) and all(self._objects.get(name) == "room" for name in names)

    @property
    def has_storeys(self) -> bool:
        return bool(self._storeys)

    def storey(self, phrase: str) -> str | None:
        """The quality of the rooms on "the second floor", unless a room is called that."""
        return None if not self._storeys or self.has(phrase) else self._storeys.get(key_of(phrase))

    def is_quality(self, key: str) -> bool:
        return key in self._qualities or key in COMMON_QUALITIES

    def with_quality(self, word: str) -> Collection[str]:
        return self._qualities.get(key_of(word), ())

    def find(self, noun: str, *, bare: bool = False, plural: bool = False) -> Found:
        """A name that is not also a type picks out its thing."""
        key = key_of(noun)
        named = self._names.get(key, [])
        exact = [name for name in named if name == noun]
        if named and not plural and key not in self._types:
            return Found(exact or named)
        if exact and not plural and (noun != self._entities[noun].type if noun in self._entities else bare):
            return Found(exact)
        sources = [self._types.get(key), self._called.get(key), dict.fromkeys(named) if self._entities else None]
        sources += [self._types.get(other) or self._called.get(other) for other in self._covered(key)]
        own = _union([source for source in sources if source])
        wider = self._wider.get(key, {})
        return Found(own, wider) if own else Found(_union([wider, self._related.get(key, {})]) or named)

    def strictly(self, noun: str) -> Collection[str]:
        """The objects whose type is the noun."""
        return self._types.get(key_of(noun), ())

    def label(self, name: str) -> str:
        """The common noun for an object."""
        return self._entities[name].type if name in self._entities else self._labels.get(name, "thing")

    def attribute(self, name: str) -> FactTable:
        """An attribute as facts: (owner, phone1, Anna)."""
        if name not in self._attributes:
            self._attributes[name] = FactTable(
                (name, thing, self._names.get(key_of(value), [value])[0] if value not in self._entities else value)
                for thing, entity in self._entities.items()
                if name in entity.attributes
                for value in map(str, _values(entity.attributes[name]))
            )
        return self._attributes[name]

    def _is_common(self, key: str) -> bool:
        return self._has_kind(key) or key in _catalogue_keys()

    def _has_kind(self, key: str) -> bool:
        is_own = key in self._types or key in self._called or key in self._wider or key in self._related
        return is_own or key in self._entries.nouns or key in self._entries.kinds

    def _covered(self, key: str) -> list[str]:
        return [key_of(noun) for noun in self._entries.kinds.get(key, ())]

    def _name(self, phrase: str, name: str) -> None:
        if phrase.isalnum() and phrase.isascii():
            key = phrase.lower()
        else:
            key = key_of(phrase)
            self._spelt[phrase.lower()] = name
        self._names.setdefault(key, []).append(name)

    def _index_entities(self, world: World) -> None:
        by_type: dict[str, Members] = defaultdict(dict)
        by_phrase: dict[str, Members] = defaultdict(dict)
        by_value: dict[tuple[str, Any], Members] = defaultdict(dict)
        for name, entity in world.entities.items():
            by_type[entity.type][name] = None
            if (stem := name.rstrip("0123456789 _-")) != entity.type and stem:
                by_phrase[stem][name] = None
            for phrase in entity.aka:
                by_phrase[phrase][name] = None
            for item in entity.attributes.items():
                if item[0] != "position":
                    by_value[item][name] = None
        for phrases, table in (by_type, self._types), (by_phrase, self._called):
            for phrase, members in phrases.items():
                self._noun(phrase, members, table)
        for (attribute, value), members in by_value.items():
            self._index_attribute(attribute, value, members)
        for attribute in STOREYS:
            of_rooms = (key for key, members in by_value.items() if self._objects[next(iter(members))] == "room")
            self._index_storeys(attribute, [value for key, value in of_rooms if key == attribute])

    def _index_storeys(self, attribute: str, values: list[Any]) -> None:
        numbers = sorted(value for value in values if type(value) is int)
        for value in values:
            nth = _NTH[value] if value in numbers and 0 <= value < len(_NTH) else value
            phrases = [f"{attribute} {value}", f"{nth} {attribute}", *[value] * isinstance(value, str)]
            if len(numbers) == len(values) == 2:
                phrases.append("upstairs" if value == numbers[1] else "downstairs")
            self._storeys.update(dict.fromkeys(map(key_of, phrases), phrases[0]))

    def _index_attribute(self, attribute: str, given: Any, members: Members) -> None:
        for value in _values(given):
            if attribute == "owner" and key_of(str(value)) not in self._names:
                self._name(str(value), str(value))  # someone who is not in the house can still own things
            if attribute in _UNSPOKEN or value is False:
                continue
            phrases = [attribute] if value is True else [f"{attribute} {value}", f"{value} {attribute}"]
            for name in members if attribute in _LABELS else ():  # "sample B", "room 12"
                self._called[key_of(f"{self._entities[name].type} {value}")][name] = None
            if isinstance(value, str) and attribute in _NAMING:
                self._noun(value, members, self._called)
            if isinstance(value, str):
                phrases += [value, f"made of {value}", f"labelled {value}", f"labeled {value}", f"marked {value}"]
                phrases += [
                    f"{word} {value}" for word in ("made from", "made out of", "coloured", "colored", "painted")
                ]
                phrases += [f"{value} {word}" for word in ("coloured", "colored", "in colour", "in color", "in size")]
            for phrase in phrases:
                self._qualities[key_of(phrase)].update(members)

    def _noun(self, phrase: str, members: Members, table: dict[str, Members]) -> None:
        table[key_of(phrase)].update(members)
        if not phrase.isalnum():
            self._spelt.setdefault(phrase.lower(), phrase)
        words = name_parts(phrase.partition(" of ")[0])
        if len(words) > 1 or " of " in phrase:
            for start in range(len(words)):
                if start or " of " in phrase:
                    self._wider[key_of("".join(words[start:]))].update(members)
                if start and words[start - 1].isalpha() and len(words[start - 1]) > 2:
                    self._qualities[key_of(words[start - 1])].update(members)
        if contents := phrase.partition(" of ")[2]:  # "the tissues", for the box of tissues
            self._related[key_of(contents)].update(members)
        if entry := catalogue.entry(phrase):
            for word in (*entry.synonyms, *entry.kind_of):
                self._related[key_of(word)].update(members)

    def _index_objects(self, world: World) -> None:
        """A PDDL object is known by its type, by the predicates that stand for types and classes, and by its name."""
        domain = world.domain
        by_type: dict[str, Members] = defaultdict(dict)
        by_phrase: dict[str, Members] = defaultdict(dict)
        for name, kind in world.objects.items():
            by_type[kind][name] = None
            self._labels[name] = kind
            if len(name) < 40 and (found := _NUMBERED.fullmatch(name)):
                words = name_parts(found[2] or "")
                if len(words) > 1 and words[-1].endswith(kind):  # item44_tv_largeitem
                    self._qualities[words.pop().removesuffix(kind)][name] = None
                for phrase in filter(lambda phrase: len(phrase) > 1, (found[1], " ".join(words))):
                    by_phrase[phrase][name] = None
                    self._labels[name] = kind if kind.startswith(phrase) and kind.isalpha() else phrase
        for kind, members in by_type.items():
            for general in domain.supertypes(kind):
                self._types[key_of(general)].update(members)
        for phrase, members in by_phrase.items():
            self._noun(phrase, members, self._called)
        for predicate in (name for name in domain.predicates if name in domain.static):
            arity = len(domain.predicates[predicate])
            if arity == 1 and (members := {fact[1]: None for fact in world.facts.of(predicate)}):
                noun = " ".join(word for word in name_parts(predicate) if word not in ("is", "a")) or predicate
                self._types[key_of(noun)].update(members)
                self._labels.update({name: noun for name in members if self._labels[name] == "object"})
            elif arity == 2 and predicate.lower().replace("-", "").replace("_", "").endswith(_CLASS_PREDICATE):
                self._index_classes(fact[1:] for fact in world.facts.of(predicate))
        for group in _SAME_KINDS:
            members = _union([self._types.get(word) or self._called.get(word, {}) for word in group])
            self._related.update({word: members for word in group if members})
        self._types["thing"] = self._types["thing"] or self._types["object"]
        if (
            set(self._types) <= {"object", "thing"}
            and len(stem := "".join(name_parts(domain.name)[:1]).removesuffix("world")) > 3
        ):
            self._types.setdefault(stem.removesuffix("s"), by_type["object"])  # the blocks of "blocksworld"

    def _index_classes(self, pairs: Iterable[tuple[str, ...]]) -> None:
        by_class: dict[str, Members] = defaultdict(dict)
        for name, kind in pairs:
            by_class[kind][name] = None
        for kind, members in by_class.items():
            phrase = " ".join(name_parts(kind)).removesuffix("type").strip() or kind
            self._noun(phrase, members, self._types)
            self._labels.update(dict.fromkeys(members, phrase))

    def _index_entries(self, world: World, entries: Entries) -> None:
        for name, phrases in entries.names.items():
            for phrase in phrases:
                self._name(phrase, name)
                if " " in phrase:
                    self._noun(phrase, {name: None}, self._called)
        for pattern, spelling in entries.spellings.items():
            matcher = re.compile(r"(\d+)".join(map(re.escape, pattern.split("#"))), re.I)
            for found in filter(None, map(matcher.fullmatch, world.objects)):
                pieces = zip(spelling.split("#"), [*found.groups(), ""], strict=True)
                self._name("".join(text + number for text, number in pieces), found[0])
        for group in entries.qualities:
            keys = [key_of(word) for word in group]
            members = _union([self._qualities.get(key, {}) for key in keys])
            self._qualities.update(dict.fromkeys(keys, members))


def _values(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _union(sets: list[Members]) -> Members:
    largest = max(sets, key=len, default={})
    if all(name in largest for members in sets if members is not largest for name in members):
        return largest
    return {name: None for members in sets for name in members}
