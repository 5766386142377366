"""Other tools' formats."""

import copy
import json

import networkx as nx
import pytest

from tests.worlds.format_samples import PYROBOSIM, dsg, scene_graph
from wayword.logic.errors import InputError
from wayword.worlds.formats import load_world
from wayword.worlds.world import World


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        text = content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=False)
        (tmp_path / name).write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
        return tmp_path / name

    return write


def placings(world):
    return {name: f"{thing.preposition} {thing.holder}" for name, thing in world.spec().things.items()}


def test_pyrobosim(write):
    world = load_world(write("sim.yaml", PYROBOSIM))
    spec = world.spec()
    assert placings(world) == {
        "bench0": "in café",
        "scraps": "in store",
        "pear0": "on bench0",
        "conference": "in scraps",
        "pear2": "in scraps",
    }
    assert [(passage.door, passage.length) for passage in spec.passages] == [("hall_café_store", 5), (None, 5)]
    assert spec.doors["hall_café_store"].states == {"open": False}
    assert (spec.things["bench0"].states, spec.things["scraps"].states) == ({}, {"open": False, "locked": True})
    assert (spec.robot_in, spec.robot_at) == ("café", "bench0")


def test_pyrobosim_rooms_placed_by_each_other_and_joined_twice(write):
    text = """
    robots: [{location: a}]
    rooms:
      - {name: a, pose: {position: {x: 1, y: 1}, rotation_eul: {yaw: 90, angle_units: degrees}}}
      - {name: b, pose: {position: {x: 3}, relative_to: a}, footprint: {type: box, dims: [1, 1], offset: [2, 0]}}
    hallways:
      - {room_start: a, room_end: b, is_open: false, is_locked: true}
      - {room_start: b, room_end: a, name: back way}
    """
    spec = load_world(write("sim.yaml", text)).spec()
    assert spec.rooms["b"].attributes["position"] == (4, 3)
    assert [(passage.door, passage.length) for passage in spec.passages] == [("hall_b_a", 3.61)]
    assert "back way" in spec.doors["hall_b_a"].entity.aka


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PYROBOSIM.replace("room_end: yard", "room_end: yrd"), "line 9: hallways > item 2 > room_end.*'yard'"),
        (PYROBOSIM.replace("conference", "scraps"), "line 15.*used twice"),
        (PYROBOSIM.split("\n", 2)[2], "no 'robots'"),
        (PYROBOSIM.replace(", location: bench0", ""), "line 2.*pyrobosim would choose"),
        ("pear:\n  footprint: {type: circle}", "pyrobosim metadata.*no 'rooms'"),
    ],
    ids=["dangling", "repeated", "no robot", "no location", "metadata"],
)
def test_pyrobosim_faults(write, text, words):
    with pytest.raises(InputError, match=words):
        load_world(write("sim.yaml", text))


@pytest.mark.parametrize(
    ("start", "room"),
    [
        ("pose: {position: {x: 4.2, y: 4.8}}", "store"),
        ("pose: {position: {x: 2.5, y: 3}}", "between café and store"),
        ("location: hall_store_yard", "between store and yard"),
        ("location: store trash_can", "store"),
    ],
)
def test_a_pyrobosim_robot_starts_at_a_pose_in_a_hallway_or_at_a_query(write, start, room):
    text = PYROBOSIM.replace("location: bench0", start).replace("is_open: False}", "is_open: off, width: 1}")
    spec = load_world(write("sim.yaml", text)).spec()
    assert spec.robot_in == room
    assert spec.doors["hall_café_store"].states == {"open": False}


def test_an_object_that_pyrobosim_leaves_out_is_left_out_with_a_warning(write):
    with pytest.warns(UserWarning, match="'conference' is left out"):
        world = load_world(write("sim.yaml", PYROBOSIM.replace("parent: trash_can", "parent: yard")))
    assert "conference" not in world.objects


def test_spark_dsg_places_stand_for_rooms_until_there_are_any(write):
    graph = dsg()
    rooms = {node["id"] for node in graph["nodes"] if node["layer"] == 4}
    graph["nodes"] = [node for node in graph["nodes"] if node["id"] not in rooms]
    graph["edges"] = [edge for edge in graph["edges"] if rooms.isdisjoint([edge["source"], edge["target"]])]
    spec = load_world(write("map.json", graph)).spec()
    assert {room.type for room in spec.rooms.values()} == {"waypoint"}
    assert len(spec.passages) == len(spec.rooms) - 1 > 0


