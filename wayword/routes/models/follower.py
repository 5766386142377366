"""The follower: several sets of potentials that listen, and a speaker that rescores what they hear."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from wayword.grounding.pragmatics import Scored, rescore
from wayword.logic.deadline import Deadline
from wayword.planner.search.astar import cheapest
from wayword.routes.maps.route_map import Path, Pose, RouteMap
from wayword.routes.models.potentials import Potentials, totals
from wayword.routes.models.route_lattice import Along, Guard, free_lattice, unroll
from wayword.routes.models.route_search import Route, RouteSpace, Scores, end_chances
from wayword.routes.models.route_speaker import Speaker
from wayword.routes.route_words import Sentence, Text

MOST_ROUTES, FAINTEST = 5, 1e-3  # the routes proposed, and the least chance of one against the best
DISTRUST = 0.5


@dataclass(frozen=True)
class Listener:
    """Sets of potentials, trained from different starts, whose beliefs are averaged."""

    members: Sequence[Potentials]

    def routes(
        self,
        text: Text,
        route_map: RouteMap,
        start: Pose,
        guard: Guard[Any] | None = None,
        deadline: Deadline | None = None,
    ) -> list[Scored[Route]]:
        """The best route to each of the likeliest ends that the guard allows, with that end's log-probability."""
        deadline = deadline or Deadline()
        lattice = unroll(route_map, start, guard, deadline) if guard else free_lattice(route_map)
        first = 0 if guard else route_map.number[start]
        scores = [_paragraph_scores(member, text, route_map)[:, lattice.stretches] for member in self.members]
        beliefs = np.array([np.bincount(lattice.poses, end_chances(lattice, arcs, first)) for arcs in scores])
        chances, found = beliefs.mean(axis=0), []
        for end in np.argsort(-chances, kind="stable")[:MOST_ROUTES]:
            if chances[end] > FAINTEST * chances.max():
                surest = scores[beliefs[:, end].argmax()]
                way = cheapest(RouteSpace(lattice, surest, first, lattice.final & (lattice.poses == end)), deadline)
                assert way is not None, "an end with a chance can be reached"
                route = Route(text, tuple(route_map.stretches[number] for number in way.labels()))
                found.append(Scored(route, math.log(chances[end])))
        return found

    def takes(self, text: Text, route_map: RouteMap, path: Path) -> float:
        """The log-probability that the text leads along just this path."""
        return float(self._opinions([text], route_map, path).logsumexp(0)) - math.log(len(self.members))

    def follows(self, sentences: Sequence[Sentence], route_map: RouteMap, path: Path) -> list[float]:
        """The same for each sentence, by the member that doubts it most."""
        return self._opinions([(one,) for one in sentences], route_map, path).amin(0).tolist()

    @torch.no_grad()
    def _opinions(self, texts: Sequence[Text], route_map: RouteMap, path: Path) -> Tensor:
        """By (member, text)."""
        scores = torch.cat([member(texts, route_map) for member in self.members], 1)
        along = totals(scores, [unroll(route_map, path.start, Along(path))])[:, 0]
        anywhere = totals(scores, [free_lattice(route_map)])[:, route_map.number[path.start]]
        return (along - anywhere).view(len(self.members), -1)


@torch.no_grad()
def _paragraph_scores(member: Potentials, text: Text, route_map: RouteMap) -> Scores:
    """By (word, stretch). How well a sentence fits where it starts is evidence on those before it, but only in part."""
    scores = member([(sentence,) for sentence in text], route_map).double()
    if len(text) > 1:
        fit = totals(scores, [free_lattice(route_map)])
        scores[0] -= DISTRUST * fit[:, [route_map.number[stretch.source] for stretch in route_map.stretches]]
    return torch.cat([scores[: len(sentence), number] for number, sentence in enumerate(text)]).numpy()


@dataclass(frozen=True)
class Follower:
    """`listening_weight` is the speaker's share in listening; at 0 the listener decides alone."""

    words: Sequence[str]
    marks: Sequence[str]
    listener: Listener
    speaker: Speaker
    listening_weight: float = 0.0

    @property
    def networks(self) -> nn.Module:
        return nn.ModuleDict({"potentials": nn.ModuleList(self.listener.members), "speaker": self.speaker})

    def routes(
        self,
        text: Text,
        route_map: RouteMap,
        start: Pose,
        guard: Guard[Any] | None = None,
        deadline: Deadline | None = None,
    ) -> list[Scored[Route]]:
        """The listener's routes, ranked also by how likely a speaker was to describe each with this text."""
        proposals = self.listener.routes(text, route_map, start, guard, deadline)
        weight = self.listening_weight if len(proposals) > 1 else 0.0
        return rescore(route_map, proposals, self.explains, weight=weight)

    @torch.no_grad()
    def explains(self, route_map: RouteMap, routes: Sequence[Route]) -> list[float]:
        """The speaker's log-probability of the text, said of each of its routes."""
        sentences = [sentence for route in routes for sentence in route.text]
        paths = [path for route in routes for path in route.sentence_paths()]
        chances: list[float] = self.speaker(sentences, route_map, paths).view(len(routes), -1).sum(1).tolist()
        return chances
