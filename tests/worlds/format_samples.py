"""Small worlds in other tools' formats."""

import networkx as nx

PYROBOSIM = """\
robots:
  - {name: robot, location: bench0}
rooms:
  - {name: café, footprint: {type: polygon, coords: [[0, 0], [2, 0], [2, 2], [0, 2]]}}
  - {name: store, footprint: {type: box, dims: [1, 1]}, pose: {position: {x: 4, y: 5}}}
  - {name: yard, pose: {position: {x: 9, y: 5}}, color: }
hallways:
  - {room_start: café, room_end: store, is_open: False}
  - {room_start: store, room_end: yard, is_open: True, is_locked: True}
locations:
  - {category: bench, parent: café, is_locked: True}
  - {name: scraps, category: trash_can, parent: store, is_open: False, is_locked: True}
objects:
  - {category: pear, parent: bench0_left}
  - {category: pear, name: conference, parent: trash_can}
  - {category: pear, parent: {choices: [bench0, scraps], probabilities: [0.2, 0.8]}}
"""


def symbol(text):
    return ord(text[0]) << 56 | int(text[1:])


def dsg(*, poses=True):
    def node(text, layer, x, **attributes):
        return {"id": symbol(text), "layer": layer, "attributes": {"position": [x, 0, 0], **attributes}}

    nodes = [node("R0", 4, 0, name="R(0)", semantic_label=1), node("R1", 4, 6, name="", semantic_label=0)]
    nodes += [node(f"p{n}", 3, 2 * n) for n in range(4)]
    nodes += [node("O7", 2, 0, semantic_label=5), node("O8", 2, 6, semantic_label=9), node("O9", 2, 5.8, name="étui")]
    edges = ["R0 p0", "R1 p3", "p0 p1", "p1 p2", "p2 p3", "p1 O7", "p3 O8"]
    if poses:
        nodes += [node(f"a{n}", 2, 6 * n, type="AgentNodeAttributes") for n in (1, 0)]
        edges += ["a0 p0", "a1 p2"]
    pairs = [dict(zip(("source", "target"), map(symbol, edge.split()), strict=True)) for edge in edges]
    return {"layer_ids": [2, 3, 4], "nodes": nodes, "edges": pairs}


def scene_graph(kind=nx.DiGraph):
    graph = kind()
    graph.add_node("den", type="room")
    graph.add_node("mug1", color="red", clean="false", aka="my mug, old mug", note="")
    graph.add_edge("den", "küche", relation="passage", locked=True, weight=2)
    graph.add_edge("table", "küche", relation="in")
    graph.add_edge("küche", "mug1", relation="contains")
    graph.add_edge("mug1", "table", relation="on_top_of")
    graph.add_edge("spoon", "mug1")
    graph.add_edge("robot", "den", relation="in")
    graph.add_edge("robot", "pen", relation="holds")
    return graph