def test_spark_dsg_without_labels(write):
    world = load_world(write("map.json", dsg()))
    assert placings(world) == {"object7": "in room0", "object8": "in room1", "étui9": "in room1"}
    assert [(passage.between, passage.length) for passage in world.spec().passages] == [(("room0", "room1"), 6)]
    assert world.spec().robot_in == "room1"
    assert world.entities["object7"].aka == ("O(7)",)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("labels.yaml", "5: chair\n9: coffee_mug\n10:\n"),
        ("labels.json", {"objects": {"5": "chair", "9": "coffee mug"}}),
        ("labels.yaml", "label_names:\n  - {label: 5, name: chair}\n  - {label: 9, name: coffee_mug}\n"),
        ("labels.csv", "id;name\n5.0;chair\n9.0;coffee mug\n"),
        ("labels.csv", "name,red,id\nchair,0,5\n\ncoffee mug,0,9\n"),
    ],
)
def test_spark_dsg_label_tables(write, name, table):
    things = load_world(write("map.json", dsg()), labels=write(name, table)).spec().things
    assert (things["chair7"].traits, things["coffee mug8"].entity.type) == (("surface",), "coffee mug")


def test_a_label_table_with_no_names_is_refused(write):
    with pytest.raises(InputError, match="no row has a name"):
        load_world(write("map.json", dsg()), labels=write("labels.csv", "name,id\n,5\n"))


@pytest.mark.parametrize(
    ("text", "words"),
    [("version:\xa01\nrooms: [hall]", "line 1 has a no-break"), ("rooms:\n\t- hall", "line 2 is indented")],
)
def test_what_only_looks_like_a_space_is_named(write, text, words):
    with pytest.raises(InputError, match=words):
        load_world(write("house.yaml", text))


def test_spark_dsg_labels_in_the_file_and_in_python(write):
    path = write("map.json", dsg(poses=False) | {"metadata": {"labelspaces": {"_l2p0": [[5, "chair"]]}}})
    with pytest.raises(InputError, match="no agent poses"):
        load_world(path)
    world = load_world(path, labels={"rooms": {1: "kitchen"}, "robot_in": "kitchen0"})
    assert placings(world)["chair7"] == "in kitchen0"
    with pytest.raises(InputError, match="expected a label number, found 'chair'"):
        load_world(path, labels={"chair": 5})
    with pytest.raises(InputError, match="only for Spark-DSG"):
        load_world("flat", labels={5: "chair"})


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph])
def test_from_networkx(kind):
    graph = scene_graph(kind)
    before = copy.deepcopy(graph)
    world = World.from_networkx(graph)
    spec = world.spec()
    assert placings(world) == {"table": "in küche", "mug1": "on table", "spoon": "in mug1", "pen": "in None"}
    assert (spec.things["mug1"].states, world.entities["mug1"].aka) == ({"clean": False}, ("my mug", "old mug"))
    assert (spec.passages[0].length, spec.doors["den küche door"].states["locked"]) == (2, True)
    assert nx.utils.graphs_equal(graph, before)


@pytest.mark.parametrize("edges", ["links", "edges"])
def test_node_link(write, edges):
    path = write("graph.json", nx.node_link_data(scene_graph(nx.MultiDiGraph), edges=edges))
    assert load_world(path).facts == World.from_networkx(scene_graph()).facts


def test_node_link_with_positions_for_ids(write):
    nodes = [{"name": "kitchen"}, {"name": "robot"}, {"name": "cup"}, {"name": "cup"}]
    links = [{"source": 0, "target": target} for target in (1, 2, 3)]
    assert placings(load_world(write("g.json", {"nodes": nodes, "links": links}))) == dict.fromkeys(
        ["cup", "cup3"], "in kitchen"
    )


def test_graphml(write):
    path = write("graph.xml", "\n".join(nx.generate_graphml(scene_graph())))
    assert load_world(path).facts == World.from_networkx(scene_graph()).facts


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda graph: graph.remove_node("robot"), "has no robot"),
        (lambda graph: graph.remove_edge("robot", "den"), "needs an edge to the room"),
        (lambda graph: graph.remove_nodes_from(["den", "küche"]), "no node is a room"),
        (lambda graph: graph.add_edge("table", "mug1", relation="left of"), "'left of' is not known"),
        (lambda graph: graph.add_edge("table", "den", relation="in"), "more than one holder"),
        (lambda graph: graph.add_node("sock"), "sock: say where it is"),
    ],
)
def test_graph_faults(change, words):
    change(graph := scene_graph())
    with pytest.raises(InputError, match=words):
        World.from_networkx(graph)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("g.graphml", "<graphml><graph>", "not valid GraphML.*line 1"),
        ("g.graphml", '<!DOCTYPE a [<!ENTITY b "c">]><graphml/>', "DOCTYPE"),
        ("g.json", {"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}, "line 8.*no node has the id"),
        ("g.json", {"nodes": [{"id": "a"}, {"id": "a"}]}, "used twice"),
    ],
)
def test_bad_graph_files(write, name, content, words):
    with pytest.raises(InputError, match=words):
        load_world(write(name, content))
