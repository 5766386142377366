"""An episode as a house and an instruction, so that the grammar and the symbolic route apply to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from wayword.arenas.arena import Arena, Episode, Goal, Point
from wayword.arenas.grids import Grid, Organiser
from wayword.logic.errors import InputError
from wayword.logic.instructions import OBJECT, Clause, Description, Do, InOrder, Role, together
from wayword.worlds.house.model import House, HouseSpec, Thing, build_house
from wayword.worlds.world import Entity

_ROOM = "room"
_ROWS, _COLUMNS = ("bottom", "middle", "top"), ("left", "centre", "right")


@dataclass(frozen=True, slots=True)
class Staged:
    """The places of the house are the arena's cells, or waypoints no further apart than its tolerance."""

    episode: Episode
    house: House
    places: Mapping[str, Point]

    @property
    def instruction(self) -> Clause:
        return self.instruction_for(self.episode.task.goal)

    def instruction_for(self, goal: Goal) -> Clause:
        """A job for each thing that moves: first those that were shown, in their order."""
        episode, place_at = self.episode, {point: name for name, point in self.places.items()}
        if not isinstance(episode.arena, Grid):
            return Do("go", (Role("to", _named(place_at[goal[0]])),))
        jobs = [
            Do("put", (Role(OBJECT, _named(episode.names[thing])), Role("on", _named(place_at[goal[thing]]))))
            for thing in dict.fromkeys([*episode.order(), *range(len(goal))])
            if goal[thing] != episode.task.start.points[thing]
        ]
        return InOrder(tuple(jobs)) if jobs[1:] else together([*jobs])

    def goal_in(self, after: House) -> Goal | None:
        """Where things are in a later state of the house; None if one is at no place."""
        arena, names = self.episode.arena, self.episode.names
        held_by = [after.holder(name) for name in names] if isinstance(arena, Grid) else [after.spec().robot_at]
        points = tuple(self.places[place] for place in held_by if place and place in self.places)
        return points + self.episode.task.goal[arena.movers :] if len(points) == arena.movers else None


def staged(episode: Episode, goal: Goal | None = None) -> Staged:
    """`goal` is another one, which gets a place of its own if it lies between waypoints."""
    arena, names, task = episode.arena, episode.names, episode.task
    if not episode.order():
        raise InputError("nothing moves in the demonstration, so there is no task to change")
    if isinstance(arena, Grid):
        kind = "shelf" if isinstance(arena, Organiser) else "cell"
        place_at = {cell: _cell_name(arena, kind, cell) for cell in arena.cells()}
        things = {
            name: Thing(_entity(name), ("portable",), place_at[point], "on")
            for name, point in zip(names, task.start.points, strict=True)
        }
    else:
        kind, points = "waypoint", (task.goal[0], *_lattice(arena))
        place_at = {point: f"{kind}{number}" for number, point in enumerate(points)}
        landmarks = zip(names[1:], task.goal[1:], strict=True)
        things = {name: Thing(_entity(name, point), (), _ROOM) for name, point in landmarks}
    for point, name in place_at.items():
        things[name] = Thing(Entity(kind, (), {"position": (point.real, point.imag)}), ("surface",), _ROOM)
    if goal and goal[0] not in place_at:
        place_at[goal[0]] = f"spot {goal[0].real:g} {goal[0].imag:g}"
        things[place_at[goal[0]]] = Thing(_entity("spot", goal[0]), ("surface",), _ROOM)
    house = build_house(HouseSpec({_ROOM: Entity(_ROOM)}, (), {}, things, _ROOM, name=arena.name))
    return Staged(episode, house, {name: point for point, name in place_at.items()})


def _cell_name(arena: Arena, kind: str, cell: Point) -> str:
    column, row = int(cell.real), int(cell.imag)
    if isinstance(arena, Organiser) and (arena.width, arena.height) == (len(_COLUMNS), len(_ROWS)):
        return f"{_ROWS[row]} {_COLUMNS[column]} {kind}"
    return f"{kind} {column} {row}"


def _lattice(arena: Arena) -> list[Point]:
    across, up = (int(side / arena.tolerance) + 1 for side in (arena.width, arena.height))
    return [complex(x, y) * arena.tolerance for x in range(across) for y in range(up)]


def _entity(name: str, point: Point | None = None) -> Entity:
    """The last word of a name is its type, and those before describe it: "red box"."""
    *qualities, noun = name.split()
    attributes: dict[str, object] = {"kind": " ".join(qualities)} if qualities else {}
    return Entity(noun, (), attributes if point is None else attributes | {"position": (point.real, point.imag)})


def _named(name: str) -> Description:
    return Description(name, "name")
