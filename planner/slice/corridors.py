"""The part of the map that a slice needs, to travel between the places that matter."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import islice, takewhile

from wayword.planner.analysis.places import Locator
from wayword.planner.analysis.travel import Edge, Literal, Reached

_SMALL_MAP = 40  # places, once dead ends are cut: all are kept, so no cheaper route is lost
_PRUNABLE_MAP = 400
_HARD = 1e6
_MAX_DETOURS = 6
_MAX_REGIONS = 6
_GATES_AT_A_TIME = 3


class Corridors:
    def __init__(
        self, locator: Locator, level: int, forbidden: Collection[Literal], is_hard: Callable[[Literal], bool]
    ) -> None:
        self._spread = locator.spread
        self._travel, self._facts, self._level, self._is_hard = locator.travel, locator.world.facts, level, is_hard
        self._start = self._travel.here(locator.world)
        self._avoided = {place for fact, value in forbidden if value and (place := self._travel.place_of(fact))}
        self._hard: dict[Literal, bool] = dict.fromkeys(forbidden, True)
        self._visits: dict[str, None] = {}
        self._places: dict[str, None] = {}
        self._edges: list[Edge] = []
        self.is_large = False
        self._is_cut = False  # whether a route has to pass something hard

    def visit(self, place: str) -> None:
        self._visits[place] = None

    def leave(self, place: str) -> None:
        self._visits.update(dict.fromkeys(edge.target for edge in self._travel.edges.get(place, ())[:_SMALL_MAP]))

    def objects(self) -> dict[str, None]:
        return self._places | dict.fromkeys(name for edge in self._edges for name in edge.objects)

    def connect(self) -> list[Literal]:
        """Take in the places to visit. Returns what must be brought about to get through."""
        if self._visits.keys() <= self._places.keys():
            return []
        edges = self._travel.edges
        places = self._without_dead_ends() if len(edges) <= _PRUNABLE_MAP else edges
        self.is_large = len(places) > _SMALL_MAP * 4**self._level
        self._places |= self._routes() if self.is_large else dict.fromkeys(places)
        self._edges = [edge for place in self._places for edge in edges.get(place, ()) if edge.target in self._places]
        blocked = [gate for edge in self._edges for gate in self._shut(edge)]
        return blocked + [gate for gate, hard in self._hard.items() if hard and self._is_cut]

    def cut_off(self) -> dict[str, int]:
        """The places beyond what looks hard to pass, numbered by region. Each place to visit begins one."""
        gates = (gate for edge in self._edges for gate in self._shut(edge) if gate not in self._hard)
        self._hard |= {} if self.is_large else {gate: self._is_hard(gate) for gate in gates}
        if not any(self._toll(edge) >= _HARD for edge in self._edges):
            return {}
        regions: dict[str, int] = {}
        origins = (place for place in [*self._start, *self._visits] if place not in regions)
        for number, origin in enumerate(islice(origins, _MAX_REGIONS)):
            for reached in takewhile(lambda end: end.cost < _HARD, self._spread([origin], self._toll)):
                regions.setdefault(reached.place, number)
        return {place: region for place in self._travel.edges if (region := regions.get(place, _MAX_REGIONS))}

    def waypoints(self) -> list[str]:
        """A place after every few hard gates, on the way to the place to visit that lies behind most."""
        gates = (gate for edge in self._edges for gate in self._shut(edge) if gate not in self._hard)
        self._hard |= {gate: self._is_hard(gate) for gate in gates}
        reached, pending = {}, set(self._visits)
        for end in takewhile(lambda _: pending, self._spread(self._start, self._toll)):
            reached[end.place] = end
            pending.discard(end.place)
        beyond, place = [], next(reversed(reached))
        while edge := reached[place].edge:
            beyond += [place] * (self._toll(edge) >= _HARD)
            place = edge.source
        return beyond[_GATES_AT_A_TIME::_GATES_AT_A_TIME][::-1] if len(beyond) > 2 * _GATES_AT_A_TIME else []

    def _shut(self, edge: Edge) -> list[Literal]:
        return [gate for gate in edge.gates if (gate[0] in self._facts) != gate[1]]

    def _without_dead_ends(self) -> Collection[str]:
        edges = self._travel.edges
        if self._level and len(edges) <= _SMALL_MAP:
            return edges
        neighbours: dict[str, set[str]] = {place: set() for place in [*edges, *self._visits]}
        for edge in (edge for leaving in edges.values() for edge in leaving if edge.source != edge.target):
            neighbours[edge.source].add(edge.target)
            neighbours[edge.target].add(edge.source)
        pending = list(neighbours)
        while pending:
            place = pending.pop()
            if place in neighbours and len(neighbours[place]) <= 1 and place not in self._visits:
                for other in neighbours.pop(place):
                    neighbours[other].remove(place)
                    pending.append(other)
        return neighbours

    def _routes(self) -> dict[str, None]:
        """Routes that pass no gate known to be hard, if there are any."""
        for _ in range(_MAX_DETOURS * 4**self._level):
            route = self._links()
            gates = [gate for edge in route for gate in self._shut(edge)]
            fresh = {gate: self._is_hard(gate) for gate in gates if gate not in self._hard}
            self._hard |= fresh
            if not any(fresh.values()):
                break
        self._is_cut |= any(self._toll(edge) >= _HARD for edge in route)
        around = islice(self._spread(self._visits, self._toll), len(self._visits) * 8**self._level)
        return dict.fromkeys([*(reached.place for reached in around), *(end for edge in route for end in edge[:2])])

    def _toll(self, edge: Edge) -> float:
        toll = _HARD if edge.target in self._avoided else 0
        for gate in edge.gates:
            if (gate[0] in self._facts) != gate[1]:
                toll += _HARD if self._hard.get(gate) else 1
        return toll

    def _links(self) -> list[Edge]:
        """Grow a region round each place to visit, and join neighbours by their cheapest way (Mehlhorn 1988)."""
        regions: dict[str, Reached] = {}
        links: dict[frozenset[str], tuple[float, Edge]] = {}
        joined = {place: {place} for place in self._visits}
        enough = None
        for reached in self._spread(self._visits, self._toll):
            if enough is not None and reached.cost > enough:
                break
            regions[reached.place] = reached
            for edge in self._travel.edges.get(reached.place, ()):
                if (other := regions.get(edge.target)) and other.origin != reached.origin:
                    pair, cost = (
                        frozenset((other.origin, reached.origin)),
                        reached.cost + edge.cost + self._toll(edge) + other.cost,
                    )
                    if pair not in links or cost < links[pair][0]:
                        links[pair] = cost, edge
                    if cost < _HARD or reached.cost >= _HARD:
                        group = joined[other.origin] | joined[reached.origin]
                        joined.update(dict.fromkeys(group, group))
                        if enough is None and len(group) == len(joined):
                            enough = 1.5 * reached.cost + 1  # a little further, for links that save a way round
        route = []
        groups = {place: {place} for place in self._visits}
        for (first, second), (cost, edge) in sorted(links.items(), key=lambda link: link[1][0]):
            if cost < _HARD or second not in groups[first]:
                groups.update(dict.fromkeys(group := groups[first] | groups[second], group))
                route.append(edge)
                for end in edge[:2]:
                    while last := regions[end].edge:
                        route.append(last)
                        end = last.source
        return route
