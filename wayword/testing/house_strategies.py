"""Random houses, small enough to be searched whole."""

from __future__ import annotations

from itertools import combinations
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.world import World

_ROOMS = ("hall", "kitchen", "study", "bedroom", "garage", "attic", "cellar", "office")
_COLORS = ("red", "blue", "green")
_SKILLS = {"wipe": "wiped", "polish": "polished", "stamp": "stamped"}
# Each type's traits, and the states that it may state.
_TYPES = {
    "mug": (("portable",), ("clean",)),
    "table": (("surface",), ()),
    "key": (("portable",), ()),
    "cupboard": (("container",), ("open",)),
    "box": (("portable", "container"), ("open",)),
    "lamp": ((), ("switched_on",)),
    "sink": (("container", "washes"), ()),
    "apple": (("portable", "sliceable"), ("cold",)),
    "knife": (("portable", "cuts"), ()),
    "stove": (("surface", "heats"), ()),
    "tray": (("portable", "surface"), ()),
    "person": (("person",), ()),
}


def houses(*, max_rooms: int = 4, max_things: int = 6) -> st.SearchStrategy[World]:
    """Houses with doors, locks, containers and people. Parts of one may be out of the robot's reach."""
    return house_files(max_rooms=max_rooms, max_things=max_things).map(
        lambda data: world_from_data(data, "house", Path())
    )


@st.composite
def house_files(draw: st.DrawFn, *, max_rooms: int = 4, max_things: int = 6) -> dict[str, Any]:
    """The same houses as the data of a world file."""
    rooms = [_ROOMS[n] if n < len(_ROOMS) else f"room{n}" for n in range(draw(st.integers(1, max_rooms)))]
    things: dict[str, dict[str, Any]] = {}
    for kind in draw(st.lists(st.sampled_from(list(_TYPES)), min_size=1, max_size=max_things)):
        traits, states = _TYPES[kind]
        holders = [name for name, thing in things.items() if {"surface", "container", "person"} & {*thing["traits"]}]
        holder = draw(st.sampled_from(holders[::-1] + rooms if "portable" in traits else rooms))
        holder_traits = things[holder]["traits"] if holder in things else ()
        preposition = "on" if "surface" in holder_traits else "with" if "person" in holder_traits else "in"
        thing: dict[str, Any] = {"type": kind, "traits": list(traits), preposition: holder}
        thing |= {state: draw(st.booleans()) for state in states}
        if "portable" in traits and draw(st.booleans()):
            thing["color"] = draw(st.sampled_from(_COLORS))
        number = 1 + sum(other["type"] == kind for other in things.values())
        things[f"{kind}{number}"] = thing

    pairs = {(draw(st.sampled_from(rooms[:n])), rooms[n]): None for n in range(1, len(rooms))}
    if len(rooms) > 2 and draw(st.booleans()):
        pairs[rooms[0], rooms[-1]] = None
    keys = [name for name, thing in things.items() if "portable" in thing["traits"]]
    passages = [draw(_passages(pair, f"door{n}", keys)) for n, pair in enumerate(pairs, 1)]
    robot = {"in": draw(st.sampled_from(rooms)), "hands": draw(st.sampled_from([1, 1, 2]))}
    return {"rooms": rooms, "passages": passages, "things": things, "robot": robot}


@st.composite
def _passages(draw: st.DrawFn, rooms: tuple[str, str], door: str, keys: list[str]) -> dict[str, Any]:
    passage: dict[str, Any] = {"between": list(rooms), "length": draw(st.sampled_from([1, 1, 2, 4, 0.5]))}
    state = draw(st.sampled_from(["doorless", "doorless", "open", "closed", "locked"]))
    if state != "doorless":
        passage |= {"door": door, "open": state == "open"}
    if state == "locked":
        passage |= {"locked": True, **({"key": draw(st.sampled_from(keys))} if keys else {})}
    return passage


