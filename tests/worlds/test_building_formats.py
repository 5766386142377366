"""VirtualHome, ProcTHOR and Open-RMF files. The samples are model-written, after each format's own sources."""

import pytest

from tests.worlds.planning import solved
from wayword.logic.errors import InputError
from wayword.worlds.formats import load_world


def apartment(*more_edges, character=True):
    nodes = [
        (1, "livingroom", "Rooms", [], []),
        (2, "kitchen", "Rooms", [], []),
        (3, "doorjamb", "Doors", [], ["OPEN"]),
        (4, "door", "Doors", ["CAN_OPEN"], ["CLOSED"]),
        (5, "floor", "Floor", ["SURFACES"], []),
        (6, "kitchentable", "Furniture", ["SURFACES", "MOVABLE"], []),
        (7, "microwave", "Appliances", ["CAN_OPEN", "CONTAINERS", "HAS_SWITCH"], ["CLOSED", "OFF"]),
        (8, "plate", "Props", ["GRABBABLE", "SURFACES"], ["DIRTY"]),
        (9, "pie", "Food", ["GRABBABLE"], []),
        (10, "radio", "Electronics", ["HAS_SWITCH", "HAS_PLUG"], ["OFF", "PLUGGED_OUT"]),
        (11, "remote_control", "Electronics", ["GRABBABLE"], []),
        *[(12, "character", "Characters", [], [])] * character,
    ]
    edges = [(door, "BETWEEN", room) for door in (3, 4) for room in (1, 2)]
    edges += [(thing, "INSIDE", 2) for thing in range(5, 11)] + [(11, "INSIDE", 1)]
    edges += [(6, "ON", 5), (7, "ON", 6), (8, "INSIDE", 7), (9, "INSIDE", 7), (9, "ON", 8), *more_edges]
    edges += [(12, "INSIDE", 1), (12, "HOLDS_LH", 11)] * character
    return {
        "nodes": [dict(zip(("id", "class_name", "category", "properties", "states"), n, strict=True)) for n in nodes],
        "edges": [dict(zip(("from_id", "relation_type", "to_id"), edge, strict=True)) for edge in edges],
    }


def test_a_virtualhome_graph_keeps_holders_doors_and_hands():
    world = load_world(apartment())
    assert world.holders("pie9") == ["plate8", "microwave7", "kitchentable6", "kitchen2"]
    assert [world.entities[name].type for name in ("livingroom1", "kitchentable6")] == ["living room", "kitchen table"]
    assert {("holding", "remote_control11"), ("heats", "microwave7"), ("soilable", "plate8")} <= set(world.facts)
    assert solved("holding(pie9)", world)[:2] == ["open(door4)", "go(kitchen2)"]
    assert solved("switched_on(radio10)", world) is None
    assert "floor5" not in world.objects


def test_virtualhome_things_that_lie_on_each_other_still_load():
    assert load_world(apartment((8, "ON", 9))).holders("plate8")[-1] == "kitchen2"


def test_rooms_with_no_doors_between_them_are_warned_of():
    graph = apartment()
    graph["edges"] = [edge for edge in graph["edges"] if edge["relation_type"] != "BETWEEN"]
    graph["nodes"] = [node for node in graph["nodes"] if node["category"] != "Doors"]
    with pytest.warns(UserWarning, match="cannot leave"):
        load_world(graph)


def test_with_no_character_the_start_is_named_or_warned_of():
    with pytest.warns(UserWarning, match="starts in 'livingroom1'"):
        load_world({"init_graph": apartment(character=False)})
    assert ("robot_in", "kitchen2") in load_world(apartment(character=False), labels={"robot_in": "kitchen2"}).facts


