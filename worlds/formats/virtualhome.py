"""A VirtualHome environment graph, rewritten in the house format."""

import math
import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place
from wayword.worlds.formats.label_table import Labels
from wayword.worlds.house.catalogue import ENTRIES, entry

_STRUCTURE = ("floor", "floors", "wall", "walls", "ceiling", "doorjamb")
_TRAITS = {
    "GRABBABLE": "portable",
    "SURFACES": "surface",
    "CONTAINERS": "container",
    "RECIPIENT": "container",
    "CUTTABLE": "sliceable",
    "PERSON": "person",
}
_CATALOGUE_TRAITS = {"washes", "heats", "cools", "cuts"}  # VirtualHome has no properties for these


@dataclass(frozen=True, slots=True)
class _Node:
    name: str
    class_name: str
    category: str
    words: frozenset[str]  # its properties and states
    position: tuple[float, float] | None

    @property
    def is_room(self) -> bool:
        return self.category == "rooms"

    @property
    def is_character(self) -> bool:
        return self.category == "characters" or self.class_name == "character"

    @property
    def is_structure(self) -> bool:
        return self.class_name in _STRUCTURE or self.category in _STRUCTURE


_Related = dict[tuple[_Node, str], list[_Node]]


def is_virtualhome(data: dict[str, Any]) -> bool:
    nodes = data.get("nodes")
    return isinstance(nodes, list) and any(isinstance(node, dict) and "class_name" in node for node in nodes[:9])


def house_from_virtualhome(data: dict[str, Any], labels: Labels) -> dict[str, Any]:
    nodes: dict[str, _Node] = {}
    for place, record in values.records(data["nodes"], ("nodes",)):
        if (number := values.name(values.whole(record.get("id")), (*place, "id"))) in nodes:
            raise Fault(place, f"the id {number} is used twice")
        nodes[number] = _node(record, number, place)
    related = _related(data, nodes)
    rooms = {node.name: _entity(node) for node in nodes.values() if node.is_room}
    if not rooms:
        raise Fault((), "no node of this VirtualHome graph has the category 'Rooms'")
    agent = next((node for node in nodes.values() if node.is_character), None)
    doors = [node for node in nodes.values() if len(_rooms(related[node, "BETWEEN"])) == 2]
    if len(rooms) > 1 and not doors:
        warnings.warn("no door is BETWEEN two rooms in this graph, so the robot cannot leave its own", stacklevel=1)
    left_out = {agent, *doors}
    things = [node for node in nodes.values() if not (node.is_room or node.is_structure or node in left_out)]
    held = [node for node in _held_by(agent, related) if node in things] if agent else []
    placings = _placings(things, held, related)
    start = next((room.name for room in _rooms(related[agent, "INSIDE"])), None) if agent else None
    holding = {(holder, how) for how, holder in placings.values()}
    placed = {node.name: _thing(node, holding) | {how: holder.name} for node, (how, holder) in placings.items()}
    return {
        "rooms": rooms,
        "passages": _passages(doors, related),
        "things": placed | {node.name: _thing(node, holding) for node in held},
        "robot": {"in": labels.start(rooms, start), "hands": 2, "holding": [node.name for node in held]},
    }


def _node(record: dict[str, Any], number: str, place: Place) -> _Node:
    class_name = values.name(record.get("class_name"), (*place, "class_name"))
    words = [word.upper() for key in ("properties", "states") for word in values.names(record.get(key), (*place, key))]
    box = values.mapping(record.get("bounding_box"), (*place, "bounding_box"))
    axes = [values.number(axis, place) for axis in values.items(box.get("center"), (*place, "bounding_box"))]
    position = (round(axes[0], 3), round(axes[2], 3)) if len(axes) == 3 else None  # in Unity, y is up
    name = f"{class_name}{'_' * class_name[-1].isdecimal()}{number}"
    return _Node(name, class_name.lower(), str(record.get("category")).lower(), frozenset(words), position)


def _related(data: dict[str, Any], nodes: dict[str, _Node]) -> _Related:
    related: _Related = defaultdict(list)
    for place, edge in values.records(data.get("edges"), ("edges",)):
        ends = [values.name(values.whole(edge.get(key)), (*place, key)) for key in ("from_id", "to_id")]
        for end in set(ends) - nodes.keys():
            raise Fault(place, f"no node has the id {end}")
        relation = values.name(edge.get("relation_type"), (*place, "relation_type")).upper()
        related[nodes[ends[0]], relation].append(nodes[ends[1]])
    return related


