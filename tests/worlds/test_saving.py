import json
import shutil
from dataclasses import replace

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wayword.logic.errors import InputError
from wayword.worlds.formats import load_world
from wayword.worlds.pddl.parser import parse_pddl
from wayword.worlds.world import World

FORMATS = ["yaml", "json", "graphml"]
DOMAIN = """(define (domain Ferry) (:types Car Bike port) (:constants Home - port)
  (:predicates (At ?v - (either Car Bike) ?p - port) (lane ?a ?b - port) (reaches ?a ?b - port) (calm))
  (:functions (fare ?p - port) (total-cost))
  (:derived (reaches ?a ?b - port) (or (lane ?a ?b) (exists (?c - port) (and (lane ?a ?c) (reaches ?c ?b)))))
  (:action Sail :parameters (?a ?b - port) :precondition (and (calm) (reaches ?a ?b) (not (= ?b Home)))
    :effect (and (forall (?v - Car) (when (At ?v ?a) (and (not (At ?v ?a)) (At ?v ?b))))
                 (increase (total-cost) (+ 1.5 (fare ?b))))))"""
PROBLEM = """(define (problem crossing) (:domain Ferry) (:objects Mini - Car Île - port)
  (:init (calm) (At Mini Home) (lane Home Île) (= (fare Île) 3)) (:metric minimize (total-cost)))"""


def reloaded(world, path):
    world.save(path)
    return load_world(path)


def part_way():
    """The flat, with the robot at the shelf and the red mug in its hand."""
    return load_world("flat").changed(
        dict.fromkeys([("robot_at", "shelf"), ("holding", "mug1"), ("hands_free", "#0"), ("hot", "soup")], True)
        | dict.fromkeys([("placed", "mug1", "shelf"), ("in", "mug1", "shelf"), ("in", "mug1", "hall")], False)
        | dict.fromkeys([("hands_free", "#1"), ("cold", "soup"), ("locked", "cellar door")], False)
    )


@pytest.mark.parametrize("ending", FORMATS)
def test_a_house_part_way_through_a_plan(tmp_path, ending):
    world = part_way()
    again = reloaded(world, tmp_path / f"saved.{ending}")
    assert again == world != load_world("flat")
    assert again.spec().things == world.spec().things


@pytest.mark.parametrize("ending", FORMATS)
def test_skills_numbers_lifts_and_the_clock_are_kept(tmp_path, ending):
    changes = {("swabbed", "cedar ward"): True, ("out_of_order", "lift2"): True, ("battery",): 33.5}
    world = load_world("hospital").changed(changes | {("passage", "kitchen", "ground corridor"): False})
    world = world.with_now("23:59:30").with_speaker("Priya")
    for again in reloaded(world, tmp_path / f"saved.{ending}"), World.from_networkx(world.graph):
        assert again == world
        assert (again.clock, again.profile.speaker, again.skills) == (world.clock, "Priya", world.skills)
        assert set(map(repr, again.spec().passages)) >= {repr(way) for way in world.spec().passages if way.one_way}


def test_a_house_through_networkx(tmp_path):
    world = part_way()
    assert World.from_networkx(world.graph) == world
    (tmp_path / "graph.json").write_text(json.dumps(nx.node_link_data(world.graph, edges="edges")))
    assert load_world(tmp_path / "graph.json") == world


NAMES = st.sampled_from(["007", "12", "true", "null", "~", "?x", "a: b", "<<", "[x]", '"', "1e3", "robot", "room"]) | (
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)
)
VALUES = NAMES | st.booleans() | st.integers(-9, 9) | st.floats(-1e30, 1e30) | st.lists(NAMES, max_size=2)
KEYS = st.sampled_from(["color", "label", "kind", "name", "category", "x", "y", "size", "mass", "role", "layer"])


@pytest.mark.parametrize("ending", FORMATS)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=5, max_size=5, unique=True), st.dictionaries(KEYS, VALUES, max_size=3), NAMES)
def test_any_names_and_attributes_survive(tmp_path_factory, ending, names, attributes, word):
    here, there, door, box, key = names
    data = {
        "rooms": {here: {"type": word}, there: attributes},
        "passages": [{"between": [here, there], "door": door, "key": key, "type": word, "aka": [word], "size": word}],
        "things": {box: {"in": here, "type": word, "aka": [word], **attributes}, key: {"in": box, "traits": []}},
        "robot": {"in": there, "hands": 2},
        "rules": [word],
    }
    folder = tmp_path_factory.mktemp("world")
    (folder / "first.json").write_text(json.dumps(data))
    world = load_world(folder / "first.json")
    assert reloaded(world, folder / f"saved.{ending}") == world


@pytest.mark.parametrize("ending", ["yaml", "json"])
def test_a_pddl_world_keeps_its_spelling_costs_and_derived_predicates(tmp_path, ending):
    world = parse_pddl(DOMAIN, PROBLEM).changed({("At", "Mini", "Home"): False, ("At", "Mini", "Île"): True})
    again = reloaded(world, tmp_path / f"saved.{ending}")
    assert set(again.domain.supertypes("Car")) == {"Car", "Car or Bike", "object"}
    assert [kind for _, kind in again.domain.quantities["fare"]] == ["port"]
    domain = replace(again.domain, types=world.domain.types, quantities=world.domain.quantities)
    assert replace(again, domain=domain) == world


def test_a_damaged_pddl_world_is_refused(tmp_path):
    parse_pddl(DOMAIN, PROBLEM).save(path := tmp_path / "saved.json")
    path.write_text(path.read_text(encoding="utf-8").replace("(At Mini", "(At Minni"), encoding="utf-8")
    with pytest.raises(InputError, match=r"line \d+: pddl: problem.*did you mean 'Mini'"):
        load_world(path)


def test_a_pddl_world_as_a_graph():
    graph = parse_pddl(DOMAIN, PROBLEM).graph
    assert set(graph.edges(data="relation")) == {("Mini", "Home", "At"), ("Home", "Île", "lane")}
    with pytest.raises(InputError, match="lacks its actions"):
        World.from_networkx(graph)


def test_the_version_is_saved_and_a_lexicon_moves_with_its_world(tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "words.yaml").write_text("{}")
    load_world("flat", lexicon=old / "words.yaml").save(old / "saved.json")
    new = shutil.move(old, tmp_path / "new")
    assert json.loads((new / "saved.json").read_text())["version"] == 1
    assert load_world(new / "saved.json").lexicon_source == str((new / "words.yaml").resolve())


@pytest.mark.parametrize("name", ["saved.txt", "saved.graphml", "missing/saved.json"])
def test_what_cannot_be_saved_leaves_nothing(tmp_path, name):
    with pytest.raises(InputError, match="saved"):
        parse_pddl(DOMAIN, PROBLEM).save(tmp_path / name)
    assert not list(tmp_path.iterdir())
