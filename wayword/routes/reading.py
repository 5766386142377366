"""A follower as a reader inside `wayword.plan`: its route becomes a goal for the planner."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wayword.grammar.generate.from_trees import listing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import MAX_DEPTH, Always, Atom, Formula, Until, all_of, comparisons, conjuncts
from wayword.readers import Proposal
from wayword.routes.following import PLAUSIBLE, chances_of_ends, unknown_words
from wayword.routes.maps.house_map import Obeying, house_map, robot_room
from wayword.routes.model_fitting import load_follower
from wayword.routes.models.follower import Follower
from wayword.routes.pairs import checked_path
from wayword.routes.route_words import LONGEST_TEXT, split, words_of
from wayword.worlds.house.model import House
from wayword.worlds.world import World

COMPASS = {0: "north", 90: "east", 180: "south", 270: "west"}
LONGEST_ROUTE = MAX_DEPTH // 2 - 10  # rooms; each nests the goal two deeper


@dataclass(frozen=True)
class RouteReader:
    """`heading` is the way that the robot faces at first, which a world does not say."""

    follower: Follower
    heading: int = 0

    def propose(self, text: str, world: World, limits: Formula, deadline: Deadline) -> Proposal:
        if not isinstance(world, House):
            raise InputError("a route follower reads directions in a house, and a PDDL world has no rooms and passages")
        route_map, follower = house_map(world), self.follower
        start = checked_path([robot_room(world)], self.heading, None, route_map).start
        if len(text) > LONGEST_TEXT:
            raise NotUnderstood(f"The follower reads at most {LONGEST_TEXT:,} characters.")
        words = [word for word in words_of(text) if word != ","]
        if not words:
            raise NotUnderstood("There are no words to follow.")
        if unknown := unknown_words(words, follower, route_map):
            raise NotUnderstood(f"The follower never learned {listing([f'{word!r}' for word in unknown[:5]])}.")
        sentences = split(text)
        described = follower.routes(sentences, route_map, start, None, deadline)
        end, chance = next(iter(chances_of_ends(described).items()))
        # Limits may change the way but never the end. With no way left, the planner names the cause.
        guard = Obeying(all_of(part for part in conjuncts(limits) if not comparisons(part)), world)
        allowed = follower.routes(sentences, route_map, start, guard, deadline)
        path = next(one.item.path for one in (*allowed, *described) if one.item.path.end.place == end)
        if len(path.places) > LONGEST_ROUTE:
            raise NotUnderstood(f"That route has {len(path.places)} rooms; `plan` takes up to {LONGEST_ROUTE}.")
        fits = math.exp(follower.listener.takes(sentences, route_map, replace(path, end_heading=None))) >= PLAUSIBLE
        doubts: tuple[str, ...] = () if fits else ("The words may describe another way there.",)
        doubts += ("I found no move in those words.",) * (len(path.places) == 1)
        facing = f" I take it that I face {COMPASS[self.heading]} at first." * route_map.oriented
        return Proposal(along(path.places), _said(path.places, world) + facing, chance, doubts)


def load_reader(path: str | os.PathLike[str]) -> RouteReader:
    return RouteReader(load_follower(path))


def along(rooms: Sequence[str]) -> Formula:
    """The robot is in these rooms one after another, and in no other."""
    stays = [Atom("robot_in", (room,)) for room in rooms]
    goal: Formula = Always(stays[-1])
    for here, there in reversed([*pairwise(stays)]):
        goal = Until(here, all_of([there, goal]))
    return goal


def _said(rooms: Sequence[str], house: House) -> str:
    *passed, last = map(Namer(Scene(house)).short, rooms)
    if not passed:
        return f"Stay in {last}."
    return f"Go through {listing(passed[1:])} to {last}." if passed[1:] else f"Go straight to {last}."