def _rooms(nodes: list[_Node]) -> list[_Node]:
    return [node for node in dict.fromkeys(nodes) if node.is_room]


def _held_by(character: _Node, related: _Related) -> list[_Node]:
    return list(dict.fromkeys(related[character, "HOLDS_RH"][:1] + related[character, "HOLDS_LH"][:1]))


def _passages(doors: list[_Node], related: _Related) -> list[dict[str, Any]]:
    """A door and its jamb are two nodes between the same rooms. Of two doors, an open one is taken."""
    passages = {}
    for door in sorted(doors, key=lambda door: (not door.is_structure, "CLOSED" not in door.words)):
        here, there = ends = _rooms(related[door, "BETWEEN"])
        length = round(math.dist(here.position, there.position), 2) if here.position and there.position else 1
        leaf = {} if door.is_structure else {"door": door.name, "open": "CLOSED" not in door.words}
        passages[frozenset(ends)] = {"between": [here.name, there.name], "length": length or 1, **leaf}
    return list(passages.values())


def _placings(things: list[_Node], held: list[_Node], related: _Related) -> dict[_Node, tuple[str, _Node]]:
    """Each thing's one holder. The edges come from geometry, so a thing may have several, and they may form rings."""
    known = set(things)
    placings = {thing: ("with", one) for one in things if one.is_character for thing in _held_by(one, related)}
    placings = {thing: placing for thing, placing in placings.items() if thing in known and not thing.is_character}
    for thing in (thing for thing in things if thing not in placings and thing not in held):
        inside, on = ([other for other in related[thing, key] if other in known] for key in ("INSIDE", "ON"))
        on = [other for other in on if set(inside) <= set(related[other, "INSIDE"])]
        stands = thing.is_character or (thing.category == "furniture" and "GRABBABLE" not in thing.words)
        options = [] if stands else [("on", other) for other in on] + [("in", other) for other in inside]
        options = [option for option in options if not _holds(thing, option[1], placings)]
        outer = {each for _, other in options for key in ("ON", "INSIDE") for each in related[other, key]}
        options.sort(key=lambda option: option[1] in outer)
        options += [("in", room) for other in [thing, *inside, *on] for room in _rooms(related[other, "INSIDE"])]
        if not options:
            raise Fault((), f"{thing.name} is INSIDE no room, and nothing holds it")
        placings[thing] = options[0]
    return placings


def _holds(outer: _Node, inner: _Node, placings: dict[_Node, tuple[str, _Node]]) -> bool:
    while inner != outer and inner in placings:
        inner = placings[inner][1]
    return inner == outer


def _entity(node: _Node) -> dict[str, Any]:
    return {"type": _spaced(node.class_name), "position": node.position}


def _thing(node: _Node, holding: set[tuple[_Node, str]]) -> dict[str, Any]:
    details, words = _entity(node), node.words
    known = entry(details["type"])
    traits = {trait for word, trait in _TRAITS.items() if word in words}
    traits |= known.traits & _CATALOGUE_TRAITS if known else set()
    traits |= {trait for how, trait in (("on", "surface"), ("in", "container")) if (node, how) in holding}
    details["traits"] = ["person"] if node.is_character else sorted(traits)
    if words & {"CAN_OPEN", "CLOSED"}:
        details["open"] = "CLOSED" not in words
    if "HAS_SWITCH" in words:
        details["switched_on"] = "ON" in words
    if words & {"CLEAN", "DIRTY"}:
        details["clean"] = "DIRTY" not in words
    if "PLUGGED_OUT" in words and "HAS_SWITCH" in words:  # the robot has no step that plugs it in
        details["out_of_order"] = True
    return details


def _spaced(class_name: str) -> str:
    """VirtualHome writes "kitchen table" as kitchentable or kitchen_table."""
    words, known = class_name.replace("_", " "), _unspaced_types()
    if " " in words or words in known:
        return known.get(words, words)
    for at in range(3, len(words) - 2):
        if words[:at] in known and words[at:] in known:
            return f"{known[words[:at]]} {known[words[at:]]}"
    return words


@cache
def _unspaced_types() -> dict[str, str]:
    return {name.replace(" ", ""): name for name in sorted(ENTRIES, key=lambda name: -len(name))}
