"""Following without the map: plan on what has been seen, take one step for good, and look again."""

from __future__ import annotations

from wayword.routes.maps.local_maps import in_sight, known_map
from wayword.routes.maps.route_map import Path, Pose, RouteMap
from wayword.routes.models.follower import Follower
from wayword.routes.models.route_lattice import Along
from wayword.routes.route_words import Sentence


def follow_by_sight(follower: Follower, sentence: Sentence, route_map: RouteMap, start: Pose) -> Path:
    """The path walked by a follower that sees only along straight lines, and the mouths of the side ways on them."""
    walked, seen = [start.place], in_sight(route_map, start.place)
    while True:
        so_far = Along(Path(tuple(walked)), then_free=True) if len(walked) > 1 else None
        plan = follower.routes((sentence,), known_map(route_map, seen), start, so_far)[0].item.path
        for place in plan.places[len(walked) :]:
            walked.append(place)
            if news := in_sight(route_map, place) - seen:
                seen |= news
                break
        else:
            return plan
