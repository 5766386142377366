"""Following directions under hard constraints, and giving them."""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.grounding.pragmatics import Scored
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Formula, all_of
from wayword.planner.replay import replay
from wayword.planning import DEFAULT_TIMEOUT, understand
from wayword.routes.followed import Followed, legs_of
from wayword.routes.maps.grounds import Ground, map_of
from wayword.routes.maps.house_map import Obeying, bare_house, moved_to, robot_room, walk
from wayword.routes.maps.route_map import Pose, RouteMap
from wayword.routes.maps.sights import Sights, value_of
from wayword.routes.models.follower import Follower
from wayword.routes.models.route_search import Route
from wayword.routes.models.telling import Teller
from wayword.routes.pairs import checked_path
from wayword.routes.route_words import Text, checked_length, split, words_of, written
from wayword.worlds.house.model import House
from wayword.worlds.pddl.goal import checked_goal, read_goal

SURE = 0.7  # below this chance of the likeliest end, ask
PLAUSIBLE = 0.05  # an end with less chance than this is not one that the words describe


def follow(
    text: str,
    world: Ground,
    follower: Follower,
    *,
    start: Hashable | None = None,
    heading: int = 0,
    constraint: str | None = None,
    goal: str | Formula | None = None,
    answer: Hashable | None = None,
    guess: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Followed:
    """The route that the text describes, from `start` (in a world, by default where the robot is).

    It keeps the world's standing rules, `constraint` (English) and `goal` (a logical form).
    `answer` names the end that was meant, after a question. `guess` asks nothing, and reads past unknown words.
    """
    started, deadline, route_map = time.perf_counter(), Deadline(timeout), map_of(world)
    if start is None and not isinstance(world, House):
        raise InputError("a graph has no robot: say where the route begins with `start`")
    house = world if isinstance(world, House) else bare_house(route_map)
    pose = checked_path([robot_room(house) if start is None else start], heading, None, route_map).start
    house = house if pose.place == robot_room(house) else moved_to(house, pose.place)
    sentences, words = split(checked_length(text)), [word for word in words_of(text) if word != ","]
    unknown = unknown_words(words, follower, route_map)
    try:
        task = _Task(sentences, route_map, pose, house, _demands(house, constraint, goal))
        if set(words) <= set(unknown) or (unknown and not guess):  # the unknown word may be "not"
            cause = f"The follower never learned {_listed(unknown)}." if words else "There are no words to follow."
            followed = Followed("not_understood", cause)
        else:
            followed = task.settle(follower, None if answer is None else route_map.place_of(answer), guess, deadline)
    except OutOfTime:
        followed = Followed("timeout", f"No route was found within {timeout:g} s.")
    if unknown and followed.status != "not_understood":
        followed = replace(followed, message=f"{followed.message} The follower never learned {_listed(unknown)}.")
    after = followed.world if isinstance(world, House) else None
    nodes = {place: node for node, place in route_map.names.items()}
    followed = replace(followed, nodes=tuple(nodes.get(place, place) for place in followed.places))
    return replace(followed, world=after, unknown_words=unknown, seconds=time.perf_counter() - started)


def directions(path: Sequence[Hashable], world: Ground, follower: Follower, *, heading: int = 0) -> str:
    """Directions along the places of `path`, its start first, in the manner of the follower's training texts.

    It warns if its texts taught it no sure way to tell some part.
    """
    route_map = map_of(world)
    told = Teller(follower, route_map).tell(checked_path(path, heading, None, route_map))
    if told.unsure:
        warnings.warn(f'these words may not be followed as they are meant: "{written(told.unsure)}"', stacklevel=2)
    return written(told.text)


@dataclass(frozen=True)
class _Task:
    text: Text
    map: RouteMap
    start: Pose
    house: House
    demands: Formula

    def settle(self, follower: Follower, answer: str | None, guess: bool, deadline: Deadline) -> Followed:
        """Constraints may change the way taken, or decide between likely ends. They never invent an end."""
        described = chances_of_ends(follower.routes(self.text, self.map, self.start, None, deadline))
        routes = follower.routes(self.text, self.map, self.start, Obeying(self.demands, self.house), deadline)
        ends = {end: chance for end, chance in chances_of_ends(routes).items() if described.get(end, 0) >= PLAUSIBLE}
        if not ends:
            cause = "the constraints, the standing rules and the locked doors leave no way there that fits the words"
            return Followed("impossible", f"The directions lead to {next(iter(described))}, but {cause}.", described)
        if answer is not None and answer not in ends:
            raise InputError(f"the answer {answer!r} is not one of the options: {_listed(ends)}")
        end = answer or next(iter(ends))
        if ends[end] < SURE and not (guess or answer):
            return Followed("question", "Where should the route end?", ends)
        route = next(one.item for one in routes if one.item.path.end.place == end)
        solved = replay(walk(self.house, route.path.places), self.demands, self.house, deadline)
        heading = route.path.end_heading if self.map.oriented else None
        message = f"Ends at {end} ({ends[end]:.0%})."
        return Followed(
            "plan", message, ends, route.path.places, heading, (*legs_of(route),), solved.steps, solved.world
        )


def _demands(house: House, constraint: str | None, goal: str | Formula | None) -> Formula:
    stated = read_goal(goal, house) if isinstance(goal, str) else checked_goal(goal or TRUE, house)
    return all_of(
        [stated, TRUE if constraint is None else understand(constraint, house), *standing_rules(house).values()]
    )


def chances_of_ends(routes: Iterable[Scored[Route]]) -> dict[str, float]:
    chances: dict[str, float] = {}
    for route in routes:
        place = route.item.path.end.place
        chances[place] = chances.get(place, 0) + math.exp(route.score)
    return dict(sorted(chances.items(), key=lambda entry: -entry[1]))


def unknown_words(words: Iterable[str], follower: Follower, route_map: RouteMap) -> tuple[str, ...]:
    known = {*follower.words, *(word for mark in Sights.of(route_map).marks for word in words_of(value_of(mark)))}
    return tuple(word for word in dict.fromkeys(words) if word not in known)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))
