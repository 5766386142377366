"""What a user may give as the ground that routes run over."""

from __future__ import annotations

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
    named = nx.relabel_nodes(nx.DiGraph(ground) if ground.is_directed() else nx.Graph(ground), str)
    if len(named) < len(ground):
        raise InputError("two nodes of the graph have the same name when written as text")
    return RouteMap(named)