@st.composite
def workplace_files(draw: st.DrawFn, *, max_rooms: int = 3, max_things: int = 3) -> dict[str, Any]:
    """The data of houses with skills, weights, a battery, a clock, lifts, one-way passages and doors that close."""
    rooms = [_ROOMS[n] if n < len(_ROOMS) else f"room{n}" for n in range(draw(st.integers(2, max_rooms)))]
    room = st.sampled_from(rooms)
    things: dict[str, dict[str, Any]] = {"table1": {"traits": ["surface"], "in": draw(room)}}
    for number in range(1, draw(st.integers(1, max_things)) + 1):
        kind = draw(st.sampled_from(["mug", "key", "tray"]))
        holder = draw(st.sampled_from([name for name in things if "surface" in things[name]["traits"]] + rooms))
        placing = {"on" if holder in things else "in": holder}
        things[f"{kind}{number}"] = {"traits": list(_TYPES[kind][0]), "weight": draw(st.integers(0, 4)), **placing}
    portable = list(things)[1:]
    robot: dict[str, Any] = {
        "in": draw(room),
        "hands": draw(st.integers(1, 2)),
        "speed": draw(st.sampled_from([1, 0.5])),
    }
    if draw(st.booleans()):
        robot["payload"] = draw(st.integers(1, 6))
    if draw(st.booleans()):
        robot |= {"battery": draw(st.sampled_from([0, 30, 60, 100])), "drain": draw(st.sampled_from([10, 20]))}
        things |= {"charger1": {"traits": ["charges"], "in": draw(room)}} if draw(st.booleans()) else {}
    if draw(st.booleans()):
        things["badge1"], robot["wearing"] = {"traits": ["portable"]}, ["badge1"]
    pairs = [pair for pair in combinations(rooms, 2) if draw(st.sampled_from([True, True, True, False]))]
    passages = [
        draw(_passages(pair, f"door{n}", portable + robot.get("wearing", []))) for n, pair in enumerate(pairs, 1)
    ]
    for passage in passages:
        passage["one_way"] = draw(st.sampled_from([False, False, False, True]))
        passage |= {"self_closing": True} if passage.get("open") is False and draw(st.booleans()) else {}
    lift = {"stops": [rooms[0], rooms[-1]], "call_seconds": 3, "floor_seconds": 2, "out_of_order": draw(st.booleans())}
    return {
        "now": draw(st.sampled_from(["09:00", "23:59:55"])),
        "rooms": rooms,
        "passages": passages,
        "lifts": {"lift1": lift} if draw(st.booleans()) else {},
        "things": things,
        "robot": robot,
        "skills": draw(_skills(sorted({name.rstrip("0123456789") for name in ["table1", *portable]}))),
    }


@st.composite
def _skills(draw: st.DrawFn, types: list[str]) -> dict[str, Any]:
    """Each gives its own state. It may need or undo that of an earlier one."""
    skills: dict[str, Any] = {}
    states: list[str] = []
    kinds = st.lists(st.sampled_from(types), min_size=1, max_size=2, unique=True)
    for name, state in list(_SKILLS.items())[: draw(st.integers(0, len(_SKILLS)))]:
        skill: dict[str, Any] = {"of": draw(kinds), "seconds": draw(st.sampled_from([1, 5]))}
        needs, gives = [draw(st.sampled_from(["near(?x)", "near(?x)", "holding(?x)"]))], [f"{state}(?x)"]
        if draw(st.booleans()):
            skill["with"] = draw(kinds)
            needs.append("holding(?y)")
        needs_earlier, undoes_earlier = draw(st.booleans()), draw(st.booleans())
        if states and needs_earlier:
            needs.append(f"{draw(st.sampled_from(['', 'not ']))}{draw(st.sampled_from(states))}(?x)")
        if states and undoes_earlier:
            gives.append(f"not {draw(st.sampled_from(states))}(?x)")
        skills[name] = skill | {"needs": " and ".join(needs), "gives": " and ".join(gives)}
        states.append(state)
    return skills
