"""The part of a map that can be seen from some places."""

from __future__ import annotations

from functools import lru_cache

import networkx as nx

from wayword.routes.maps.route_map import COORDINATES, Pose, RouteMap

_OFFSETS = {0: (0, -1), 90: (1, 0), 180: (0, 1), 270: (-1, 0)}
_BREACH = 3  # places in the corridor that takes the place of a wall


def in_sight(route_map: RouteMap, place: str) -> frozenset[str]:
    lines = (run[-1] for heading in route_map.headings for run in route_map.runs[Pose(place, heading)])
    return frozenset([place, *(lines if route_map.oriented else route_map.graph[place])])


@lru_cache(maxsize=512)
def known_map(route_map: RouteMap, seen: frozenset[str]) -> RouteMap:
    return RouteMap(_known_graph(route_map, seen))


def open_ground(route_map: RouteMap, start: str, end: str) -> RouteMap:
    """What is seen from two places of a map with positions, but with a bare corridor for each of their walls.

    There "turn" and "walk on" no longer say which way or how far.
    """
    graph = _known_graph(route_map, in_sight(route_map, start) | in_sight(route_map, end))
    for place in dict.fromkeys([start, end]):
        x, y = (graph.nodes[place][axis] for axis in COORDINATES)
        for heading, (east, south) in _OFFSETS.items():
            if not route_map.ahead[Pose(place, heading)]:
                bare = {f"{place}\0{heading}\0{n}": n for n in range(1, _BREACH + 1)}
                graph.add_nodes_from((name, {"x": x + n * east, "y": y + n * south}) for name, n in bare.items())
                nx.add_path(graph, [place, *bare])
    return RouteMap(graph)


def _known_graph(route_map: RouteMap, seen: frozenset[str]) -> nx.Graph[str]:
    """The places seen and their edges. Of a place round a corner only its direction is known."""
    whole = route_map.graph
    known: nx.Graph[str] = whole.__class__()
    known.add_nodes_from((place, whole.nodes[place]) for place in sorted(seen))
    known.add_edges_from(whole.edges(sorted(seen), data=True))
    for place in known if route_map.oriented else ():
        known.nodes[place].update({axis: whole.nodes[place][axis] for axis in COORDINATES})
    return known
