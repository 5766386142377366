"""A graph of rooms and things, whatever file it came from, rewritten in the house format."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import networkx as nx

from wayword.logic.errors import suggestion
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, described
from wayword.worlds.house.catalogue import entry
from wayword.worlds.house.keys import FAULTS, HOLDER_KEYS, is_meaningful, sort_keys
from wayword.worlds.house.spec import STATES
from wayword.worlds.house.things import default_type

Data = dict[str, Any]
OURS = "wayword"  # the attribute in which a graph that we wrote keeps its format version

_ROLE_KEYS = ("node_type", "kind", "role", "layer", "type", "category")
_ROLES = {"room": "room", "rooms": "room", "robot": "robot", "agent": "robot"} | dict.fromkeys(
    ("thing", "things", "object", "objects"), "thing"
)
_TYPE_KEYS = ("type", "category", "class", "label")
_RELATION_KEYS = ("relation", "type", "label", "kind")
_FORWARD = {"in": "in", "inside": "in", "on": "on", "on top of": "on", "ontop": "on", "with": "with", "at": "at"}
_BACKWARD = {"contains": "in", "supports": "on", "holds": "with", "holding": "with", "has": None}
_BESIDE = ("next to", "beside", "near", "adjacent", "adjacent to")
_JOINING = ("passage", "door", "connected", "connected to", "connects", "leads to")
_DOOR_KEYS = ("open", "locked", "key", "self_closing")
_FLAGS = (*STATES, *FAULTS, "one_way", "self_closing")
_ROBOT_NUMBERS = ("hands", "payload", "battery", "drain", "speed")
_ROBOT_KEYS = ("in", "at", "wearing", "leading", "opened", "called", *_ROBOT_NUMBERS)
NESTED_SECTIONS = ("skills", "lifts")  # GraphML keeps these as JSON text
SECTIONS = ("rules", "lexicon", "now", "speaker", *NESTED_SECTIONS)  # of a house file, kept as the graph's attributes
_MADE_UP_ID = re.compile(r"n?\d+")


@dataclass(frozen=True, slots=True)
class SceneGraph:
    nodes: dict[Hashable, Data]
    edges: list[tuple[Hashable, Hashable, Data]]
    attributes: Data
    directed: bool


def house_from_scene_graph(graph: SceneGraph) -> Data:
    return _Conversion(graph).house()


def house_from_node_link(data: Data) -> Data:
    """Nodes with no `id` are known by their position, as in older files."""
    nodes: dict[Hashable, Data] = {}
    for index, (place, node) in enumerate(values.records(data["nodes"], ("nodes",))):
        if (key := _id(node.get("id", index), (*place, "id"))) in nodes:
            raise Fault(place, f"the id {key!r} is used twice")
        nodes[key] = {name: value for name, value in node.items() if name != "id"}
    edges: list[tuple[Hashable, Hashable, Data]] = []
    for section in ("links", "edges"):
        for place, edge in values.records(data.get(section), (section,)):
            source, target = (_id(edge.get(end), (*place, end)) for end in ("source", "target"))
            for end in {source, target} - nodes.keys():
                raise Fault(place, f"no node has the id {end!r}{suggestion(end, map(str, nodes))}")
            # In a multigraph, networkx keeps an edge's number under "key", where a door's key would be.
            is_numbered = data.get("multigraph") is True or isinstance(edge.get("key"), int)
            ignored = ("source", "target", "key" if is_numbered else "")
            edges.append((source, target, {name: value for name, value in edge.items() if name not in ignored}))
    attributes = values.mapping(data.get("graph") or None, ("graph",))
    directed = values.flag(data.get("directed"), ("directed",), default=True)
    return house_from_scene_graph(SceneGraph(nodes, edges, attributes, directed))


def _id(value: object, place: Place) -> str:
    """JSON writes a tuple, such as a grid's cell, as a list."""

    def as_tuple(part: object) -> object:
        return tuple(map(as_tuple, part)) if isinstance(part, list) else part

    return values.name(str(as_tuple(value)) if isinstance(value, list) else value, place)


