"""Giving directions that someone else can follow.

The sentence that a listener follows best is often one that only it can follow. So the listener has a veto and no vote:
of the whole sentences that it is sure of, even with no walls to steer it, the speaker says its own likeliest.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import networkx as nx
import numpy as np
import torch

from wayword.routes.maps.local_maps import open_ground
from wayword.routes.maps.route_map import LONGEST_RUN, Path, Pose, RouteMap
from wayword.routes.models.follower import Follower
from wayword.routes.route_words import FURTHER, OPENING, Sentence, Text

SENTENCES_TRIED = 8
SURE = math.log(0.8)  # of each of the listener's members
PLAIN = (0.6, 0.95)  # the chances in open ground at which a sentence leans wholly on the walls, and not at all
# What a way of cutting a route into sentences costs, in sentences.
JOINING, LEANING_ON_WALLS, BETTER_FOR_ANOTHER, DOUBT = 3.5, 4.0, 4.0, 8.0
USUAL, RARITY = math.log(0.25), 1.0  # for each nat by which the speaker finds a sentence less likely than is usual


@dataclass(frozen=True, slots=True)
class Told:
    text: Text
    unsure: Text  # those of its sentences that the listener may not follow


@dataclass(frozen=True, slots=True)
class _Said:
    sentence: Sentence
    cost: float
    is_sure: bool


class Teller:
    """It remembers what it has worked out for each part of a route."""

    def __init__(self, follower: Follower, route_map: RouteMap) -> None:
        self._follower, self._map = follower, route_map
        self._best, self._open_ground = cache(self._best_sentence), cache(open_ground)

    def tell(self, path: Path, *, opening: bool = True) -> Told:
        """A sentence for each turn and each run. Where there is no good one, it joins two or divides one."""
        cuts = _cuts(self._map, path)
        while True:  # parts are tried only once they are on the cheapest way, as trying is slow
            way = [cuts.edges[edge] for edge in pairwise(nx.shortest_path(cuts, 0, len(cuts) - 1, weight="cost"))]
            if all("said" in part for part in way):
                break
            for part in way:
                if "said" not in part:
                    part["said"] = self._best(part["path"])
                    part["cost"] += part["said"].cost
        first, *rest = (part["said"].sentence for part in way)
        unsure = tuple(part["said"].sentence for part in way if not part["said"].is_sure)
        return Told(((OPENING if opening else FURTHER, *first[1:]), *rest), unsure)

    def _best_sentence(self, part: Path) -> _Said:
        """In open ground the speaker spells out what the walls would let it leave unsaid."""
        if not self._map.oriented:
            return self._best_on(self._map, self._map, part)
        ground = self._open_ground(self._map, part.places[0], part.places[-1])
        plain = self._best_on(ground, ground, part)
        if plain.cost < LEANING_ON_WALLS:
            return plain
        return min(plain, self._best_on(self._map, ground, part), key=lambda said: said.cost)

    def _best_on(self, seen: RouteMap, ground: RouteMap, part: Path) -> _Said:
        """Even a first sentence is chosen as a later one, since people open with words that leave a turn unsaid."""
        proposals = self._follower.speaker.propose(seen, part, opening=False, count=SENTENCES_TRIED)
        sentences, follows = [one.item for one in proposals], self._follower.listener.follows
        here, unaided = follows(sentences, self._map, part), follows(sentences, ground, part)
        options = []
        for proposal, chance, chance_unaided in zip(proposals, here, unaided, strict=True):
            cost = RARITY * max(0.0, USUAL - proposal.score)
            if chance < SURE:
                cost += DOUBT * (1 - chance)
            else:
                cost += LEANING_ON_WALLS * float(np.interp(math.exp(chance_unaided), PLAIN, (1, 0)))
                cost += BETTER_FOR_ANOTHER * (self._best_elsewhere(proposal.item, seen, part) > proposal.score)
            options.append(_Said(proposal.item, cost, chance >= SURE))
        return min(options, key=lambda said: said.cost)

    @torch.no_grad()
    def _best_elsewhere(self, sentence: Sentence, seen: RouteMap, part: Path) -> float:
        """The speaker's greatest log-probability of the sentence for a slightly different move."""
        rivals = _rivals(seen, part)
        return float(self._follower.speaker([sentence] * len(rivals), seen, rivals).max()) if rivals else -math.inf


def _rivals(route_map: RouteMap, part: Path) -> list[Path]:
    """The part cut short, without its first turn, or with another last one."""
    places, heading = part.places, part.start_heading
    rivals = [Path(places[:count], heading) for count in range(2, len(places))]
    rivals += [Path(places, heading, end) for end in route_map.headings if end != part.end_heading]
    if len(places) > 1 and (facing := route_map.bearing(*places[:2])) != heading:
        rivals.append(Path(places, facing, part.end_heading))
    return rivals


def _cuts(route_map: RouteMap, path: Path) -> nx.DiGraph[int]:
    """A node for the start and for each step and quarter turn, and an edge for each part that a sentence may tell."""
    poses, stretch_of = [path.start], [-1]
    for number, stretch in enumerate(route_map.stretches_along(path)):
        halfway = [route_map.turned(stretch.source, 90)] * (stretch.turn == 180)
        reached = [Pose(place, stretch.target.heading) for place in stretch.places] or [*halfway, stretch.target]
        poses += reached
        stretch_of += [number] * len(reached)
    if len(poses) == 1:  # staying is told too
        poses, stretch_of = poses * 2, [-1, 0]
    cuts: nx.DiGraph[int] = nx.DiGraph()
    for first in range(len(poses)):
        for last in range(first + 1, min(first + LONGEST_RUN + 1, len(poses))):
            if (joined := stretch_of[last] - stretch_of[first + 1]) <= 1:
                steps = [there.place for here, there in pairwise(poses[first : last + 1]) if here.place != there.place]
                part = Path((poses[first].place, *steps), poses[first].heading, poses[last].heading)
                cuts.add_edge(first, last, path=part, cost=1 + JOINING * joined)
    return cuts
