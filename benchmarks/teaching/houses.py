"""Small random houses with many things that are nearly alike, for teaching in words."""

from __future__ import annotations

import random
from itertools import product
from pathlib import Path
from typing import Any

from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.house.model import House

ROOMS = ("kitchen", "study", "bedroom")
COLORS = ("red", "blue", "green")
DISHES = ("mug", "plate")
FOODS = ("apple", "potato")
ITEMS = (*DISHES, *FOODS, "book", "toy")
SURFACES = ("counter", "desk", "shelf", "bed")
CONTAINERS = ("cupboard", "box", "fridge")
DEVICES = ("lamp", "radio")


def house(chance: random.Random, items: int = 12) -> House:
    """No two things have both type and colour in common."""
    things: dict[str, dict[str, Any]] = {name: {"in": "kitchen"} for name in ("sink", "microwave")}
    things |= {name: {"in": chance.choice(ROOMS), "traits": ["surface"]} for name in SURFACES}
    for name in CONTAINERS:
        traits = ["container", *["cools"] * (name == "fridge")]
        things[name] = {"in": chance.choice(ROOMS), "traits": traits, "open": chance.random() < 0.5}
    things |= {
        name: {"in": chance.choice(ROOMS), "traits": [], "switched_on": chance.random() < 0.5} for name in DEVICES
    }
    things |= {name: {"type": "person", "in": chance.choice(ROOMS)} for name in ("Ann", "Bob")}
    things["knife"] = {"on": chance.choice(SURFACES)}
    for number, (kind, color) in enumerate(chance.sample(list(product(ITEMS, COLORS)), items), 1):
        place = chance.choice([*SURFACES, *SURFACES, *CONTAINERS])
        thing: dict[str, Any] = {"type": kind, "color": color, "on" if place in SURFACES else "in": place}
        thing["traits"] = ["portable", *["sliceable"] * (kind in FOODS)]
        things[f"{kind}{number}"] = thing | ({"clean": chance.random() < 0.4} if kind in DISHES else {})
    passages = [["hall", room] for room in ROOMS]
    data = {"rooms": ["hall", *ROOMS], "passages": passages, "things": things, "robot": {"in": "hall"}}
    world = world_from_data(data, "house", Path())
    assert isinstance(world, House)
    return world


def of_type(world: House, kinds: tuple[str, ...]) -> list[str]:
    return [name for name, entity in world.entities.items() if entity.type in kinds]
