"""Keys that plainly mean a state, a trait or a bar."""

import networkx as nx
import pytest

from tests.worlds.planning import solved
from wayword.logic.errors import InputError
from wayword.worlds.formats import load_world
from wayword.worlds.world import World

DIRECT, DETOUR = ["go(shed)"], ["go(lawn)", "go(shed)"]


@pytest.fixture
def garden(tmp_path):
    def garden(path="", shed="", chest="open: true", rake=""):
        (tmp_path / "garden.yaml").write_text(
            f"rooms: {{patio: , lawn: , shed: {{{shed}}}}}\n"
            f"passages: [[patio, lawn], [lawn, shed], {{between: [patio, shed], {path}}}]\n"
            f"things:\n  chest: {{in: patio, {chest}}}\n  rake: {{in: chest, {rake}}}\n"
            "robot: {in: patio}\n"
        )
        return load_world(tmp_path / "garden.yaml")

    return garden


@pytest.mark.parametrize(
    "typed",
    [
        "shut: true",
        "isOpen: no",
        "status: Closed",
        "states: [CLOSED]",
        "closed",
        "lid: shut",
        "not_open: 1",
        "opened: false",
    ],
)
def test_a_lid_is_shut_in_any_words(garden, typed):
    assert solved("holding(rake)", garden(chest=typed))[:3] == ["go(chest)", "open(chest)", "pick(rake)"]


@pytest.mark.parametrize("typed", ["movable: false", "is_fixed: true", "static: yes", "can_be_portable: false"])
def test_a_thing_is_fixed_in_any_words(garden, typed):
    assert solved("holding(rake)", garden(rake=typed)) is None


@pytest.mark.parametrize(
    "typed",
    [
        "passable: false",
        "access: denied",
        "door: gate, needs_key: true",
        "obstructed: by a ladder",
        "status: out of service",
        "door: gate, locked",
        "door: gate, lock: locked",
        "door: gate, unlocked: false",
        "door: gate, broken: true",
    ],
)
def test_a_way_is_barred_in_any_words(garden, typed):
    assert solved("robot_in(shed)", garden(path=typed)) == DETOUR


def test_a_room_that_is_off_limits_is_not_entered(garden):
    assert solved("robot_in(shed)", garden(shed="off_limits: true")) is None


def test_a_person_has_no_faults_or_switches():
    things = {"Ivo": {"type": "guest", "traits": ["person"], "in": "gym", "disabled": True, "running": False}}
    ivo = load_world({"rooms": ["gym"], "things": things, "robot": {"in": "gym"}}).spec().things["Ivo"]
    assert (ivo.states, ivo.entity.attributes) == ({}, {"disabled": True, "running": False})


def test_fair_attributes_stay_attributes(garden):
    world = garden(path="surface: gravel", shed="clean: false", rake="power: 12, docked: true, height: 2, state: rusty")
    assert solved("robot_in(shed)", world) == DIRECT
    assert world.entities["rake"].attributes == {"power": 12, "docked": True, "height": 2, "state": "rusty"}
    assert garden(rake="tags: [dirty, long]").entities["rake"].attributes == {"tags": ("long",)}
    assert garden(rake="broken: true").entities["rake"].attributes == {"broken": True}


@pytest.mark.parametrize(
    ("part", "typed", "words"),
    [
        ("chest", "open:false", "line 4.*write open: false"),
        ("chest", "open: true, closed: true", "closed: this says the opposite of 'open'"),
        ("chest", "lokced: true", "did you mean 'locked'"),
        ("chest", "swiched_on: true", "did you mean 'switched_on'"),
        ("chest", "openable: true", "say open: true or open: false"),
        ("chest", "one_way: true", "only a passage can have"),
        ("rake", "traits: [portable], fixed: true", "the opposite of 'traits'"),
        ("rake", "weight: 3 kg", "a number of kg, with no unit"),
        ("rake", "wieght: 3", "did you mean 'weight'"),
        ("rake", "position: [1]", r"\[x, y\] in metres"),
        ("rake", "home: shde", "did you mean 'shed'"),
        ("chest", "is_locked: maybe", "expected true or false, found 'maybe'"),
        ("rake", "reachable: false", "forbid it in 'rules'"),
        ("shed", "accessible: false", "the robot or about wheelchairs"),
        ("path", "direction: forward", "write one_way: true"),
        ("path", "door: locked", "the door's name, not its state"),
        ("chest", "on_top_of: rake", "say it with 'in', 'on' or 'with'"),
        ("shed", "closed: true", "say so of its passages"),
        ("path", "length: 2,5", "write that with a point"),
        ("path", "is_locked: true", "only a door has 'is_locked'"),
        ("path", "door: gate, self_closing: true, open: true", "cannot be left open"),
    ],
)
def test_what_cannot_be_obeyed_is_refused(garden, part, typed, words):
    with pytest.raises(InputError, match=words):
        garden(**{part: typed})


@pytest.mark.parametrize(
    ("edge", "steps"),
    [
        ({"navigable": False}, DETOUR),
        ({"door": "locked"}, DETOUR),
        ({"properties": {"is_locked": "true"}}, DETOUR),
        ({"door_state": "closed"}, ["open(patio shed door)", "go(shed)"]),
        ({"surface": "gravel", "slope": 0.1}, DIRECT),
    ],
)
def test_edges_of_graphs_are_obeyed_too(edge, steps):
    graph = nx.DiGraph(robot="patio")
    graph.add_edges_from([("patio", "lawn"), ("lawn", "shed")], relation="passage", length=5)
    graph.add_edge("patio", "shed", relation="passage", **edge)
    assert solved("robot_in(shed)", World.from_networkx(graph)) == steps