class _Conversion:
    def __init__(self, graph: SceneGraph) -> None:
        self._graph = graph
        # In a graph that we wrote, "label" or "kind" is the user's own attribute, not another word for "type".
        self._is_ours = OURS in graph.attributes
        self._names: dict[Hashable, str] = {}
        self._members: dict[str, dict[str, Data]] = {"room": {}, "thing": {}, "robot": {}}
        self._rooms, self._things, self._robots = self._members.values()
        self._passages: dict[Hashable, Data] = {}
        self._holders: dict[str, list[tuple[str | None, str]]] = defaultdict(list)
        self._undirected: dict[str, list[tuple[str | None, str]]] = defaultdict(list)

    def house(self) -> Data:
        edges = [(source, target, *self._relation(data)) for source, target, data in self._graph.edges]
        joined = {end for source, target, relation, _ in edges if relation in _JOINING for end in (source, target)}
        for node, data in self._graph.nodes.items():
            self._add_node(node, _cleaned(data), is_joined=node in joined)
        if not self._rooms:
            raise Fault(
                (),
                "no node is a room, so this graph describes no world. Give rooms "
                "the attribute node_type: room, things a type and an edge to their holder, and add a node called robot",
            )
        for source, target, relation, data in edges:
            self._add_edge(self._names[source], self._names[target], relation, data)
        self._direct_edges()
        robot = self._robot()
        for thing, holders in self._holders.items():
            self._place(thing, holders, robot)
        attributes = _cleaned(self._graph.attributes)
        extras: Data = {key: attributes[key] for key in SECTIONS if key in attributes}
        extras |= {key: _as_number(extras[key]) for key in NESTED_SECTIONS if key in extras}
        extras |= {"version": attributes.get(OURS)} if self._is_ours else {}
        passages = list(self._passages.values())
        return {"rooms": self._rooms, "passages": passages, "things": self._things, "robot": robot, **extras}

    def _relation(self, data: Data) -> tuple[str | None, Data]:
        data = _cleaned(data)
        key = next((key for key in _RELATION_KEYS if key in data), None)
        return (re.sub(r"[\s_-]+", " ", str(data.pop(key))).strip().lower().removeprefix("is ") if key else None), data

    def _add_node(self, node: Hashable, data: Data, *, is_joined: bool) -> None:
        name = str(data.pop("name", node) if _MADE_UP_ID.fullmatch(str(node)) and not self._is_ours else node)
        role_key = next((key for key in _ROLE_KEYS if str(data.get(key)).lower() in _ROLES), None)
        role = _ROLES[str(data.pop(role_key)).lower()] if role_key else None
        if not self._is_ours:
            type_key = next((key for key in _TYPE_KEYS if isinstance(data.get(key), str)), None)
            data = _flattened(data)
            data |= {"type": data.pop(type_key)} if type_key else {}
            data |= {key: _as_number(data[key]) for key in ("weight", "position", "pose", "floor") if key in data}
            if "position" not in data and data.keys() >= {"x", "y"}:
                data["position"] = [_as_number(data.pop("x")), _as_number(data.pop("y"))]
        if role is None:
            known = entry(type_name := str(data.get("type") or default_type(name)))
            is_room = is_joined or (known is not None and "room" in known.kind_of) or type_name.lower().endswith("room")
            role = "robot" if type_name.lower() == "robot" else "room" if is_room else "thing"
        if any(name in members for members in self._members.values()):
            name = f"{name}{node}"
        self._names[node] = name
        self._members[role][name] = data

    def _add_edge(self, source: str, target: str, relation: str | None, data: Data) -> None:
        known = (*_FORWARD, *_BACKWARD, *_BESIDE, *_JOINING)
        place = (f"the edge from {source} to {target}",)
        if relation is not None and relation not in known:
            hint = suggestion(relation, known) or ": use in, on, with, next_to or passage"
            raise Fault(place, f"the relation {relation!r} is not known{hint}")
        if source in self._rooms and target in self._rooms:
            if relation in _FORWARD or relation in _BACKWARD:
                raise Fault(place, f"rooms can only be joined by a passage, not by {relation!r}")
            self._add_passage(source, target, relation, data)
        elif relation in _JOINING:
            raise Fault(place, "a passage must join two rooms")
        elif relation in _BESIDE:
            if source not in self._things or target not in self._things:
                raise Fault(place, "only two things can be next to each other")
            beside = self._things[source].get("next_to", [])
            self._things[source]["next_to"] = [*(beside if isinstance(beside, list) else [beside]), target]
        elif relation == "at" and not self._robots.keys().isdisjoint((source, target)):
            robot, spot = (source, target) if source in self._robots else (target, source)
            self._robots[robot]["in" if spot in self._rooms else "at"] = spot
        elif relation is None or not self._graph.directed:
            how = (_FORWARD | _BACKWARD).get(relation or "")
            self._undirected[source].append((how, target))
            self._undirected[target].append((how, source))
        elif relation in _FORWARD:
            self._holders[source].append((_FORWARD[relation], target))
        else:
            self._holders[target].append((_BACKWARD[relation], source))

    def _add_passage(self, source: str, target: str, relation: str | None, data: Data) -> None:
        if source == target:
            return
        if self._is_ours:
            data.pop("id", None)  # GraphML's number for the edge
        if "door_key" in data:
            data["key"] = data.pop("door_key")
        if not self._is_ours:
            data = _passage_details(_flattened(data), source, target, is_door=relation == "door")
        if data.get("one_way") and not self._graph.directed:
            raise Fault((f"the edge between {source} and {target}",), "one_way needs a directed graph")
        ends = (source, target) if data.get("one_way") else frozenset((source, target))
        passage = self._passages.setdefault(ends, {"between": [source, target]})
        if data.get("door") == f"{source} {target} door" and passage.get("door") == f"{target} {source} door":
            del data["door"]  # the same door, seen from its other side
        for key, value in data.items():
            if value is not None and key == "direction":  # as seen from either end; the house format judges it
                passage[key] = value
            elif value is not None and passage.setdefault(key, value) != value:
                found = f"{described(passage[key])} and {described(value)}"
                raise Fault((f"the edges between {source} and {target}",), f"they disagree on {key!r}: {found}")

    def _direct_edges(self) -> None:
        """Where an edge has no direction, its holder is the end nearer to a room, or else the end that is fixed."""
        outwards = nx.DiGraph((holder, thing) for thing, holders in self._holders.items() for _, holder in holders)
        outwards.add_edges_from((name, other) for name, edges in self._undirected.items() for _, other in edges)
        outwards.add_nodes_from(roots := [*self._rooms, *self._robots])
        depth = {name: level for level, names in enumerate(nx.bfs_layers(outwards, roots)) for name in names}

        def rank(name: str) -> tuple[int, bool]:
            return depth[name], name in self._robots or (name in self._things and "portable" in self._traits(name))

        for name in depth:
            for how, other in self._undirected[name]:
                if rank(other) == rank(name):
                    raise Fault(
                        (f"the edge between {name} and {other}",), "use a directed edge to say which holds which"
                    )
                if rank(other) < rank(name):
                    self._holders[name].append((how, other))

    def _robot(self) -> Data:
        if len(self._robots) > 1:
            raise Fault((), f"there is more than one robot: {', '.join(self._robots)}")
        for name, data in self._robots.items():
            robot = {key: data[key] for key in _ROBOT_KEYS if key in data}
            for _, holder in self._holders.pop(name, ()):
                robot["in"] = holder
            if "in" not in robot:
                raise Fault((name,), "the robot needs an edge to the room that it is in")
            return robot | {"holding": []}
        if (start := self._graph.attributes.get("robot")) is None:
            raise Fault((), "the graph has no robot: add a node called robot with an edge to the room that it is in")
        return {"holding": [], **(start if isinstance(start, dict) else {"in": start})}

    def _place(self, thing: str, holders: list[tuple[str | None, str]], robot: Data) -> None:
        if thing not in self._things:
            raise Fault((thing,), f"a room cannot be inside {holders[0][1]!r}")
        # Scene graphs often tie a thing both to its room and to its table: the table says more.
        nearest = [pair for pair in holders if pair[1] not in self._rooms] or holders
        if len(named := dict.fromkeys(holder for _, holder in nearest)) > 1:
            raise Fault((thing,), f"it has more than one holder: {', '.join(named)}")
        how, holder = nearest[0]
        if holder in self._robots:
            robot["holding"].append(thing)
            return
        if how not in HOLDER_KEYS:
            traits = self._traits(holder) if holder in self._things else {"container"}
            how = "with" if "person" in traits else "in" if "container" in traits else "on"
        self._things[thing][how] = holder

    def _traits(self, thing: str) -> Iterable[str]:
        data = self._things[thing]
        if isinstance(data.get("traits"), list):
            return list(data["traits"])
        known = entry(str(data.get("type") or default_type(thing)))
        return known.traits if known else ()


