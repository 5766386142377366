"""Between the map and the planner: the situation of a job as a small world, and each step of a plan as motions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wayword.agents.minigrid.boards import around, distance, facing, flood
from wayword.agents.minigrid.dropping import dropping_motions
from wayword.agents.minigrid.grid import Grid, Motion, Thing
from wayword.agents.minigrid.situations import Situation
from wayword.agents.minigrid.ways import Way, find_way
from wayword.logic.formulas import Fact, Step

_ITEM_TOLL = 8  # a detour of more motions than this is worse than lifting an item out of the way
_LAST_MOTION = {"pick": Motion.PICK, "put_next_to": Motion.DROP} | dict.fromkeys(
    ["open", "close", "unpack"], Motion.TOGGLE
)


def cells_of(things: Iterable[Thing]) -> int:
    return sum({1 << thing.cell for thing in things})


@dataclass
class Cast:
    """Which things play which parts in a situation. The part "place" is a group of things, or somewhere to look."""

    names: dict[Thing, str] = field(default_factory=dict)
    facts: set[Fact] = field(default_factory=set)
    place: Sequence[Thing] = ()
    ways: dict[str, Way] = field(default_factory=dict)  # from where the robot stood

    def name(self, thing: Thing) -> str:
        return self.names.setdefault(thing, f"thing{len(self.names)}")

    def situation(self) -> Situation:
        needed = {fact[1]: "key" for fact in self.facts if fact[0] == "fits"}
        kinds = {"door": "door", "box": "box"}
        objects = [(name, needed.get(name) or kinds.get(thing.kind.type, "ball")) for thing, name in self.names.items()]
        return Situation((*objects, ("place", "thing")), frozenset(self.facts))


class Body:
    def __init__(self) -> None:
        self.grid = Grid()
        self._dropped_on = 0
        self._shuffles = 0  # each makes lifting things less attractive, so that they come to an end
        self._keys: dict[Thing, list[Thing]] = {}  # of the locked doors that can be opened, in an order that works

    def survey(self) -> None:
        """Works out which locked doors there are keys for."""
        grid, self._keys = self.grid, {}
        if not grid.locked:
            return
        keys = [thing for thing in [*grid.things.values(), grid.carrying] if thing and thing.kind.type == "key"]
        doors = [thing for thing in grid.things.values() if grid.locked >> thing.cell & 1]
        doors = [door for door in doors if any(key.kind.color == door.kind.color for key in keys)]
        reached, through = 1 << grid.cell, (grid.floor | grid.doors) & ~grid.locked
        while doors:
            reached = flood(reached, through | cells_of(self._keys))
            at_hand = [key for key in keys if key is grid.carrying or reached >> key.cell & 1]
            found = {door: fit for door in doors if (fit := [k for k in at_hand if k.kind.color == door.kind.color])}
            self._keys |= found
            doors = [door for door in doors if door not in found] if found else []

    def can_open(self, door: Thing) -> bool:
        return door in self._keys or not self.grid.locked >> door.cell & 1

    def tolls(self, before: Thing | None = None) -> list[tuple[int, int]]:
        """For passing items, and the locked doors that can be opened before this one."""
        grid = self.grid
        tolls = [(grid.items, _ITEM_TOLL + 2 * self._shuffles)]
        for door, keys in self._keys.items():
            if door is before:
                break
            fetching = min(distance(grid.cell, key.cell) + distance(key.cell, door.cell) for key in keys)
            tolls.append(
                (1 << door.cell, 1 if grid.carrying in keys else 3 + fetching - distance(grid.cell, door.cell))
            )
        return tolls

    def way_to(self, things: Iterable[Thing], before: Thing | None = None) -> Way | None:
        cells = cells_of(things)
        return find_way(self.grid, facing(cells), self.tolls(before)) if cells else None

    def way_beside(self, things: Iterable[Thing]) -> Way | None:
        """To face a cell next to one of the things. If an item lies there, it is the way's last gate."""
        grid = self.grid
        beside = around(cells_of(thing for thing in things if thing is not grid.carrying)) & grid.floor
        way = find_way(grid, facing(beside & ~grid.items), self.tolls()) if beside & ~grid.items else None
        if (way is None or way.gates) and (taken := beside & grid.items):
            other = find_way(grid, facing(taken), self.tolls())
            if other and (way is None or len(other.gates) < len(way.gates)):
                return other._replace(gates=[*other.gates, grid.things[other.front]])
        return way

    def cast(self, targets: dict[Thing | None, Way | None], place: Sequence[Thing] = (), *, unlock: bool) -> Cast:
        """The targets, the gates on the ways to them, and the keys to those. A target of None is the place."""
        grid, cast = self.grid, Cast(place=place)
        pending, keyed = list(targets.items()), set()
        for thing in filter(None, targets):
            cast.name(thing)
        for target, way in pending:
            name = cast.name(target) if target else "place"
            gates = way.gates if way else []
            cast.ways |= {name: way} if way else {}
            for index, gate in enumerate(gates):
                cast.facts.add(("bars", cast.name(gate), name))
                if gate not in targets:
                    cast.facts.update(("bars", cast.name(earlier), cast.name(gate)) for earlier in gates[:index])
            for door in [*gates, *([target] if target and unlock else [])]:
                if door in self._keys and door not in keyed:
                    keyed.add(door)
                    to_key = None if grid.carrying in self._keys[door] else self.way_to(self._keys[door], before=door)
                    if key := grid.things[to_key.front] if to_key else grid.carrying:
                        cast.facts.add(("fits", cast.name(key), cast.name(door)))
                        pending.append((key, to_key))
        cast.facts.add(("holding", cast.name(grid.carrying)) if grid.carrying else ("hand_free",))
        for thing, name in cast.names.items():
            if thing.kind.type == "door" and not (grid.shut & ~grid.locked) >> thing.cell & 1:
                cast.facts.add(("locked" if grid.locked >> thing.cell & 1 else "open", name))
        return cast

    def motions(self, steps: Sequence[Step], cast: Cast) -> tuple[list[Motion], int] | None:
        """For the first of the steps, with the cells that they cross. None if the way has turned out to be barred."""
        step = steps[0]
        if step.action == "drop":
            return self._dropping(step, steps[1:], cast)
        way = self._way_for(step, cast)
        cast.ways.clear()
        if way is None or way.gates:
            return None
        last = [_LAST_MOTION[step.action]] if step.action in _LAST_MOTION else []
        return [*way.motions, *last], way.cells | (1 << way.front if step.action == "put_next_to" else 0)

    def note(self, motion: Motion) -> None:
        """To be told of each motion before it is made."""
        grid = self.grid
        if motion == Motion.DROP:
            self._dropped_on |= 1 << grid.front
        elif motion == Motion.PICK and (thing := grid.things.get(grid.front)):
            self._shuffles += thing.moved

    def _dropping(self, step: Step, later: Sequence[Step], cast: Cast) -> tuple[list[Motion], int] | None:
        ways = [self._way_for(each, cast) for each in later if each.action != "drop" and each.args != step.args]
        cast.ways.clear()
        onward = ways[0] if ways and ways[0] and not ways[0].gates else None
        needed = 0
        for way in filter(None, ways[bool(onward) :]):
            needed |= way.cells | 1 << way.front
        again = any(each.args == step.args for each in later)
        walk = dropping_motions(self.grid, onward, needed, self._dropped_on, again=again)
        return None if walk is None else ([*walk, Motion.DROP], self.grid.floor)

    def _way_for(self, step: Step, cast: Cast) -> Way | None:
        name = step.args[-1]
        if way := cast.ways.get(name):
            return way
        if name == "place":
            return self.way_beside(cast.place) if cast.place else None
        thing = next(thing for thing, known in cast.names.items() if known == name)
        way = self.way_to([thing])
        return find_way(self.grid, facing(1 << thing.cell)) or way if way and way.gates else way
