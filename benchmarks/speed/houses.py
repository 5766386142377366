"""Generated houses of any size, and the same houses as plain STRIPS tasks for other planners."""

from __future__ import annotations

import math
import random
from typing import Any

Json = dict[str, Any]

_ROOMS = ("kitchen", "bedroom", "office", "lounge", "workshop")
_SURFACES = ("table", "counter", "desk")
_ITEMS = ("mug", "plate", "apple", "pen", "towel", "bottle", "toy", "phone")
_COLORS = ("red", "blue", "green", "white")

STRIPS_DOMAIN = """
(define (domain rooms)
  (:requirements :strips :typing)
  (:types spot item - object room surface - spot)
  (:predicates (robot_in ?r - room) (robot_at ?s - spot) (passage ?a ?b - room) (stands ?s - surface ?r - room)
               (on ?i - item ?s - surface) (holding ?i - item) (free))
  (:action enter :parameters (?to ?from - room ?s - spot)
    :precondition (and (robot_in ?from) (robot_at ?s) (passage ?from ?to))
    :effect (and (not (robot_in ?from)) (not (robot_at ?s)) (robot_in ?to) (robot_at ?to)))
  (:action approach :parameters (?to - surface ?r - room ?s - spot)
    :precondition (and (robot_in ?r) (robot_at ?s) (stands ?to ?r))
    :effect (and (not (robot_at ?s)) (robot_at ?to)))
  (:action pick :parameters (?i - item ?s - surface)
    :precondition (and (robot_at ?s) (on ?i ?s) (free))
    :effect (and (not (on ?i ?s)) (not (free)) (holding ?i)))
  (:action put :parameters (?i - item ?s - surface)
    :precondition (and (robot_at ?s) (holding ?i))
    :effect (and (not (holding ?i)) (on ?i ?s) (free))))
"""


def house(rng: random.Random, rooms: int, things: int, *, plain: bool = False) -> Json:
    """Rooms on a grid, joined by a random tree and a third of the other walls.

    Unless `plain`, a fifth of the passages have a closed door and each room has a closed cupboard.
    """
    names = [f"{rng.choice(_ROOMS)}{n}" for n in range(rooms)]
    side = math.ceil(math.sqrt(rooms))
    passages: list[Any] = []
    for n in range(1, rooms):
        walls = [n - 1] * bool(n % side) + [n - side] * (n >= side)
        rng.shuffle(walls)
        for other in walls if rng.random() < 1 / 3 else walls[:1]:
            door = {} if plain or rng.random() > 0.2 else {"door": f"door{len(passages)}", "open": False}
            passages.append({"between": [names[other], names[n]], **door})
    holders: Json = {}
    for room in names * (1 if plain else 2):
        holders[f"{rng.choice(_SURFACES)}{len(holders)}"] = {"in": room, "traits": ["surface"]}
    for room in [] if plain else names:
        holders[f"cupboard{len(holders)}"] = {"in": room, "traits": ["container"], "open": False}
    places, items = list(holders), {}
    for n in range(things - len(holders)):
        place = rng.choice(places)
        where = "in" if "open" in holders[place] else "on"
        items[f"{rng.choice(_ITEMS)}{n}"] = {where: place, "traits": ["portable"], "color": rng.choice(_COLORS)}
    return {"rooms": names, "passages": passages, "things": holders | items, "robot": {"in": rng.choice(names)}}


def with_trait(spec: Json, trait: str) -> list[str]:
    return [name for name, thing in spec["things"].items() if trait in thing["traits"]]


def errands(rng: random.Random, spec: Json, count: int = 3) -> list[tuple[str, str]]:
    """Things, each with a surface that it is not on."""
    surfaces = with_trait(spec, "surface")
    return [
        (
            item,
            rng.choice([surface for surface in rng.sample(surfaces, 2) if surface != spec["things"][item].get("on")]),
        )
        for item in rng.sample(with_trait(spec, "portable"), count)
    ]


def instruction(pairs: list[tuple[str, str]]) -> str:
    *first, last = [f"{item} on {surface}" for item, surface in pairs]
    return f"put {', '.join(first)} and {last}"


def add_books(rng: random.Random, spec: Json, count: int) -> None:
    surfaces = with_trait(spec, "surface")
    spec["things"] |= {f"book{n}": {"on": rng.choice(surfaces), "traits": ["portable"]} for n in range(count)}
    spec["things"]["shelf"] = {"in": rng.choice(spec["rooms"]), "traits": ["surface"]}


def add_vault(rng: random.Random, spec: Json) -> None:
    """A locked room that holds its own key, and a ring."""
    door = {"door": "vault door", "locked": True, "key": "vault key"}
    spec["passages"].append({"between": [rng.choice(spec["rooms"]), "vault"], **door})
    spec["rooms"].append("vault")
    spec["things"] |= {name: {"in": "vault", "traits": ["portable"]} for name in ("vault key", "ring")}


def add_rules(rng: random.Random, spec: Json, count: int, sparing: str) -> None:
    """Each about two kinds, and none about the kind of the thing that is spared."""
    kinds = [kind for kind in _ITEMS if not sparing.startswith(kind)]
    places = ["in a cupboard", *(f"on a {kind}" for kind in _SURFACES)]
    rules = [f"never put a {color} {kind} {place}" for color in _COLORS for kind in kinds for place in places]
    spec["rules"] = rng.sample(rules, count)


def add_locked_rooms(rng: random.Random, spec: Json, count: int) -> str:
    """A row of rooms, each with the key to the next. Gives the last."""
    before = rng.choice(spec["rooms"])
    for n in range(count):
        door = {"door": f"gate{n}", "locked": True, "key": f"key{n}"}
        spec["things"][f"key{n}"] = {"in": before, "traits": ["portable"]}
        spec["passages"].append({"between": [before, f"cell{n}"], **door})
        spec["rooms"].append(before := f"cell{n}")
    return before


def strips_problem(spec: Json, pairs: list[tuple[str, str]]) -> str:
    """For a plain house."""
    things, start = spec["things"], spec["robot"]["in"]
    surfaces, items = with_trait(spec, "surface"), with_trait(spec, "portable")
    facts = [f"(robot_in {start}) (robot_at {start}) (free)"]
    facts += ["(passage {0} {1}) (passage {1} {0})".format(*passage["between"]) for passage in spec["passages"]]
    facts += [f"(stands {name} {things[name]['in']})" for name in surfaces]
    facts += [f"(on {name} {things[name]['on']})" for name in items]
    return (
        f"(define (problem errands) (:domain rooms)\n"
        f"(:objects {' '.join(spec['rooms'])} - room {' '.join(surfaces)} - surface {' '.join(items)} - item)\n"
        f"(:init {' '.join(facts)})\n"
        f"(:goal (and {' '.join(f'(on {item} {surface})' for item, surface in pairs)})))"
    )


def strips_plan(spec: Json, steps: list[list[str]]) -> list[list[str]]:
    """House steps with the arguments that the STRIPS domain adds."""
    room = spot = spec["robot"]["in"]
    plan = []
    for action, first, *rest in steps:
        if action != "go":
            plan.append([action, first, *(rest or [spot])])
            continue
        is_room = first in spec["rooms"]
        plan.append(["enter" if is_room else "approach", first, room, spot])
        room, spot = first if is_room else room, first
    return plan
