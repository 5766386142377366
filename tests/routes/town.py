"""A small town, and model-written directions for it."""

import random

import networkx as nx

from wayword.routes.maps.route_map import Pose, RouteMap

LANDMARKS = ["oak", "well", "mill", "inn"]
SPOKEN = {"oak": "tree", "well": "water", "mill": "sails", "inn": "pub"}  # no word is an attribute's own value
COUNTS = ["one", "two", "three"]


def town(seed, size=4):
    """A grid in which no landmark stands twice in a row or a column."""
    chance = random.Random(seed)
    rows, columns = chance.sample(range(size), size), chance.sample(range(size), size)
    graph = nx.grid_2d_graph(size, size)
    for x, y in graph:
        graph.nodes[x, y].update(x=x, y=y, landmark=LANDMARKS[(columns[x] + rows[y]) % 4])
    return nx.relabel_nodes(graph, lambda node: f"{node[0]},{node[1]}")


def records(graph, count, seed=0):
    chance, route_map, made = random.Random(seed), RouteMap(graph), []
    while len(made) < count:
        start = pose = chance.choice(route_map.poses)
        places, sentences = [start.place], []
        for _ in range(chance.choice([1, 1, 2])):
            degrees, turn = chance.choice([(0, ""), (90, "turn right and "), (270, "turn left and ")])
            if runs := route_map.runs[facing := route_map.turned(pose, degrees)]:
                run = chance.choice(runs)
                sight = SPOKEN[graph.nodes[run[-1]]["landmark"]]
                sentences.append(turn + chance.choice([f"walk to the {sight}", f"go {COUNTS[len(run) - 1]} blocks"]))
                places, pose = [*places, *run], Pose(run[-1], facing.heading)
        if sentences:
            made.append(
                {"text": ". ".join(sentences), "path": places, "heading": start.heading, "end_heading": pose.heading}
            )
    return made
