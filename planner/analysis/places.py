"""Where things are on the map, and which are nearest."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from wayword.logic.deadline import Deadline
from wayword.planner.analysis.travel import Edge, Reached, travel_of
from wayword.worlds.world import World

_MAX_LINKS = 4
_MANY = 50  # candidates for each one wanted


class Locator:
    """Finds an object's place by following facts from it: an item's location, that location's room."""

    def __init__(self, world: World, deadline: Deadline | None = None) -> None:
        self.world, self.travel, self._deadline = world, travel_of(world), deadline or Deadline()
        self._links: dict[str, list[str]] = {}
        self._places: dict[str, str | None] = {}

    def place(self, name: str, links: int = _MAX_LINKS) -> str | None:
        edges = self.travel.edges
        if name in edges or not edges:
            return name if edges else None
        if name not in self._places:
            onward = []
            for other in self.onward(name):
                if other in edges:
                    return other
                onward.append(other)
            self._places[name] = None
            found = (self.place(other, links - 1) for other in onward[: _MAX_LINKS * links])
            self._places[name] = next(filter(None, found), None)
        return self._places[name]

    def spread(self, origins: Iterable[str], toll: Callable[[Edge], float] = lambda _: 0) -> Iterator[Reached]:
        return self._deadline.watching(self.travel.spread(origins, toll))

    def onward(self, name: str) -> Iterator[str]:
        """What the object stands in a relation to."""
        for predicate in self._predicates(self.world.objects[name]):
            for fact in self.world.facts.matching(predicate, 0, name):
                yield fact[2]

    def nearest(self, names: Collection[str], count: int, origin: str | None = None) -> list[str]:
        """By travel from the origin, or else from the agent. What has no place is taken to be at hand."""
        if len(names) <= 1 or not self.travel.edges:
            return list(islice(names, count))
        origins = [origin] if origin else self.travel.here(self.world)
        if len(names) > _MANY * count and len(found := self._look_around(set(names), count, origins)) == count:
            return found
        by_place = self.by_place(names)
        found = by_place.pop(None, [])
        for reached in self.spread(origins):
            if len(found) >= count or not by_place:
                break
            found += by_place.pop(reached.place, ())
        return [*found, *(name for rest in by_place.values() for name in rest)][:count]

    def _look_around(self, names: set[str], count: int, origins: list[str]) -> list[str]:
        """Among very many, it is quicker to see what is in the nearest places than to place each one."""
        found: list[str] = []
        for reached in islice(self.spread(origins), len(names) // 4):
            found += [name for name in self.contents(reached.place) if name in names]
            if len(found) >= count:
                break
        return found[:count]

    def contents(self, place: str) -> Collection[str]:
        """The place and the objects that are there, outermost first."""
        self._deadline.check()
        facts, edges = self.world.facts, self.travel.edges
        relations = [name for name, parameters in self.world.domain.predicates.items() if len(parameters) == 2]
        found, level = {place: None}, [place]
        for _ in range(_MAX_LINKS - 1):
            inside = (fact[1] for name in level for relation in relations for fact in facts.matching(relation, 1, name))
            level = [n for n in dict.fromkeys(inside) if n not in found and n not in edges and self.place(n) == place]
            found.update(dict.fromkeys(level))
        return found

    def by_place(self, names: Iterable[str]) -> dict[str | None, list[str]]:
        groups: dict[str | None, list[str]] = {}
        for name in self._deadline.watching(names):
            groups.setdefault(self.place(name), []).append(name)
        return groups

    def _predicates(self, kind: str) -> list[str]:
        if kind not in self._links:
            domain = self.world.domain
            kinds = domain.supertypes(kind)
            self._links[kind] = [n for n, p in domain.predicates.items() if len(p) == 2 and p[0][1] in kinds]
        return self._links[kind]
