"""Under, left of, between and leftmost, from stacks and positions. Left is smaller x, and behind is larger y."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import combinations, pairwise

from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.degrees import is_rank
from wayword.grounding.reference.relations import Pairs
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Step
from wayword.logic.instructions import Property
from wayword.planner.analysis.places import Locator
from wayword.worlds.lexicon.vocabulary import Lexicon

Point = tuple[float, float]
BY_DISTANCE = ("nearest to", "farthest from")
BETWEEN = "between"
_DIRECTIONS = {"left of": (0, -1), "right of": (0, 1), "behind": (1, 1), "in front of": (1, -1)}  # an axis and a sign
_STACKED = {"under": ("under", "below", "beneath"), "above": ("above", "over")}  # as attributes may state it
_CLOSE = 1.0  # metres, within which one thing is next to another
# The ends of a row or a stack, each with the words that a world may state it in.
_ENDS = {
    "left": ("left", "leftmost"),
    "right": ("right", "rightmost"),
    "front": ("front", "frontmost"),
    "back": ("back", "rear", "rearmost"),
    "top": ("top", "topmost", "upper", "uppermost", "higher", "highest"),
    "bottom": ("bottom", "bottommost", "lower", "lowest"),
    "middle": ("middle", "centre", "center", "central"),
}
_END_OF = {word: end for end, words in _ENDS.items() for word in words}
_TOWARDS = {"left": "left of", "right": "right of", "back": "behind", "front": "in front of"}


def is_spatial(each: Property, lexicon: Lexicon) -> bool:
    """A lexicon's own sense of such a word comes first, except for those that the house's words only begin to cover."""
    if not lexicon.profile.has_rooms or each.scale:
        return False
    if each.target is None:
        return each.word in _END_OF and not lexicon.entries.adjectives.of(each.word) and not is_rank(each, lexicon)
    if each.word in (BETWEEN, *BY_DISTANCE):
        return True
    return (each.word in _DIRECTIONS or each.word in _STACKED) and not lexicon.is_relation(each.word)


class Space:
    def __init__(self, scene: Scene, deadline: Deadline) -> None:
        self._scene, self._world, self._deadline = scene, scene.world, deadline

    def position(self, name: str) -> Point | None:
        """Its own while it is where the file puts it, and else that of what it is on."""
        world = self._world
        for each in name, *(holder for holder in world.holders(name) if world.objects[holder] != "room"):
            if pose := world.pose(Step("go", (each,))):
                return pose["x"], pose["y"]
        return None

    def pairs(self, each: Property, among: Collection[str], targets: Collection[str]) -> Pairs:
        if each.inverse:
            return [(b, a) for a, b in self.pairs(Property(each.word), targets, among)]
        find = self._stacked if each.word in _STACKED else self._beside
        return [(name, to) for to in self._deadline.watching(targets) for name in find(each.word, among, to)]

    def _stacked(self, word: str, among: Collection[str], target: str) -> list[str]:
        world, floors = self._world, self._scene.lexicon.things.storeys.of_room
        if isinstance(own := floors.get(target), int):
            wanted = own + (1 if word == "above" else -1)
            return [room for room, floor in floors.items() if floor == wanted and room in among]
        stated = [fact[1] for key in _STACKED[word] for fact in self._scene.matching(key, 1, target)]
        if word == "under":
            return [name for name in [*self.supports(target), *stated] if name in among]
        over = (fact[1] for fact in world.facts.matching(world.profile.inside, 1, target))
        return [name for name in [*(n for n in over if target in self.supports(n)), *stated] if name in among]

    def supports(self, name: str) -> list[str]:
        """All that it rests on, nearest first."""
        chain = [name, *self._world.holders(name)]
        return [outer for inner, outer in pairwise(chain) if self._world.preposition(inner, outer) == "on"]

    def _beside(self, word: str, among: Collection[str], target: str) -> list[str]:
        axis, sign = _DIRECTIONS[word]
        origin, around = self.position(target), self._around(target, among)
        if origin is None or not around:
            raise Unmatched(f"I do not know the positions that would tell what is {word} {target}.", certain=False)
        return [name for name, point in around.items() if sign * (point[axis] - origin[axis]) > 0]

    def _around(self, target: str, among: Collection[str]) -> dict[str, Point]:
        """The positions of the things in the target's room, or of the rooms on its floor."""
        scene, world, floors = self._scene, self._world, self._scene.lexicon.things.storeys.of_room
        if world.objects.get(target) == "room":
            near = [name for name in among if world.objects[name] == "room" and floors.get(name) == floors.get(target)]
        else:
            apart = {*world.holders(target), *(fact[1] for fact in scene.matching(world.profile.inside, 1, target))}
            near = [name for name in scene.within(scene.rooms_of(target), among) if name not in apart]
        return {name: point for name in near if name != target and (point := self.position(name))}

    def next_to(self, among: Collection[str], targets: Collection[str]) -> Pairs:
        """By positions, for a world that does not state it."""
        origins = ((target, self.position(target)) for target in self._deadline.watching(targets))
        return [
            (name, target)
            for target, origin in origins
            if origin
            for name, point in self._around(target, among).items()
            if math.dist(point, origin) <= _CLOSE
        ]

    def between(self, among: Collection[str], sides: Sequence[Collection[str]]) -> list[str]:
        """Each side is all that one of the two landmarks may be. With one side, both are of it."""
        ends = combinations(sides[0], 2) if len(sides) == 1 else ((a, b) for a in sides[0] for b in sides[1] if a != b)
        found = {name: None for a, b in self._deadline.watching(ends) for name in self._between(among, a, b)}
        if not found and not any(self.position(name) or name in self._scene.members("room") for name in sides[0]):
            raise Unmatched("I do not know the positions that would tell what is between them.", certain=False)
        return list(found)

    def _between(self, among: Collection[str], first: str, second: str) -> list[str]:
        def linked(name: str) -> set[str]:
            relations = ("door_of", "passage", self._world.profile.next_to)
            return {fact[1] for each in relations for fact in self._scene.matching(each, 1, name) if fact[1] in among}

        for upper, lower in (first, second), (second, first):
            if lower in (stack := self.supports(upper)):
                return [name for name in stack[: stack.index(lower)] if name in among]
        start, end, joined = self.position(first), self.position(second), linked(first) & linked(second)
        if joined or start is None or end is None or start == end:
            return sorted(joined)
        # Within the circle that has the two at its ends, they are seen in opposite directions.
        centre = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        around = self._around(first, among)
        inside = (name for name, point in around.items() if math.dist(point, centre) < math.dist(start, end) / 2 - 1e-9)
        return [name for name in inside if name != second]

    def by_distance(self, word: str, among: Collection[str], targets: Collection[str], count: int) -> list[str]:
        """The nearest or farthest. It is refused where neither rooms nor positions tell which that is."""
        if any(target in among for target in targets):
            among = {name: None for name in among if name not in targets}
        if len(among) <= count:
            return list(among)
        origins = dict.fromkeys(room for target in targets for room in self._scene.rooms_of(target))
        sign = 1 if word == "nearest to" else -1
        costs: dict[str, float] = {}
        for reached in Locator(self._world, self._deadline).spread(origins):
            if sign > 0 and len(costs) >= count and reached.cost > max(costs.values()):
                break
            for name in self._scene.within([reached.place], among):
                costs.setdefault(name, sign * reached.cost)
        tied = _least(costs, count)
        points = [point for target in targets if (point := self.position(target))]
        own = {name: self.position(name) for name in tied}
        if len(tied) > count and points and all(own.values()):
            return _least({n: sign * min(math.dist(p, q) for q in points) for n, p in own.items() if p}, count)
        if len(tied) > count and sign > 0:
            return _least({name: -max(self._closeness(name, target) for target in targets) for name in tied}, count)
        return tied

    def _closeness(self, name: str, target: str) -> int:
        """2 for what touches it, 1 for what is on the same piece of furniture, and else 0."""
        world = self._world
        if (world.profile.next_to, name, target) in world.facts or target in world.holders(name):
            return 2
        return int(not set(world.holders(name)[:-1]).isdisjoint(world.holders(target)))

    def at_end(self, word: str, among: Collection[str], count: int) -> list[str]:
        """ "the left one", "the top folder". What the world states of them comes before their positions."""
        end, things = _END_OF[word], self._scene.lexicon.things
        for each in word, *_ENDS[end]:
            if stated := [name for name in things.with_quality(each) if name in among]:
                return stated
        if any(name in among for each in _END_OF for name in things.with_quality(each)):
            return []
        if len(among) == 1 and word.endswith("most"):
            return list(among)
        scores = self._heights(among, end) or self._along_row(among, end)
        if not scores:
            raise Unmatched(f'I do not know the positions that would tell which is the "{word}" one.', certain=False)
        return _least(scores, count)

    def _heights(self, among: Collection[str], end: str) -> dict[str, float]:
        if end in _TOWARDS:
            return {}
        under = {name: [each for each in self.supports(name) if each in among] for name in among}
        stacked = {name for name, supports in under.items() if supports}.union(*under.values())
        heights = {name: float(len(under[name])) for name in among if name in stacked}
        return _from_middle(heights) if end == "middle" else {n: -h if end == "top" else h for n, h in heights.items()}

    def _along_row(self, among: Collection[str], end: str) -> dict[str, float]:
        points = {name: point for name in self._deadline.watching(among) if (point := self.position(name))}
        if len(set(points.values())) < 2 or end in ("top", "bottom"):
            return {}
        if end == "middle":
            spreads = [max(axis) - min(axis) for axis in zip(*points.values(), strict=True)]
            return _from_middle({name: point[spreads.index(max(spreads))] for name, point in points.items()})
        axis, sign = _DIRECTIONS[_TOWARDS[end]]
        return {name: -sign * point[axis] for name, point in points.items()}


def _from_middle(places: dict[str, float]) -> dict[str, float]:
    row = sorted(places, key=places.__getitem__)
    return {name: abs(index - (len(row) - 1) / 2) for index, name in enumerate(row)} if len(row) > 2 else {}


def _least(scores: dict[str, float], count: int) -> list[str]:
    limit = sorted(scores.values())[min(count, len(scores)) - 1] if scores else 0
    return [name for name, score in scores.items() if score <= limit]
