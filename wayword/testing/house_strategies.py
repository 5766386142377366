"""Random houses, small enough to be searched whole."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.world import World

_ROOMS = ("hall", "kitchen", "study", "bedroom", "garage", "attic", "cellar", "office")
_COLORS = ("red", "blue", "green")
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
