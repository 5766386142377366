"""A part of a world, and its facts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from wayword.logic.formulas import Fact
from wayword.worlds.world import World

_SCAN_LIMIT = 50_000  # a predicate with more facts than this is never read whole


def is_summary(name: str) -> bool:
    return name[0] == "\0"


@dataclass(eq=False)
class Slice:
    """Plans touch these objects only; the rest of the world stays as it is."""

    world: World
    objects: Mapping[str, str]  # with their types
    passing: Collection[str] = ()  # those of them that the agent only travels through
    cut_off: Callable[[], Mapping[str, int]] = dict  # finds the region of each place beyond what looks hard to pass
    waypoints: Sequence[str] = ()  # on a route through very many gates that each need something fetched
    level: int = 0  # how far it was widened
    _members: dict[str, dict[str, None]] = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        return len(self.objects) == len(self.world.objects) and not self.passing

    @property
    def summaries(self) -> Collection[str]:
        return ()

    def joined(self, other: Slice) -> Slice:
        if other.objects.keys() <= self.objects.keys() and not self.passing:
            return self
        stops = {name for part in (self, other) for name in part.objects.keys() - set(part.passing)}
        objects = {**self.objects, **other.objects}
        return Slice(self.world, objects, objects.keys() - stops, self.cut_off, level=self.level)

    def stand_in(self, name: str) -> str:
        return name

    def members(self, type_name: str) -> Collection[str]:
        if type_name not in self._members:
            kinds = {kind for kind in {*self.objects.values()} if type_name in self.world.domain.supertypes(kind)}
            self._members[type_name] = {name: None for name, kind in self.objects.items() if kind in kinds}
        return self._members[type_name]

    def facts(self, predicate: str) -> Iterable[Fact]:
        facts, objects = self.world.facts, self.objects
        arity = len(self.world.domain.predicates[predicate])
        if arity and len(facts.loaded.of(predicate)) > len(objects):
            if arity == 1:
                return [(predicate, name) for name in objects if (predicate, name) in facts]
            found: Iterable[Fact] = [fact for name in objects for fact in facts.matching(predicate, 0, name)]
        else:
            found = facts.of(predicate)
        for column in range(1, arity + 1):
            found = [fact for fact in found if fact[column] in objects]
        return found


class Summary(Slice):
    """A slice in which summary objects stand for all the others of their types, one for each of the `regions`.

    Whatever a plan in the whole world brings about can be brought about here, if nothing is ever deleted.
    """

    def __init__(self, part: Slice, regions: Mapping[str, int] | None = None) -> None:
        world = part.world
        self._regions = regions or {}
        part = Slice(world, {name: kind for name, kind in part.objects.items() if name not in part.passing})
        self._exact = part.objects
        self._facts: dict[str, dict[Fact, None]] = {}
        groups = [(kind, 0) for kind in world.domain.types if self._has_others(world, kind)]
        groups += [(world.objects[name], region) for name, region in self._regions.items() if name not in part.objects]
        self._summaries = {(kind, region): f"\0{kind}\0{region}" for kind, region in dict.fromkeys(groups)}
        objects = {**part.objects, **{name: kind for (kind, _), name in self._summaries.items()}}
        super().__init__(world, objects)

    @property
    def summaries(self) -> Collection[str]:
        return frozenset(self._summaries.values())

    def stand_in(self, name: str) -> str:
        if name in self._exact:
            return name
        return self._summaries[self.world.objects[name], self._regions.get(name, 0)]

    def facts(self, predicate: str) -> Iterable[Fact]:
        if predicate not in self._facts:
            self._facts[predicate] = dict.fromkeys(self._summarise(predicate))
        return self._facts[predicate]

    def _summarise(self, predicate: str) -> Iterator[Fact]:
        facts, parameters = self.world.facts, self.world.domain.predicates[predicate]
        found: Iterable[Fact] = facts.of(predicate)
        if len(facts.loaded.of(predicate)) > _SCAN_LIMIT:
            # Only the facts of the exact objects and of small regions are read. Of the others, all may be true.
            read = self._regions if len(self._regions) < _SCAN_LIMIT // 10 else {}
            positions = range(len(parameters))
            found = [
                f for name in [*self._exact, *read] for at in positions for f in facts.matching(predicate, at, name)
            ]
            unread = {name for (_, region), name in self._summaries.items() if not (region and read)}
            others = [[name for name in self.members(kind) if name in unread] for _, kind in parameters]
            yield from ((predicate, *args) for args in product(*others))
        yield from ((predicate, *map(self.stand_in, fact[1:])) for fact in found)

    def _has_others(self, world: World, kind: str) -> bool:
        names = (name for name in world.members(kind) if name not in self._exact and name not in self._regions)
        return any(world.objects[name] == kind for name in names)
