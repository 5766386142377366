"""Worlds to and from networkx graphs and GraphML."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx

from wayword.logic.errors import InputError
from wayword.worlds.formats.faults import Fault
from wayword.worlds.formats.loading import world_from_rewritten
from wayword.worlds.formats.scene_graphs import (
    NESTED_SECTIONS,
    OURS,
    SECTIONS,
    Data,
    SceneGraph,
    house_from_scene_graph,
)
from wayword.worlds.formats.writing import world_data
from wayword.worlds.house.keys import HOLDER_KEYS
from wayword.worlds.house.model import House
from wayword.worlds.world import World


def from_networkx(graph: nx.Graph[Any]) -> World:
    """The house that a graph of rooms, things and a robot describes."""
    if not isinstance(graph, nx.Graph):
        raise InputError(f"expected a networkx graph, found {type(graph).__name__}")
    return _world(graph, "the graph", str(graph.name or "graph"), Path())


def to_networkx(world: World) -> nx.MultiDiGraph[str]:
    """A house as `from_networkx` reads it; any other world with its objects as nodes and its facts as edges."""
    return _house_graph(world) if isinstance(world, House) else _fact_graph(world)


def read_graphml(text: str, path: Path) -> World:
    if "<!DOCTYPE" in text:
        raise InputError(f"{path}: GraphML needs no <!DOCTYPE>, and its entities can expand without limit; remove it")
    try:
        graph = nx.parse_graphml(text)
        if OURS in graph.graph:
            _convert_values(graph, lambda value: json.loads(value) if _is_quoted(value) else value)
    except KeyError as error:
        raise InputError(f"{path}: not valid GraphML: {error} is not a known type or truth value") from None
    except RecursionError:
        raise InputError(f"{path}: not valid GraphML: it is nested too deeply") from None
    except (ParseError, nx.NetworkXError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not valid GraphML: {error}") from None
    for kind, attributes in ("node", graph.nodes.values()), ("edge", graph.edges.values()):
        for key, default in graph.graph.get(f"{kind}_default", {}).items():
            for data in attributes:
                data.setdefault(key, default)
    return _world(graph, str(path), path.stem, path.parent)


def graphml_text(world: House) -> str:
    """GraphML has no lists: they are written as JSON, and so is any text that would be taken for one."""
    graph = _house_graph(world)
    _convert_values(graph, lambda value: json.dumps(value) if isinstance(value, list) or _is_quoted(value) else value)
    graph.graph.update({key: json.dumps(graph.graph[key]) for key in NESTED_SECTIONS if key in graph.graph})
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *nx.generate_graphml(graph), ""])


def _world(graph: nx.Graph[Any], origin: str, name: str, folder: Path) -> World:
    scene = SceneGraph(dict(graph.nodes.items()), list(graph.edges(data=True)), graph.graph, graph.is_directed())
    try:
        if "pddl_domain" in graph.graph:
            raise Fault((), "it only pictures a PDDL world, and lacks its actions; use world.save and load_world")
        return world_from_rewritten(house_from_scene_graph(scene), name, folder)
    except Fault as fault:
        raise InputError(f"{origin}: {fault}") from None


def _house_graph(house: House) -> nx.MultiDiGraph[str]:
    data = world_data(house)
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.graph[OURS] = data["version"]
    graph.graph.update((key, data[key]) for key in SECTIONS if key in data)
    edges = [*_thing_edges(data["things"]), *_passage_edges(data["passages"])]
    for section, role in ("rooms", "room"), ("things", "thing"):
        graph.add_nodes_from((name, details | {"node_type": role}) for name, details in data[section].items())
    robot, name = data["robot"], "robot"
    while name in house.entities:
        name += "_"
    own = {key: value for key, value in robot.items() if key not in ("in", "at", "holding")}
    graph.add_node(name, node_type="robot", **own)
    edges += [(name, robot[key], {"relation": key}) for key in ("in", "at") if key in robot]
    edges += [(name, thing, {"relation": "holding"}) for thing in robot["holding"]]
    graph.add_edges_from(edges)
    return graph


def _thing_edges(things: dict[str, Data]) -> Iterator[tuple[str, str, Data]]:
    """Takes the relations out of each thing's details."""
    for name, details in things.items():
        yield from ((name, details.pop(key), {"relation": key}) for key in HOLDER_KEYS if key in details)
        yield from ((name, other, {"relation": "next_to"}) for other in details.pop("next_to", ()))


def _passage_edges(passages: list[Data]) -> Iterator[tuple[str, str, Data]]:
    for passage in passages:
        here, there = passage.pop("between")
        if "key" in passage:  # a multigraph uses that word for an edge's own number
            passage["door_key"] = passage.pop("key")
        yield here, there, passage | {"relation": "passage"}
        if not passage.get("one_way"):
            yield there, here, passage | {"relation": "passage"}


def _fact_graph(world: World) -> nx.MultiDiGraph[str]:
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(pddl_domain=world.domain.name, facts=[])
    graph.add_nodes_from((name, {"type": kind, "properties": []}) for name, kind in world.objects.items())
    for fact in world.facts:
        if len(fact) == 2:
            graph.nodes[fact[1]]["properties"].append(fact[0])
        elif len(fact) == 3:
            graph.add_edge(fact[1], fact[2], relation=fact[0])
        else:
            graph.graph["facts"].append(fact)
    return graph


def _convert_values(graph: nx.Graph[Any], convert: Callable[[Any], Any]) -> None:
    for data in (graph.graph, *graph.nodes.values(), *graph.edges.values()):
        data.update({key: convert(value) for key, value in data.items()})


def _is_quoted(value: object) -> bool:
    return isinstance(value, str) and value.startswith(("[", '"'))
