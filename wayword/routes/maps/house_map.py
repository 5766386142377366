"""A house's rooms and passages as a map for routes, and the logic's hold on those routes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import networkx as nx

from wayword.logic.errors import InputError
from wayword.logic.formulas import ANY, Atom, Compare, Does, Exists, Fact, ForAll, Formula
from wayword.logic.truth import Binding, Trace
from wayword.planner.instantiate.encoding import Event, encode
from wayword.planner.replay import Replay
from wayword.planner.temporal.ltlf import NO, YES, Bits, Monitor, Node
from wayword.routes.maps.route_map import Pose, RouteMap, Stretch
from wayword.worlds.domain import GroundAction
from wayword.worlds.house.model import House, HouseSpec, Passage, build_house
from wayword.worlds.world import Entity

CHANGED_BY_WALKING = ("robot_in", "robot_at", "open")


def house_map(house: House) -> RouteMap:
    """A room shows its names, its attributes and the things that stand in it. `position` has y growing northwards."""
    graph: nx.Graph[str] = nx.Graph()
    for room, entity in house.loaded.rooms.items():
        things = [house.entities[fact[1]] for fact in house.facts.matching("placed", 1, room)]
        attributes: dict[str, Any] = {key: value for key, value in entity.attributes.items() if key not in ("x", "y")}
        match attributes.pop("position", None):
            case [x, int() | float() as y, *_]:
                attributes |= {"x": x, "y": -y}
        attributes |= {"name": sorted({room, entity.type, *entity.aka}), "things": [thing.type for thing in things]}
        graph.add_nodes_from([(room, attributes)])
    for passage in house.loaded.passages:
        graph.add_edges_from([(*passage.between, {**passage.attributes, "door": passage.door is not None})])
    return RouteMap(graph)


def bare_house(route_map: RouteMap) -> House:
    """A plain graph as rooms and passages, so that a formula can speak of it."""
    rooms = {place: Entity(place) for place in route_map.graph}
    passages = tuple(Passage((here, there)) for here, there in route_map.graph.edges() if here != there)
    return build_house(HouseSpec(rooms, passages, {}, {}, next(iter(rooms))))


def robot_room(house: House) -> str:
    return house.facts.of("robot_in")[0][1]


def moved_to(house: House, room: str) -> House:
    """The house with the robot standing in the room, at nothing."""
    left = dict.fromkeys([*house.facts.of("robot_in"), *house.facts.of("robot_at")], False)
    return house.updated({**left, ("robot_in", room): True})


def crossing(house: House, here: str, there: str) -> list[GroundAction]:
    """The steps into the next room, which leave a closed door closed again. Empty if the way is locked."""
    if ("doorless", here, there) in house.facts:
        return [GroundAction("go_to_room", (there, here))]
    doors = [fact[1] for fact in house.facts.matching("doorway", 1, here) if fact[3] == there]
    for door in sorted(doors, key=lambda door: ("open", door) not in house.facts):
        through = GroundAction("go_through_door", (there, here, door))
        if ("open", door) in house.facts:
            return [through]
        if ("locked", door) not in house.facts:
            return [GroundAction("open", (door,)), through, GroundAction("close", (door,))]
    return []


def walk(house: House, places: Sequence[str]) -> list[GroundAction]:
    return [action for here, there in pairwise(places) for action in crossing(house, here, there)]


class Obeying:
    """The guard of routes that can be walked in a house and meet a formula.

    It remembers the monitor's state, and whether the robot has left the thing that it started at.
    """

    def __init__(self, formula: Formula, house: House) -> None:
        self._house, self._leaves = house, _Leaves(house)
        self._monitor = Monitor(encode(formula, self._leaves))
        self._states = cache(self._states_crossing)
        self.start = self._monitor.step(self._monitor.before_start, self._leaves.bits(Trace(house))), False

    def after(self, memory: tuple[int, bool], stretch: Stretch) -> tuple[int, bool] | None:
        watcher, moved = memory
        for here, there in pairwise((stretch.source.place, *stretch.places)):
            states, moved = self._states(here, there, moved), True
            for bits in states:
                watcher = self._monitor.step(watcher, bits)
            if not states or watcher == Monitor.DEAD:
                return None
        return watcher, moved

    def accepts(self, memory: tuple[int, bool], pose: Pose) -> bool:
        return self._monitor.accepts[memory[0]]

    def _states_crossing(self, here: str, there: str, moved: bool) -> list[int]:
        run, states = Replay(moved_to(self._house, here) if moved else self._house), []
        for action in crossing(self._house, here, there):
            run.take(action)
            states.append(self._leaves.bits(run.trace))
        return states


class _Leaves:
    """Gives a bit to each fact or event of a formula that walking can change."""

    def __init__(self, house: House) -> None:
        self._house = house
        self._bits: dict[Formula, int] = {}

    def bits(self, trace: Trace) -> int:
        return sum(bit for leaf, bit in self._bits.items() if trace.holds(leaf))

    def fact(self, fact: Fact, value: bool) -> Node:
        if fact[0] in CHANGED_BY_WALKING or fact[0] in self._house.definitions:
            return self._watch(Atom(fact[0], fact[1:]), value)
        return YES if (fact in self._house.facts) == value else NO

    def event(self, event: Event, value: bool) -> Node:
        action, args = event
        return self._watch(Does(action, tuple(ANY if arg is None else arg for arg in args)), value)

    def equal(self, left: str, right: str, value: bool) -> Node:
        return YES if (left == right) == value else NO

    def compare(self, compare: Compare, binding: Binding, value: bool) -> Node:
        raise InputError("a route cannot be held to a load, a battery or a time")

    def objects(self, quantifier: Exists | ForAll, binding: Binding, some: bool) -> Iterable[str]:
        scope = quantifier.scope
        return self._house.members(scope) if isinstance(scope, str) else dict.fromkeys(scope)

    def _watch(self, leaf: Formula, value: bool) -> Node:
        bit = self._bits.setdefault(leaf, 1 << len(self._bits))
        return Bits(bit, 0) if value else Bits(0, bit)