def bungalow(**door):
    def outline(*corners):
        return [{"x": x, "y": 0, "z": z} for x, z in corners]

    def at(x, z):
        return {"position": {"x": x, "y": 1, "z": z}}

    rooms = {
        "Kitchen": outline((0, 0), (0, 6), (6, 6), (6, 3), (3, 3), (3, 0)),  # an L round the bathroom
        "Bathroom": outline((3, 0), (3, 3), (6, 3), (6, 0)),
        "LivingRoom": outline((0, 6), (0, 9), (6, 9), (6, 6)),
    }
    egg = {"id": "Egg|surface|0|1", "assetId": "Egg_2", "kinematic": False, **at(5.5, 3.4)}
    return {
        "rooms": [{"id": f"room|{n}", "roomType": kind, "floorPolygon": rooms[kind]} for n, kind in enumerate(rooms)],
        "walls": [{"roomId": f"room|{n}", "empty": True, "polygon": outline((0, 6), (6, 6))} for n in (0, 2)],
        "doors": [{"id": "door|0|1", "assetId": "Doorway_5", "room0": "room|0", "room1": "room|1", **door}],
        "objects": [
            {"id": "Fridge|0|0", "assetId": "Fridge_3", "kinematic": True, "children": [egg], **at(5.5, 3.4)},
            {"id": "2|0", "assetId": "Floor_Lamp_11", "kinematic": True, "isOn": False, **at(1, 8)},
            {"id": "Painting|2|1", "kinematic": True, **at(6.02, 8)},
        ],
        "metadata": {"agent": at(4, 1)},
    }


def test_a_procthor_house_is_joined_by_doors_and_missing_walls():
    world = load_world(bungalow(openness=0))
    assert world.holders("egg1") == ["fridge1", "kitchen1"]
    assert (world.holder("painting1"), world.entities["egg1"].attributes["id"]) == ("living room1", "Egg|surface|0|1")
    assert solved('switched_on("floor lamp1")', world)[:3] == ["open(door1)", "go(kitchen1)", "go(living room1)"]
    assert "open(fridge1)" in solved("holding(egg1)", world)
    assert solved("holding(painting1)", world) is None


def test_a_procthor_door_that_is_fixed_shut_bars_the_way():
    assert solved("robot_in(kitchen1)", load_world(bungalow(openness=0, openable=False))) is None


def depot():
    def both(a, b, **options):
        return [[a, b, options], [b, a, options]]

    ground = [
        [0, 0, {"name": "dock", "is_charger": True, "spawn_robot_name": "r1"}],
        [3, 4, {"name": ""}],
        [3, 6, {"name": "", "lift": "east"}],
        [9, 4, {"name": "stores"}],
    ]
    upper = [[3, 6, {"name": "", "lift": "east"}], [3, 4, {"name": "pantry"}]]
    lanes = [*both(0, 1, door_name="fire_door"), *both(1, 2), [1, 3, {}], [3, 0, {}]]
    levels = {"B1": {"vertices": ground, "lanes": lanes}, "L2": {"vertices": upper, "lanes": both(0, 1)}}
    return {"building_name": "depot", "levels": levels, "lifts": {"east": {"dims": [2, 2]}}, "doors": {}}


def test_an_open_rmf_graph_has_doors_lifts_and_one_way_lanes():
    world = load_world(depot())
    assert solved("robot_in(pantry)", world) == [
        "open(fire_door)",
        "go(B1 waypoint1)",
        "call(east)",
        "ride(east, pantry)",
    ]
    assert solved("robot_in(stores)", world)[-2:] == ["go(B1 waypoint1)", "go(stores)"]
    assert [world.entities[name].attributes["floor"] for name in ("dock", "pantry")] == [-1, 2]
    assert (world.number(("length", "dock", "B1 waypoint1")), world.holder("charger1")) == (5, "dock")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (apartment((9, "ON", 77)), "edges > item 17: no node has the id 77"),
        (bungalow(room1="room|9"), r"doors > item 1 > room1: no room has the id 'room\|9'"),
        ({"levels": {"L1": {"vertices": [[0, 0, {}]], "lanes": [[0, 4, {}]]}}}, "lanes > item 1.*from 0 to 0, found 4"),
        ({"levels": {"L1": {"vertices": [[0, 0, 0, "a"]], "walls": []}}}, "traffic editor's building file"),
    ],
)
def test_faults_name_their_place(data, words):
    with pytest.raises(InputError, match=words):
        load_world(data)
