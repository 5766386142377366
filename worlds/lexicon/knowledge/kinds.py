"""What a type of thing is a kind of, what it is like, and what it is used for.

The house's catalogue and everyday.txt are trusted. WordNet is trusted only for a type that they lack, and then only in
what all the type's senses share. None of this gives a thing traits: those come from the catalogue alone.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.knowledge.tables import choices, lines, row, wordings
from wayword.worlds.lexicon.spelling import key_of, name_parts, singulars


class Known(NamedTuple):
    """Nouns are given by their keys."""

    synonyms: frozenset[str]
    callings: frozenset[str]  # its synonyms, and all that it is a kind of
    perhaps: frozenset[str] = frozenset()  # callings that hold of only some of its senses
    properties: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    at_a_pinch: frozenset[str] = frozenset()  # what it can serve as: an apple is a snack, but is not among "the snacks"


@dataclass(slots=True)
class _Listed:
    synonyms: list[str] = field(default_factory=list)
    loose_synonyms: list[str] = field(default_factory=list)
    columns: list[list[str]] = field(default_factory=list)  # of each line that lists it: kinds, properties, uses
    is_category: bool = False


@cache
def _everyday() -> dict[str, _Listed]:
    listed: dict[str, _Listed] = defaultdict(_Listed)
    for line in (line for line in lines("everyday.txt") if line and line[0] != "#"):
        types, *columns = line.split("|")
        for written in types.replace(" ", "").replace("'", "").split(","):
            names = written.lstrip("*").split("/")
            for name in (name for name in names if name[0] != "~"):
                entry = listed[name]
                entry.columns.append(columns)
                entry.is_category |= written[0] == "*"
                entry.synonyms += [other for other in names if other[0] != "~"]
                entry.loose_synonyms += [other[1:] for other in names if other[0] == "~"]
    return dict(listed)


@cache
def _catalogued() -> dict[str, str]:
    return {name.replace(" ", "").replace("-", ""): name for name in catalogue.ENTRIES}


@cache
def _catalogue_kinds() -> frozenset[str]:
    return frozenset(key_of(kind) for entry in catalogue.ENTRIES.values() for kind in entry.kind_of)


def is_catalogued(key: str) -> bool:
    return key in _catalogued() or key in _catalogue_kinds()


def is_everyday(key: str) -> bool:
    return key in _everyday()


def is_category(key: str) -> bool:
    return key in _everyday() and _everyday()[key].is_category


def is_collective(noun: str) -> bool:
    """ "the cutlery" is all of it."""
    return noun in choices(wordings()["collective"])


def is_plain_noun(key: str) -> bool:
    """Whether WordNet has the word, mostly as the name of a thing."""
    columns = row("wordnet.txt", key)
    return bool(columns and columns[2])


def mistaken_for(key: str) -> set[str]:
    """The types that people call by one another's names."""
    groups = ([key_of(noun) for noun in choices(group)] for group in wordings()["mistaken"])
    names = synonyms_of(key)
    return {other for group in groups if names.intersection(group) for other in group} - names


@lru_cache(maxsize=4096)
def known(type_name: str) -> Known | None:
    """A compound that is not listed is a kind of its head noun, as in the catalogue."""
    words = name_parts(type_name) if type_name.replace(" ", "").isalpha() or "_" in type_name else [type_name]
    whole = " ".join(words)
    if "of" in words[1:]:
        words = words[: words.index("of", 1)]
    heads = [" ".join(words[start:]) for start in range(len(words))]
    if words[:1] == ["toy"] and (entry := catalogue.entry(whole)) and "toy" in entry.kind_of:
        heads = ["toy"]
    for phrase in dict.fromkeys([whole, *heads]):
        for key in map(key_of, [phrase, *singulars(phrase)]):
            if found := _from_lists(key):
                return found if phrase == whole else found._replace(synonyms=frozenset())
    return next(filter(None, (_from_wordnet(key_of(noun)) for noun in [whole, *singulars(whole)])), None)


def synonyms_of(key: str) -> set[str]:
    """Those that hold both ways."""
    names = [key]
    for name in names:
        found = list(_everyday()[name].synonyms) if name in _everyday() else []
        if own := _catalogued().get(name):
            others = ((other, catalogue.ENTRIES.get(other)) for other in catalogue.ENTRIES[own].synonyms)
            group = {own, *catalogue.ENTRIES[own].synonyms}
            found += [key_of(other) for other, entry in others if entry and {other, *entry.synonyms} == group]
        names += set(found).difference(names)
    return set(names)


def _from_lists(key: str) -> Known | None:
    if key not in _everyday() and key not in _catalogued():
        return None
    lineage, loose = list(synonyms_of(key)), list[str]()
    properties: set[str] = set()
    uses: set[str] = set()
    loose_kinds: set[str] = set()
    for name in lineage:
        kinds = set(catalogue.ENTRIES[_catalogued()[name]].kind_of) if name in _catalogued() else set()
        listed = _everyday().get(name, _Listed())
        loose += listed.loose_synonyms
        for columns in listed.columns:
            for column, items in zip(columns, (kinds, properties, uses), strict=False):
                items.update(filter(None, map(str.strip, column.split(","))))
        loose_kinds |= {key_of(kind) for kind in kinds if kind[0] == "~"}
        kinds = {kind for kind in kinds if kind[0] != "~"}
        lineage += {other for kind in kinds for other in synonyms_of(key_of(kind))}.difference(lineage)
    callings = frozenset([*lineage, *loose])
    found = Known(frozenset(synonyms_of(key)), callings, frozenset(), _less_denied(properties), _less_denied(uses))
    return found._replace(at_a_pinch=frozenset(loose_kinds))


def _less_denied(items: set[str]) -> frozenset[str]:
    return frozenset(item for item in items if item[0] != "-" and f"-{item}" not in items)


def _from_wordnet(key: str) -> Known | None:
    columns = row("wordnet.txt", key)
    if not columns:
        return None
    sure, perhaps = ([key_of(word) for word in column.split(",") if word] for column in columns[:2])
    nearest = next(filter(None, map(_from_lists, sure)), Known(frozenset(), frozenset()))
    callings = nearest.callings | {key, *sure}
    return Known(frozenset([key]), callings, frozenset(perhaps), nearest.properties, nearest.uses)
