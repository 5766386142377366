"""Things on one surface, and a move of one of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.placement.mentions import Names
from wayword.worlds.house.model import House
from wayword.worlds.world import World

Point = tuple[float, float]
MOST_THINGS = 100  # on one surface
_TELLING = ("color", "colour", "size", "material")


@dataclass(frozen=True, eq=False)
class Tabletop:
    positions: Mapping[str, Point]
    names: Names
    origin: Point = (0.0, 0.0)  # the position of the surface itself
    surface: str = ""


@dataclass(frozen=True, slots=True)
class Move:
    text: str
    table: Tabletop
    thing: str
    to: Point


def tabletop_of(world: World, surface: str) -> Tabletop:
    """The things that stand directly on the surface, and whose positions are known."""
    things = [fact[1] for fact in house_of(world).facts.matching("placed", 1, surface)]
    positions = {thing: point for thing in sorted(things) if (point := position_of(world, thing))}
    return Tabletop(positions, names_of(world, positions), position_of(world, surface) or (0.0, 0.0), surface)


def house_of(world: World) -> House:
    if not isinstance(world, House):
        raise InputError("placement needs a house world whose things have a `position`, and a PDDL world has none")
    return world


def position_of(world: World, thing: str) -> Point | None:
    """None also once it has left the holder that it had at that position."""
    stated = world.entities[thing].attributes.get("position")
    if not isinstance(stated, tuple) or world.pose(Step("go", (thing,))) is None:
        return None
    return float(stated[0]), float(stated[1])


def with_position(world: World, thing: str, position: Point) -> House:
    """The house is built anew, so positions that no longer hold are dropped: they would pass for true ones."""
    house = house_of(world)
    spec = house.spec()
    things = dict(spec.things)
    for name, each in spec.things.items():
        if thing in (name, *house.holders(name)) or house.pose(Step("go", (name,))) is None:
            kept = {key: value for key, value in each.entity.attributes.items() if key not in ("position", "pose")}
            attributes = {**kept, "position": position} if name == thing else kept
            things[name] = replace(each, entity=replace(each.entity, attributes=attributes))
    return house.rebuilt(replace(spec, things=things))


def names_of(world: World, things: Iterable[str]) -> Names:
    """A thing is also called by its `aka`, its type, and its type after an attribute: "red mug"."""
    phrases = {}
    for thing in things:
        entity = world.entities[thing]
        told = [value for key in _TELLING if isinstance(value := entity.attributes.get(key), str)]
        phrases[thing] = [*entity.aka, entity.type, *(f"{value} {entity.type}" for value in told)]
    return Names(phrases)
