"""Everyday knowledge, applied to the things of one world."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property

from wayword.worlds.lexicon.knowledge import kinds
from wayword.worlds.lexicon.knowledge.kinds import Known
from wayword.worlds.lexicon.knowledge.tables import choices, wordings
from wayword.worlds.lexicon.spelling import key_of

Members = dict[str, None]  # a set that keeps the world's order
_PARTICLES = ("up", "off", "out", "down", "away")
_TAKEN_IN = frozenset({"food", "drink"})


class Links:
    """`groups` has the objects under each type and further name. It is gone through only when a link is asked for."""

    def __init__(self, groups: Mapping[tuple[str, ...], Members]) -> None:
        self._groups = groups

    @cached_property
    def _known(self) -> list[tuple[Known, Members]]:
        found = ((_merged(phrases), members) for phrases, members in self._groups.items())
        return [(known, members) for known, members in found if known]

    @cached_property
    def _by_calling(self) -> dict[str, list[Members]]:
        index = defaultdict(list)
        for known, members in self._known:
            for key in known.callings:
                index[key].append(members)
        return dict(index)

    @cached_property
    def unknown(self) -> Members:
        """The objects of which nothing is known."""
        return _joined([members for phrases, members in self._groups.items() if not _merged(phrases)])

    def has(self, key: str) -> bool:
        return key in self._by_calling

    def called(self, key: str) -> Members:
        return _joined(self._by_calling.get(key, []))

    def serving_as(self, key: str) -> Members:
        return _joined([members for known, members in self._known if key in known.at_a_pinch])

    def resembling(self, noun: str) -> Members:
        """What the noun may be meant for: a wider type, a type that is mistaken for it, or another sense of it."""
        key = key_of(noun)
        if not (kinds.is_catalogued(key) or kinds.is_everyday(key) or kinds.is_plain_noun(key)):
            return {}
        said = kinds.known(noun)
        wider = {each for each in said.callings | said.perhaps if not kinds.is_category(each)} if said else set()
        wider -= {"person", "room", "device"}
        for near in wider, kinds.mistaken_for(key):
            if found := [members for known, members in self._known if known.synonyms & near or key in known.perhaps]:
                return _joined(found)
        return {}

    def with_property(self, word: str) -> Members:
        """Those that typically are so: "sweet", "without caffeine"."""
        meaning = _properties().get(key_of(word))
        if meaning is None:
            return {}
        name, has_it = meaning
        among = (each for each in self._known if has_it or each[0].callings & _TAKEN_IN)
        return _joined([members for known, members in among if (name in known.properties) == has_it])

    def used_to(self, use: str) -> Iterator[Members]:
        """What serves best, and then what would do."""
        best = use_meant(use)
        for each in [best, *wordings()["second best"].get(best, ())] if best else ():
            yield _joined([members for known, members in self._known if each in known.uses])


def use_meant(use: str) -> str | None:
    """The use that a verb and its preposition stand for: "wipe", for "soak up with"."""
    bare = " ".join(word for word in use.split() if word not in _PARTICLES)
    return _uses().get(use) or _uses().get(bare)


def is_use(verb: str) -> bool:
    return verb in _verbs_of_use()


@cache
def _verbs_of_use() -> frozenset[str]:
    return frozenset(use.split()[0] for use in _uses()) - {"for"}


@cache
def _uses() -> dict[str, str]:
    tools = {said: use for use, text in wordings()["tools"].items() for said in choices(text)}
    others = {said: use for use, text in wordings()["uses"].items() for said in choices(text)}
    return tools | {f"{said} with": use for said, use in tools.items()} | others


@cache
def _properties() -> dict[str, tuple[str, bool]]:
    sections = ((wordings()["properties"], True), (wordings()["lacking"], False))
    return {key_of(said): (name, has) for table, has in sections for name in table for said in choices(table[name])}


def _merged(phrases: tuple[str, ...]) -> Known | None:
    """The type comes first. A further name counts if it agrees: a soda called "pepsi", but no person called Rose."""
    found = kinds.known(phrases[0])
    for phrase, other in zip(phrases[1:], map(kinds.known, phrases[1:]), strict=True):
        if found is None or other is None:
            found = found or other
        elif found.callings <= other.callings or phrase.endswith(f" {phrases[0]}"):
            found = other._replace(synonyms=other.synonyms | found.synonyms, callings=other.callings | found.callings)
    return found


def _joined(sets: Collection[Members]) -> Members:
    return next(iter(sets)) if len(sets) == 1 else {name: None for members in sets for name in members}
