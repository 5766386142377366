"""Following without the map: plan on what has been seen, take one step for good, and look again."""

from __future__ import annotations

from functools import lru_cache

import networkx as nx

from wayword.routes.maps.route_map import COORDINATES, Path, Pose, RouteMap
from wayword.routes.models.follower import Follower
from wayword.routes.models.route_lattice import Along
from wayword.routes.route_words import Sentence


def follow_by_sight(follower: Follower, sentence: Sentence, route_map: RouteMap, start: Pose) -> Path:
    """The path walked by a follower that sees only along straight lines, and the mouths of the side ways on them."""
    walked, seen = [start.place], _in_sight(route_map, start.place)
    while True:
        so_far = Along(Path(tuple(walked)), then_free=True) if len(walked) > 1 else None
        plan = follower.routes((sentence,), _known_map(route_map, seen), start, so_far)[0].item.path
        for place in plan.places[len(walked) :]:
            walked.append(place)
            if news := _in_sight(route_map, place) - seen:
                seen |= news
                break
        else:
            return plan


def _in_sight(route_map: RouteMap, place: str) -> frozenset[str]:
    lines = (run[-1] for heading in route_map.headings for run in route_map.runs[Pose(place, heading)])
    return frozenset([place, *(lines if route_map.oriented else route_map.graph[place])])


@lru_cache(maxsize=512)
def _known_map(route_map: RouteMap, seen: frozenset[str]) -> RouteMap:
    """The places seen and their edges. Of a place round a corner only its direction is known."""
    whole = route_map.graph
    known: nx.Graph[str] = whole.__class__()
    known.add_nodes_from((place, whole.nodes[place]) for place in sorted(seen))
    known.add_edges_from(whole.edges(sorted(seen), data=True))
    for place in known if route_map.oriented else ():
        known.nodes[place].update({axis: whole.nodes[place][axis] for axis in COORDINATES})
    return RouteMap(known)
