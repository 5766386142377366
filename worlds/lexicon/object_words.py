"""Which of a world's objects a noun or an attribute's value stands for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Literal, NamedTuple

from wayword.logic.facts import FactTable
from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.entries import Entries
from wayword.worlds.lexicon.knowledge import kinds
from wayword.worlds.lexicon.knowledge.links import Links, Members, use_meant
from wayword.worlds.lexicon.knowledge.tables import choices, wordings
from wayword.worlds.lexicon.name_index import NameIndex, each_value, union
from wayword.worlds.lexicon.spelling import content_stems, key_of, plural, singulars
from wayword.worlds.lexicon.storeys import STOREYS as STOREYS
from wayword.worlds.lexicon.storeys import Storeys
from wayword.worlds.world import World

# Words that describe something in most worlds, so that "the purple mug" is absent and not unintelligible.
COLOURS = frozenset(
    """red orange yellow green blue purple violet pink brown black white grey gray silver gold beige cream teal
    turquoise navy maroon magenta cyan amber""".split()  # noqa: SIM905
)
MATERIALS = frozenset(
    """wood wooden metal plastic glass paper cardboard ceramic china porcelain steel iron brass copper bronze aluminium
    leather cotton wool silk rubber stone marble wicker oak pine""".split()  # noqa: SIM905
)
SIZES = {"tiny": 0, "small": 1, "little": 1, "medium": 2, "large": 3, "big": 3, "huge": 4}
COMMON_QUALITIES = frozenset(
    """large small medium tall short long thin thick wide narrow heavy round square striped spotted old new spare broken
    fragile""".split()  # noqa: SIM905
).union(COLOURS, MATERIALS)
WHOLE_HOUSE = frozenset({"house", "home", "building", "flat", "apartment", "villa", "premises"})
ON_A_MAP = frozenset({"square", "box", "rectangle", "region", "section", "sector", "quadrant"})  # words for a room
LIGHTING = "lighting"
_WITH_NUMBER = re.compile(r"(?:(.+?) )?(?:number |no\.? ?|# ?)?(\d{1,6})", re.I)
_NEED = re.compile("^for (?:my|his|her|their|this|that) ")
_TRAILING_NUMBER = re.compile(r"(?<!\d)\d{1,6}$")
_CONSUMED = ("food", "drink", "toiletry", "medicine", "cleaningsupply")
Sort = Literal["person", "room", "portable", "fixed", ""]


class Found(NamedTuple):
    own: Collection[str]  # called just that
    wider: Collection[str] = ()  # a kind of it: the coffee tables, for "table"


class Things:
    def __init__(self, world: World, entries: Entries) -> None:
        self._entries, self._index = entries, NameIndex(world, entries)
        self._entities, self._objects, self._facts = world.entities, world.objects, world.facts
        self._profile = world.profile
        self._attributes: dict[str, FactTable] = {}
        self.rooms: Members = dict.fromkeys(world.members("room")) if world.profile.has_rooms else {}
        self.storeys = Storeys({name: world.entities[name] for name in self.rooms if name in world.entities})
        self.everyday = Links(self._index.groups)

    def spells(self, written: str) -> bool:
        return written.lower() in self._index.spelt

    def is_noun(self, phrase: str) -> bool:
        return key_of(phrase) in self._index.names or self.is_common_noun(phrase) or self.is_numbered_name(phrase)

    def is_numbered_name(self, phrase: str) -> bool:
        """ "sample 11" is one, even if it is absent, where other samples have numbers."""
        found = _WITH_NUMBER.fullmatch(phrase) if phrase[-1:].isdecimal() and self._entities else None
        others = (
            self._index.types.get(key_of(found[1]), self._index.called.get(key_of(found[1]), ()))
            if found and found[1]
            else ()
        )
        return bool(found) and (any(name[-1].isdecimal() for name in others) or bool(self._numbered(phrase)))

    def is_common_noun(self, phrase: str) -> bool:
        key = key_of(phrase)
        return self._has_kind(key) or kinds.is_catalogued(key) or self._is_everyday(phrase, key)

    def has(self, phrase: str) -> bool:
        """Whether the noun means something in this world, not only in the catalogue."""
        key = key_of(phrase)
        return key in self._index.names or self._has_kind(key) or bool(self._numbered(phrase) or self._packed(phrase))

    def is_foreign_noun(self, phrase: str) -> bool:
        return self.is_noun(phrase) and not self.has(phrase) and not self.is_quality(key_of(phrase))

    def abbreviated(self, noun: str, name: str) -> str | None:
        """The PDDL object that "disk d1" or "block 1" stands for, where names are an initial and a number."""
        short = noun[:1] + name if name.isdecimal() else name
        if self._entities or not (short[:1] == noun[:1] and short[1:].isdecimal() and short in self._index.names):
            return None
        found = self._index.names[short][0]
        unknown = len(noun) > 3 and not name.isdecimal() and not self.has(noun)
        return found if unknown or found in self.find(noun, plural=True).own else None

    def is_a(self, name: str, noun: str) -> bool:
        """Whether a PDDL object is of that type, as in "the left gripper"."""
        return not self._entities and any(each in self.strictly(noun) for each in self.named(name))

    def named(self, phrase: str) -> list[str]:
        return self._index.names.get(key_of(phrase), [])

    def is_only_a_name(self, phrase: str) -> bool:
        return not self._has_kind(key_of(phrase))

    def is_person(self, phrase: str) -> bool:
        return any((self._profile.person, name) in self._facts for name in self.named(phrase))

    def is_room(self, phrase: str) -> bool:
        return any(self._objects.get(name) == "room" for name in self.named(phrase))

    def means_rooms(self, noun: str) -> bool:
        """Whether all that the noun names here are rooms: "the hall", "the bedrooms"."""
        names = self.find(noun).own if self.has(noun) else ()
        return bool(names) and all(self._objects.get(name) == "room" for name in names)

    def is_whole_house(self, noun: str) -> bool:
        return bool(self.rooms) and noun.lower() in WHOLE_HOUSE and not self._is_own(key_of(noun))

    def sort_of(self, noun: str) -> Sort:
        """What all that the noun names here are or, if it names nothing, what the catalogue says."""
        if noun in ("person", "room"):
            return "person" if noun == "person" else "room"
        names = [name for name in self.find(noun).own if name in self._entities][:50]
        if sorts := {self._sort(name) for name in names}:
            return sorts.pop() if len(sorts) == 1 else ""
        entry, known = catalogue.entry(noun), kinds.known(noun)
        if known and "person" in known.callings:
            return "person"
        if entry is None or self._entries.nouns.of(noun):
            return ""
        return "room" if "room" in entry.kind_of else "portable" if "portable" in entry.traits else "fixed"

    def can_hold(self, noun: str) -> bool:
        return any((trait, name) in self._facts for name in self.find(noun).own for trait in ("container", "surface"))

    @property
    def has_storeys(self) -> bool:
        return bool(self.storeys)

    def storey(self, phrase: str) -> str | None:
        """The quality of the rooms on "the second floor", unless a room is called that."""
        quality = self.storeys.quality(phrase) if self.storeys else None
        return None if quality and self._is_own(key_of(phrase)) else quality

    def is_quality(self, key: str) -> bool:
        return key in self._index.qualities or key in COMMON_QUALITIES

    def with_quality(self, word: str) -> Collection[str]:
        plain = word.removesuffix("flavoured").removesuffix("flavored")
        return self._index.qualities.get(key_of(plain)) or self._doing(word)

    def typically(self, word: str) -> Collection[str]:
        """Those of a type that is "sweet", or is "for a headache", unless the world has an attribute for that."""
        if word.startswith("for ") and use_meant(need := _NEED.sub("for ", word)):
            return next(filter(None, self.everyday.used_to(need)), {})
        found = self.everyday.with_property(word)
        return () if found and self.attribute_called(word) else found

    def find(self, noun: str, *, bare: bool = False, plural: bool = False) -> Found:
        """A name that is not also a type picks out its thing."""
        key, index = key_of(noun), self._index
        named = index.names.get(key, [])
        exact = [name for name in named if name == noun]
        if named and not plural and key not in index.types:
            return Found(exact or named)
        if exact and not plural and (noun != self._entities[noun].type if noun in self._entities else bare):
            return Found(exact)
        if self.is_whole_house(noun):
            return Found(self.rooms)
        sources = [index.types.get(key), index.called.get(key), dict.fromkeys(named) if self._entities else None]
        sources += [index.types.get(other) or index.called.get(other) for other in self._covered(key)]
        wider = index.wider.get(key, {})
        if own := union([source for source in sources if source]):
            return Found(own, union([wider, self.everyday.called(key)]) if kinds.is_category(key) else wider)
        related, linked = union([wider, index.related.get(key, {})]), self.everyday.called(key)
        if key == "light":  # nobody means a torch by "the lights"
            torches = union([self.everyday.called("torch"), self.everyday.called("lantern")])
            if fitted := {name: None for name in related if name not in torches}:
                return Found(fitted, {name: None for name in linked if name not in torches})
        if related and not kinds.is_category(key):
            same = index.synonymous.get(key)
            return Found(same, union([related, linked])) if same else Found(related, linked)
        return Found(union([related, linked]) or named or self._numbered(noun) or self._packed(noun))

    def kinds_of(self, noun: str) -> Collection[str]:
        """All that can be called so, however loosely: the lamps too, for "light"."""
        key = key_of(noun)
        return union([self._index.related.get(key, {}), self._index.wider.get(key, {}), self.everyday.called(key)])

    def resembling(self, noun: str) -> Collection[str]:
        """What a noun that names nothing here may be meant for. Such a link is only a guess."""
        vessel, _, contents = noun.partition(" of ")
        if contents and vessel in choices(wordings()["vessels"]):
            return self._consumed(contents)
        return self._index.misleading.get(key_of(noun)) or (self.everyday.resembling(noun) if self._entities else ())

    def split_at_place(self, noun: str) -> tuple[str, str] | None:
        """ "kitchen" and "light", for a noun that begins with a room's name and is not a type."""
        words = noun.split()
        for end in range(len(words) - 1, 0, -1) if self.rooms and not self._is_type(noun) else ():
            place, rest = " ".join(words[:end]), " ".join(words[end:])
            if self.means_rooms(place) and self._has_kind(key_of(rest)) and not self.means_rooms(rest):
                return place, rest
        return None

    def exactly(self, noun: str) -> Members:
        """Those that have the noun as their name, with or without a number, as an `aka` or as their type."""
        key = key_of(noun)
        named = dict.fromkeys(self.named(noun))
        return union([self._index.types.get(key, {}), self._index.called.get(key, {}), named])

    def strictly(self, noun: str) -> Collection[str]:
        """The objects whose type is the noun."""
        return self._index.types.get(key_of(noun), ())

    def label(self, name: str) -> str:
        """The common noun for an object."""
        return self._entities[name].type if name in self._entities else self._index.labels.get(name, "thing")

    def attribute_called(self, word: str) -> str | None:
        """The attribute that the word is, in any spelling, singular or plural."""
        spellings = [word, plural(word), *singulars(word), word.replace("colour", "color"), word.replace("or", "our")]
        return next(filter(None, (self._attribute_names.get(key_of(each)) for each in spellings)), None)

    def attribute(self, name: str) -> FactTable:
        """An attribute as facts: (owner, phone1, Anna)."""
        if name not in self._attributes:
            self._attributes[name] = FactTable(
                (name, thing, value if value in self._entities else next(iter(self.named(value)), value))
                for (attribute, given), members in self._index.values.items()
                if attribute == name
                for value in map(str, each_value(given))
                for thing in members
            )
        return self._attributes[name]

    @cached_property
    def _attribute_names(self) -> dict[str, str]:
        return {key_of(attribute): attribute for attribute in {attribute for attribute, _ in self._index.values}}

    def _sort(self, name: str) -> Sort:
        if name in self.rooms:
            return "room"
        if (self._profile.person, name) in self._facts:
            return "person"
        return "portable" if (self._profile.portable, name) in self._facts else "fixed"

    def _is_type(self, noun: str) -> bool:
        """ "kitchen knife" and "office chair" are, but not the "hall light" that is a type for want of another."""
        members, known = self.strictly(noun), kinds.known(noun)
        is_listed = bool(known and known.synonyms)
        return any(is_listed or (self._profile.portable, name) in self._facts for name in members)

    def _is_own(self, key: str) -> bool:
        return key in self._index.names or key in self._index.types or key in self._index.called

    def _has_kind(self, key: str) -> bool:
        index = self._index
        if key in index.types or key in index.called or key in index.wider or key in index.related:
            return True
        if key in self._entries.nouns or key in self._entries.kinds:
            return True
        if key == LIGHTING:
            return self._has_kind("light")
        return bool(self._entities) and (self.is_whole_house(key) or self.everyday.has(key))

    def _is_everyday(self, phrase: str, key: str) -> bool:
        """ "paper cup" is left to be read word by word where there are cups, which may be of paper."""
        if not self._entities:
            return False
        if key in ON_A_MAP and any(name in self.rooms for colour in COLOURS for name in self.with_quality(colour)):
            return True
        first, _, rest = phrase.partition(" ")
        if rest.startswith("of ") or rest.rpartition(" ")[2] in _packages():
            return bool(self._packed(phrase) or self.resembling(phrase))
        if not kinds.is_everyday(key):
            return kinds.is_plain_noun(key) and bool(self.resembling(phrase))
        return not (rest and self._has_kind(key_of(rest)) and (self.is_quality(first) or self._has_kind(first)))

    def _covered(self, key: str) -> list[str]:
        return [key_of(noun) for noun in self._entries.kinds.get(key, ())]

    def _numbered(self, phrase: str) -> Members:
        """ "201" for a room, "room 201" for ward 201, and "plug number 3"."""
        found = _WITH_NUMBER.fullmatch(phrase) if phrase[-1:].isdecimal() and self._entities else None
        if found is None:
            return {}
        noun, number = (found[1] or "").lower().removesuffix("number").strip(), int(found[2])
        if noun in ("", "room") and number >= 10:
            return {name: None for name in self._by_number.get(number, ()) if name in self.rooms}
        if noun == "room":
            return {name: None for name in self._by_number.get(number, ()) if "room" in name.lower()}
        of_kind = self.find(noun, plural=True) if noun and self._has_kind(key_of(noun)) else Found(())
        numbered = self._by_number.get(number, ()) if of_kind.own else ()
        return {n: None for n in numbered if n in of_kind.own} or {n: None for n in numbered if n in of_kind.wider}

    @cached_property
    def _by_number(self) -> dict[int, list[str]]:
        numbered = defaultdict(list)
        for name in self._entities:
            if found := _TRAILING_NUMBER.search(name):
                numbered[int(found[0])].append(name)
        return numbered

    def _packed(self, phrase: str) -> Members:
        """ "a piece of fruit", "a can of cola" and "the cola can" are the fruit and the cola."""
        if " " not in phrase or not self._entities or kinds.is_catalogued(key_of(phrase)):
            return {}
        holder, _, contents = phrase.partition(" of ")
        if contents and holder in choices(wordings()["portions"]):
            return dict.fromkeys(self.find(contents).own) if self._has_kind(key_of(contents)) else {}
        if contents and holder in choices(wordings()["vessels"]):  # with cups about, one of those may be meant
            return {} if self._has_kind(holder) else self._consumed(contents)
        if not contents:
            contents, _, holder = phrase.rpartition(" ")
        if holder not in _packages():
            return {}
        found = self._consumed(contents) or self._consumed(plural(contents))
        holders = (fact[2] for name in found for fact in self._facts.matching(self._profile.placed, 0, name))
        return {} if any(each in self.find(holder).own for each in holders) else found

    def _consumed(self, noun: str) -> Members:
        names = self.find(noun).own if self._has_kind(key_of(noun)) else ()
        consumed = [self.everyday.called(kind) for kind in _CONSUMED] if names else []
        return {name: None for name in names if any(name in members for members in consumed)}

    def _doing(self, phrase: str) -> Members:
        """ "with her right arm raised" fits the value "raising their right arm", and "waves" fits "waving"."""
        said = content_stems(phrase) if self._activities else None
        if not said or (len(said) == 1 and " " in phrase):
            return {}
        fitting = (
            each for each in self._activities if said.issubset(each[0]) and (len(said) > 1 or each[0][0] in said)
        )
        return union([members for _, members in fitting])

    @cached_property
    def _activities(self) -> list[tuple[list[str], Members]]:
        values = ((value, members) for (_, given), members in self._index.values.items() for value in each_value(given))
        return [
            ([stem for word in value.split() for stem in content_stems(word) or ()], members)
            for value, members in values
            if isinstance(value, str) and value.partition(" ")[0].endswith("ing")
            if (self._profile.person, next(iter(members))) in self._facts
        ]


def _packages() -> list[str]:
    return choices(wordings()["packages"])
