"""A robot of the real pyrobosim, behind the observe/act interface."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import ANY, Always, Atom, Does, ForAll, Not, Step, Var, all_of, any_of
from wayword.worlds.formats.faults import Fault
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.formats.pyrobosim_file import house_from_pyrobosim
from wayword.worlds.house.model import House, HouseSpec, Passage, Thing, build_house
from wayword.worlds.live.robot import Sight

_X = Var("x")
_UNKNOWN_ACTIONS = ("put_next_to", "give", "lock", "unlock", "switch_on", "switch_off", "wash", "heat", "cool", "slice")
_HAND_IS_FREE = ForAll(_X, "thing", Not(Atom("holding", (_X,))))
# pyrobosim's robots put nothing on the floor, and need their hand to open and close.
_LIMITS = all_of(
    [
        *(Always(Not(Does(action))) for action in _UNKNOWN_ACTIONS),
        ForAll(_X, "room", Always(Not(Does("put", (ANY, _X))))),
        *(Always(any_of([Not(Does(action)), _HAND_IS_FREE])) for action in ("open", "close")),
    ]
)
_AT_ONCE = 1e6  # as a multiple of real time


class PyRoboSim:
    """It learns whether a hallway is closed when it stands at it, and what is at a location when it is there.

    `speed` is a multiple of real time; by default the robot drives as fast as it can be simulated.
    """

    def __init__(self, world: Any, robot: str | None = None, *, speed: float = _AT_ONCE) -> None:
        robots = {each.name: each for each in world.robots}
        if not robots or (robot is not None and robot not in robots):
            hint = suggestion(robot or "", robots)
            raise InputError(f"the pyrobosim world has no robot{f' called {robot!r}{hint}' if robot else ''}")
        self._world, self._robot, self._speed = world, robots[robot] if robot else world.robots[0], speed
        if self._robot.path_planner is None or self._robot.path_executor is None:
            raise InputError(f"the pyrobosim robot {self._robot.name!r} needs a path_planner and a path_executor")
        self._room = self._first_room()
        self._spec = self._described()
        self._detect()

    def known(self) -> House:
        """The world as it is now, less any objects that the robot has yet to detect."""
        spec, unknown = self._described(), set(self._world.objects) - set(self._robot.get_known_objects())
        hidden = {thing.name for thing in unknown}
        return build_house(replace(spec, things={name: t for name, t in spec.things.items() if name not in hidden}))

    def observe(self) -> Sight:
        robot, location, hallway = self._robot, self._location(), self._hallway()
        things: dict[str, Thing] = {}
        if held := robot.manipulated_object:
            things[held.name] = replace(self._thing(held.name), holder=None)
        if location:
            place = self._thing(location.name)
            things[location.name] = replace(place, states=_states(location) if place.states else {})
            preposition = "on" if "surface" in place.traits else "in"
            for each in robot.get_known_objects() if location.is_open else ():
                if each.parent in location.children:
                    things[each.name] = replace(self._thing(each.name), holder=location.name, preposition=preposition)
        doors = {}
        if hallway and (door := self._passage(hallway).door):
            doors[door] = replace(self._spec.doors[door], states=_states(hallway))
        looked_in = (location.name,) if location and location.is_open else ()
        passages = (self._passage(hallway),) if hallway else ()
        at = location.name if location else None
        return Sight(self._room, at, things, looked_in, doors, passages, hands=1, limits=_LIMITS)

    def act(self, step: Step) -> bool:
        robot, name = self._robot, step.args[0]
        if step.action == "go" and name in self._spec.rooms:
            return self._enter(name)
        if step.action == "go":
            return self._visit(self._world.get_location_by_name(name))
        if step.action == "pick":
            spot = self._world.get_object_by_name(name).parent
            is_here = spot.parent is self._location()
            return is_here and self._stand_at(spot) and bool(robot.pick_object(name).is_success())
        if step.action == "put" and (location := self._location()) and location.name == step.args[1]:
            spots = sorted(location.children, key=lambda spot: spot is not robot.location)
            return any(self._stand_at(spot) and robot.place_object().is_success() for spot in spots)
        if step.action in ("open", "close"):
            return self._work(name, opening=step.action == "open")
        return False

    def _enter(self, room: str) -> bool:
        """By the hallway that the plan means, as pyrobosim's own route might cross a forbidden room."""
        from pyrobosim.utils.path import Path as Route

        hallway = next((each for each in self._hallways() if _ends(each) == {room, self._room}), None)
        if hallway is None or not self._drive(self._poses(hallway)[0]) or not hallway.is_open:
            return False
        route = Route(poses=[self._robot.get_pose(), *self._poses(hallway)[1:]])
        if not self._robot.navigate(path=route, realtime_factor=self._speed).is_success():
            return False
        self._room = room
        return True

    def _visit(self, location: Any) -> bool:
        """A robot that must detect objects looks at each of the location's spots."""
        spots = location.children if self._robot.partial_obs_objects and location.is_open else location.children[:1]
        return all(self._stand_at(spot) and self._detect() for spot in spots)

    def _work(self, name: str, *, opening: bool) -> bool:
        hallway = next((each for each in self._hallways() if self._passage(each).door == name), None)
        location = self._location()
        if not (self._drive(self._poses(hallway)[0]) if hallway else location and location.name == name):
            return False
        if not (self._robot.open_location if opening else self._robot.close_location)().is_success():
            return False
        self._robot.reset_path_planner()
        if opening and not hallway:
            self._visit(location)
        return True

    def _stand_at(self, spot: Any) -> bool:
        here = self._robot.get_pose()
        poses = sorted((node.pose for node in spot.graph_nodes), key=here.get_linear_distance)
        return self._robot.location is spot or any(map(self._drive, poses))

    def _drive(self, pose: Any) -> bool:
        robot = self._robot
        return bool(
            robot.get_pose().is_approx(pose) or robot.navigate(goal=pose, realtime_factor=self._speed).is_success()
        )

    def _detect(self) -> bool:
        location = self._location()
        must_look = self._robot.partial_obs_objects and location and location.is_open
        return not must_look or bool(self._robot.detect_objects().is_success())

    def _poses(self, hallway: Any) -> list[Any]:
        """From this room's end to the other."""
        poses = [node.pose for node in hallway.graph_nodes]
        return poses if hallway.room_start.name == self._room else poses[::-1]

    def _location(self) -> Any:
        return self._robot.location.parent if self._robot.at_object_spawn() else None

    def _hallways(self) -> list[Any]:
        """Of those that join the same two rooms, the one that the house has comes first."""
        return sorted(self._world.hallways, key=lambda hallway: _states(hallway)["locked"])

    def _hallway(self) -> Any:
        return self._robot.location if self._robot.location in self._world.hallways else None

    def _passage(self, hallway: Any) -> Passage:
        """A hallway that was locked open has no door, until it is found shut."""
        passage = next(each for each in self._spec.passages if set(each.between) == _ends(hallway))
        if passage.door or hallway.is_open:
            return passage
        self._spec = self._described()
        return self._passage(hallway)

    def _thing(self, name: str) -> Thing:
        if name not in self._spec.things:
            self._spec = self._described()
        return self._spec.things[name]

    def _described(self) -> HouseSpec:
        """Through pyrobosim's own file format, so that names and types are those that `load_world` gives."""
        from pyrobosim.core import WorldYamlWriter

        data, robot, room = WorldYamlWriter().to_dict(self._world), self._robot, self._room
        data["robots"] = [{"location": robot.location.name if robot.at_object_spawn() else room}]
        held = {each.manipulated_object.name for each in self._world.robots if each.manipulated_object}
        data["objects"] = [
            each | {"parent": room} if each["name"] in held else each for each in data.get("objects", [])
        ]
        try:
            house = world_from_data(house_from_pyrobosim(data), self._world.name, Path())
        except Fault as fault:
            raise InputError(f"the pyrobosim world {self._world.name!r}: {fault}") from None
        assert isinstance(house, House)
        return house.loaded

    def _first_room(self) -> str:
        from shapely import Point

        pose = self._robot.get_pose()
        return str(min(self._world.rooms, key=lambda room: room.polygon.distance(Point(pose.x, pose.y))).name)


def _ends(hallway: Any) -> set[str]:
    return {hallway.room_start.name, hallway.room_end.name}


def _states(fitting: Any) -> dict[str, bool]:
    return {"open": fitting.is_open, "locked": fitting.is_locked and not fitting.is_open}
