"""Any PDDL world as a scene. What holds what, and which objects are places, is read off the facts' shapes alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from wayword.logic.formulas import Fact
from wayword.pictures.scenes import Change, Link, Look, Moment, Scene
from wayword.worlds.world import World


def pddl_scene(world: World, steps: Iterable[Change]) -> Scene:
    changes = list(steps)
    shape = _Shape(world, changes)
    holders = [{name: shape.holder(world, name) for name in shape.objects}]
    worlds = [world]
    for change in changes:
        worlds.append(now := worlds[-1].updated(change.facts))
        touched = (name for fact in change.facts for name in fact[1:] if name in shape.objects)
        holders.append({name: shape.holder(now, name) for name in touched})
    held = {name for moment in holders for name, holder in moment.items() if holder is not None}
    holding = {holder for moment in holders for holder in moment.values()}
    joined = {end for link in shape.links for end in link.ends}
    bases = shape.bases(name for name in shape.objects if name not in held and (name in holding or name in joined))
    places = {name: None for name in shape.objects if name not in held and shape.kinds[name] in bases}
    rest = "elsewhere" if places else world.domain.name or "objects"
    while rest in world.objects:
        rest += "'"
    moments: list[Moment] = []
    holder_of: dict[str, str | None] = {}
    for now, moved, change in zip(worlds, holders, [Change("", (), {}), *changes], strict=True):
        place = came_from = moments[-1].place if moments else None
        robot = next((name for name in (*change.args, *moved) if name in shape.robots), None)
        if robot and moments:
            came_from = _outermost(robot, holder_of)
        holder_of |= moved
        place = _outermost(robot, holder_of) if robot else shape.marked_place(now, places) or place
        looks = {
            name: Look(holder or rest, shape.states(now, name), shape.mark(name))
            for name, holder in moved.items()
            if name not in places
        }
        moments.append(Moment(looks, place, change.caption, change.args, came_from))
    is_rest_used = any(look.holder == rest for moment in moments for look in moment.changes.values())
    links = [link for link in shape.links if all(end in places for end in link.ends)]
    return Scene([*places, *[rest] * (is_rest_used or not places)], links, moments, place_noun="places")


class _Shape:
    def __init__(self, world: World, changes: Sequence[Change]) -> None:
        self._world, domain = world, world.domain
        arities = {name: len(parameters) for name, parameters in domain.predicates.items()}
        self._flags = [name for name, arity in arities.items() if arity == 1 and name in domain.fluents]
        # In an untyped domain, static facts such as (truck t1) stand for types.
        self.kinds: dict[str, tuple[str, ...]] = {name: (kind,) for name, kind in world.objects.items()}
        if len(set(world.objects.values())) == 1:
            for predicate in sorted(name for name in domain.static if arities[name] == 1):
                for _, name in world.facts.of(predicate):
                    self.kinds[name] += (predicate,)
        added = [fact for change in changes for fact, value in change.facts.items() if value]
        changing = [*(fact for predicate in domain.fluents for fact in world.facts.of(predicate)), *added]
        pairs = [name for name, arity in arities.items() if arity == 2]
        tangible = {self.kinds[name] for fact in changing for name in fact[1:]}
        self.objects = {name: None for name, kind in self.kinds.items() if kind in tangible or not tangible}
        self.links = list(self._links(name for name in pairs if name in domain.static))
        self._sides = {name: side for name in pairs if (side := self._held_side(name, changes)) is not None}
        moving = (fact for fact in changing if fact[0] in self._sides)
        self._movable = {self.kinds[fact[1 + self._sides[fact[0]]]] for fact in moving}
        self.robots = {name for change in changes for name in self._travellers(change)}
        self._depths = self._kind_depths([*added, *(fact for name in self._sides for fact in world.facts.of(name))])

    def holder(self, world: World, name: str) -> str | None:
        """Of all that the object is said to be in or at, the innermost."""
        facts = (
            fact[2 - side]
            for predicate, side in self._sides.items()
            for fact in world.facts.matching(predicate, side, name)
        )
        options = (other for other in facts if other != name and other in self.objects)
        return max(options, key=lambda other: self._depths[self.kinds[other]], default=None)

    def states(self, world: World, name: str) -> tuple[str, ...]:
        return tuple(flag for flag in self._flags if (flag, name) in world.facts)

    def mark(self, name: str) -> str:
        return "robot" if name in self.robots else "thing" if self.kinds[name] in self._movable else "fixture"

    def bases(self, places: Iterable[str]) -> set[tuple[str, ...]]:
        """The kinds that are places. The block at the foot of a tower is none, as blocks move."""
        return {self.kinds[name] for name in places} - self._movable

    def marked_place(self, world: World, places: Iterable[str]) -> str | None:
        """Where a robot with no object of its own is: the one place that a fact such as (at-robby a) picks out."""
        lone = (facts[0][1] for flag in self._flags if len(facts := world.facts.of(flag)) == 1)
        return next((name for name in lone if name in places), None)

    def _travellers(self, change: Change) -> Iterator[str]:
        """What goes straight from one fixed spot to another: things that are carried pass through a hand."""
        left = {fact[:2] for fact, value in change.facts.items() if not value and self._sides.get(fact[0]) == 0}
        for fact, value in change.facts.items():
            if value and fact[:2] in left and self.kinds[fact[2]] not in self._movable:
                yield fact[1]

    def _links(self, predicates: Iterable[str]) -> Iterator[Link]:
        facts = (fact for predicate in predicates for fact in self._world.facts.of(predicate))
        ends = ((min(a, b), max(a, b)) for _, a, b in facts if a != b and self.kinds[a] == self.kinds[b])
        return (Link(pair) for pair in dict.fromkeys(ends) if pair[0] in self.objects)

    def _held_side(self, predicate: str, changes: Sequence[Change]) -> int | None:
        """Which argument is held by the other, if each object has one holder at most."""
        facts = self._world.facts.of(predicate)
        sides = [side for side in (0, 1) if len({fact[1 + side] for fact in facts}) == len(facts)]
        if predicate in self._world.domain.static:
            return 0 if 0 in sides and all(self.kinds[a] != self.kinds[b] for _, a, b in facts) else None
        for change in changes:  # (holds robot cup) comes true as the cup, not the robot, leaves where it was
            left = {fact[1] for fact, value in change.facts.items() if not value and len(fact) == 3}
            for fact, value in change.facts.items():
                if value and fact[0] == predicate and fact[2] in left and fact[1] not in left and 1 in sides:
                    return 1
        return sides[0] if sides else None

    def _kind_depths(self, facts: Iterable[Fact]) -> Counter[tuple[str, ...]]:
        """How many other kinds each kind is found within."""
        outer = defaultdict(set)
        for fact in facts:
            if (side := self._sides.get(fact[0])) is not None:
                outer[self.kinds[fact[1 + side]]].add(self.kinds[fact[2 - side]])
        depths: Counter[tuple[str, ...]] = Counter()
        for kind in list(outer):
            found = [kind]
            for known in found:
                found += outer[known].difference(found)
            depths[kind] = len(found)
        return depths


def _outermost(name: str, holder_of: dict[str, str | None]) -> str:
    passed = set()
    while name not in passed:
        passed.add(name)
        name = holder_of.get(name) or name
    return name
