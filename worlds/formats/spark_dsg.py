"""A Spark-DSG scene graph (as Hydra saves it), rewritten in the house format."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import networkx as nx

from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.formats.label_table import Labels, label_names

_OBJECTS, _PLACES, _ROOMS = 2, 3, 4
_INDEX_BITS = 56  # an id is a letter in the top byte, then a number
_SYMBOL = re.compile(r"[A-Za-z]\(?\d+\)?")


@dataclass(frozen=True, slots=True)
class _Node:
    id: int
    layer: int
    is_pose: bool
    position: tuple[float, ...]
    label: str
    name: str

    @property
    def index(self) -> int:
        return self.id % (1 << _INDEX_BITS)

    @property
    def symbol(self) -> str:
        letter = chr((self.id >> _INDEX_BITS) % 256)
        return f"{letter}({self.index})" if letter.isalpha() else str(self.id)


def house_from_spark_dsg(data: dict[str, Any], labels: Labels) -> dict[str, Any]:
    nodes = {node.id: node for node in (_node(*record) for record in values.records(data["nodes"], ("nodes",)))}
    neighbours = _neighbours(data, nodes)
    room_nodes = [node for node in nodes.values() if node.layer == _ROOMS]
    object_nodes = [node for node in nodes.values() if node.layer == _OBJECTS and not node.is_pose]
    places = [node for node in nodes.values() if node.layer == _PLACES and not node.is_pose]
    if room_nodes:
        types = _types(room_nodes, _embedded(data, _ROOMS) | labels.rooms, "room")
    elif places:  # before any room has been found, each place is one
        room_nodes, types = places, dict.fromkeys(places, "waypoint")
    else:
        raise Fault((), f"this Spark-DSG graph has no rooms (layer {_ROOMS}) and no places (layer {_PLACES})")
    types |= _types(object_nodes, _embedded(data, _OBJECTS) | labels.objects, "object")
    names = _names(types)
    room_of = _rooms_of_places(room_nodes, neighbours)

    def room_name(node: _Node) -> str:
        linked = [other for other in neighbours[node] if other in room_of]
        nearest = min(linked or room_of, key=lambda other: math.dist(other.position, node.position))
        return names[room_of[nearest]]

    def details(node: _Node) -> dict[str, Any]:
        return {"type": types[node], "aka": [node.symbol], "position": [round(axis, 3) for axis in node.position]}

    rooms = {names[node]: details(node) for node in room_nodes}
    things = {names[node]: details(node) | {"in": room_name(node)} for node in object_nodes}
    passages = [
        {"between": [names[a], names[b]], "length": round(math.dist(a.position, b.position), 2) or 1}
        for a, b in _joined_rooms(room_of, neighbours)
    ]
    last_pose = max((node for node in nodes.values() if node.is_pose), key=lambda pose: pose.index, default=None)
    if not (labels.robot_in or last_pose or len(rooms) == 1):
        raise Fault((), "this Spark-DSG graph has no agent poses: name a room as 'robot_in' in the label table")
    start = labels.start(rooms, room_name(last_pose) if last_pose else None)
    return {"rooms": rooms, "passages": passages, "things": things, "robot": {"in": start}}


def _node(place: Place, record: dict[str, Any]) -> _Node:
    for key in ("id", "layer"):
        if not isinstance(record.get(key), int):
            raise wrong_type((*place, key), "a whole number", record.get(key))
    attributes = values.mapping(record.get("attributes"), place := (*place, "attributes"))
    axes = values.items(attributes.get("position"), place := (*place, "position"))
    position = tuple(values.number(axis or 0, place) for axis in [*axes, 0, 0, 0][:3])
    is_pose = attributes.get("type") == "AgentNodeAttributes"
    label, name = str(attributes.get("semantic_label")), str(attributes.get("name") or "").strip()
    return _Node(record["id"], record["layer"], is_pose, position, label, "" if _SYMBOL.fullmatch(name) else name)


def _neighbours(data: dict[str, Any], nodes: dict[int, _Node]) -> dict[_Node, list[_Node]]:
    neighbours = defaultdict(list)
    for place, edge in values.records(data.get("edges"), ("edges",)):
        for end in ("source", "target"):
            if not isinstance(edge.get(end), int) or edge[end] not in nodes:
                raise wrong_type((*place, end), "the id of a node", edge.get(end))
        source, target = nodes[edge["source"]], nodes[edge["target"]]
        neighbours[source].append(target)
        neighbours[target].append(source)
    return neighbours


def _embedded(data: dict[str, Any], layer: int) -> dict[str, str]:
    """The label table that newer files carry in their metadata."""
    place: Place = ("metadata", "labelspaces")
    tables = values.mapping(values.mapping(data.get("metadata"), place[:1]).get("labelspaces"), place)
    return label_names(tables.get(f"_l{layer}p0"), (*place, f"_l{layer}p0"))


def _types(nodes: list[_Node], table: dict[str, str], default: str) -> dict[_Node, str]:
    return {node: (table.get(node.label) or node.name or default).replace("_", " ") for node in nodes}


def _names(types: dict[_Node, str]) -> dict[_Node, str]:
    """O(24) labelled "chair" is chair24."""
    names = {node: f"{type_name}{node.index}" for node, type_name in types.items()}
    uses = Counter(names.values())
    return {node: name if uses[name] == 1 else f"{name} {node.symbol}" for node, name in names.items()}


def _rooms_of_places(rooms: list[_Node], neighbours: dict[_Node, list[_Node]]) -> dict[_Node, _Node]:
    """Each room's own node and places; a place in no room joins the room that is fewest edges away."""
    graph = nx.DiGraph((node, near) for node in neighbours for near in neighbours[node] if near.layer == _PLACES)
    graph.add_nodes_from(rooms)
    return {node: path[0] for node, path in nx.multi_source_dijkstra_path(graph, rooms).items()} if rooms else {}


def _joined_rooms(room_of: dict[_Node, _Node], neighbours: dict[_Node, list[_Node]]) -> list[tuple[_Node, _Node]]:
    pairs = ((room, room_of.get(other)) for node, room in room_of.items() for other in neighbours[node])
    return list(dict.fromkeys((a, b) for a, b in pairs if b is not None and a.id < b.id))
