"""What a user may give as the ground that routes run over."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import chain, count
from typing import Any, TypeAlias

import networkx as nx

from wayword.logic.errors import InputError
from wayword.routes.maps.house_map import house_map
from wayword.routes.maps.route_map import RouteMap
from wayword.worlds.house.model import House
from wayword.worlds.world import World

Ground: TypeAlias = "World | nx.Graph[Any]"


def map_of(ground: Ground) -> RouteMap:
    if isinstance(ground, House):
        return house_map(ground)
    if isinstance(ground, World):
        raise InputError("a PDDL world has no rooms and passages: from Python, give its map as a networkx graph")
    if not isinstance(ground, nx.Graph):
        raise InputError(f"expected a world or a networkx graph, found {type(ground).__name__}")
    names = _names(ground)
    return RouteMap(nx.relabel_nodes(nx.DiGraph(ground) if ground.is_directed() else nx.Graph(ground), names), names)


def _names(nodes: Iterable[Hashable]) -> dict[Hashable, str]:
    """Each node's text, numbered if another has the same, as 1 and "1" do. Strings keep their own."""
    named: dict[str, Hashable] = {}
    for node in sorted(nodes, key=lambda node: not isinstance(node, str)):
        tried = chain([str(node)], (f"{node} ({number})" for number in count(2)))
        named[next(name for name in tried if name not in named)] = node
    return {node: name for name, node in named.items()}