def _passage_details(data: Data, source: str, target: str, *, is_door: bool) -> Data:
    """Of another tool's edge: its length, its door, and whatever bars it. Its other attributes are passed over."""
    telling = {key: value for key, value in data.items() if is_meaningful(key)}
    flags, rest, written = sort_keys(telling, (f"the edge from {source} to {target}",), frozenset(), ())
    details: Data = {"length": data.get("length", _as_number(data.get("weight", data.get("distance"))))}
    details |= {flag: value for flag, value in flags.items() if flag in ("one_way", *FAULTS, *_DOOR_KEYS)}
    details |= {"key": data["key"]} if "key" in data else {}
    details |= {"direction": rest["direction"]} if "direction" in rest else {}
    door = True if "door" in written.values() else data.get("door")  # as in `door: closed`
    if door is not False and (door or is_door or not details.keys().isdisjoint(_DOOR_KEYS)):
        details["door"] = door if isinstance(door, str) else f"{source} {target} door"
    return details


def _flattened(data: Data) -> Data:
    """Of a nested mapping, such as `states: {open: false}`, only what plans must obey is kept."""
    nested = [_cleaned(value) for value in data.values() if isinstance(value, dict)]
    inner = {key: value for each in nested for key, value in each.items() if is_meaningful(key)}
    return {key: value for key, value in (inner | data).items() if not isinstance(value, dict)}


def _cleaned(data: Data) -> Data:
    """Drop empty values, and read the lists, numbers and truth values that graph files often keep as text."""
    cleaned = {}
    for key, value in data.items():
        if hasattr(value, "tolist"):  # a numpy value
            value = value.tolist()
        elif isinstance(value, tuple | set | frozenset):
            value = list(value)
        if (
            value is None
            or (isinstance(value, float) and math.isnan(value))
            or (isinstance(value, str) and not value.strip())
        ):
            continue
        if isinstance(value, str) and key in _FLAGS:
            value = {"true": True, "false": False, "1": True, "0": False}.get(value.strip().lower(), value)
        elif isinstance(value, str) and key in ("length", *_ROBOT_NUMBERS):
            value = _as_number(value)
        elif isinstance(value, str) and key in ("aka", "traits"):
            value = [part.strip() for part in value.split(",")]
        cleaned[str(key)] = value
    return cleaned


def _as_number(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
