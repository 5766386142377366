"""The follower: several sets of potentials and a speaker, as base and pragmatic listener and speaker."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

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
SENTENCES_TRIED = 16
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

    @torch.no_grad()
    def takes(self, text: Text, route_map: RouteMap, path: Path) -> float:
        """The log-probability that the text leads through just these places."""
        along = unroll(route_map, path.start, Along(replace(path, end_heading=None)))
        scores = torch.cat([member([text], route_map) for member in self.members], 1)
        everywhere = totals(scores, [free_lattice(route_map)])[:, route_map.number[path.start]]
        return float((totals(scores, [along])[:, 0] - everywhere).logsumexp(0)) - math.log(len(self.members))

    def follows(self, sentences: Sequence[Sentence], route_map: RouteMap, path: Path) -> list[float]:
        """For each sentence, the log-probability that it leads from the path's start to its end."""
        lattice = free_lattice(route_map)
        arrival = replace(lattice, final=np.array([path.ends_at(pose) for pose in route_map.poses]))
        with torch.no_grad():
            scores = torch.cat([member([(one,) for one in sentences], route_map) for member in self.members], 1)
            chances = (totals(scores, [arrival]) - totals(scores, [lattice]))[:, route_map.number[path.start]]
            return (chances.view(len(self.members), -1).logsumexp(0) - math.log(len(self.members))).tolist()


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
    """Each weight is the other side's share when listening or speaking; at 0 the base side decides alone."""

    words: Sequence[str]
    marks: Sequence[str]
    listener: Listener
    speaker: Speaker
    listening_weight: float = 0.0
    speaking_weight: float = 0.0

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

    def sentence_for(self, route_map: RouteMap, path: Path, *, opening: bool) -> Sentence:
        """Of the speaker's sentences, the one that the listener best follows."""
        proposals = self.speaker.propose(route_map, path, opening=opening, count=SENTENCES_TRIED)

        def followed(meant: Path, sentences: Sequence[Sentence]) -> list[float]:
            return self.listener.follows(sentences, route_map, meant)

        return rescore(path, proposals, followed, weight=self.speaking_weight)[0].item

    def directions(self, route_map: RouteMap, path: Path) -> Text:
        """A turn is told with the run after it, if the speaker is surer of that sentence than of the turn alone."""
        stretches, told = list(route_map.stretches_along(path)), list[Sentence]()
        while stretches:
            part = Path.of(stretches[:1])
            if len(part.places) == 1 and len(stretches) > 1:
                part = max(part, Path.of(stretches[:2]), key=partial(self._ease, route_map, opening=not told))
            del stretches[: len(list(route_map.stretches_along(part)))]
            told.append(self.sentence_for(route_map, part, opening=not told))
        return tuple(told) or (self.sentence_for(route_map, path, opening=True),)

    def _ease(self, route_map: RouteMap, path: Path, *, opening: bool) -> float:
        """The log-probability that the speaker says its likeliest sentence, and that the listener then follows it."""
        best = self.speaker.propose(route_map, path, opening=opening, count=2)[0]
        return best.score + self.listener.follows([best.item], route_map, path)[0]


def sentence_parts(route_map: RouteMap, path: Path) -> list[Path]:
    """Each turn and each straight run."""
    return [Path.of([stretch]) for stretch in route_map.stretches_along(path)] or [path]
