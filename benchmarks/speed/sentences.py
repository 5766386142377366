"""Ordinary instructions about any house, made from its own names: jobs, in order or not, often with a prohibition."""

from __future__ import annotations

import random
from string import Formatter

from wayword.worlds.world import World

JOBS = (
    "put {item} on {surface}",
    "put {item} in {container}",
    "bring me {item}",
    "give {item} to {person}",
    "take {item} to {room}",
    "bring me {a_kind}",
    "put all the {kinds} on {surface}",
    "put everything on {surface} in {container}",
    "take everything out of {room}",
    "put {item} next to {item}",
    "wash {item}",
    "heat {item}",
    "switch on {device}",
    "switch off {device}",
    "open {openable}",
    "close {openable}",
    "close all the doors",
    "lock {lockable}",
    "go to {room}",
    "pick up {item}",
)
PROHIBITIONS = (
    "stay out of {room}",
    "never carry anything through {room}",
    "never open {openable}",
    "do not open anything",
    "do not touch {item}",
    "never put anything on {surface}",
    # floor
    "never carry anything hot into {room}",
    "never hold {item} while {openable} is open",
    "do not enter {room} until you have {item}",
    "keep {openable} closed",
)
_JOINS = (" and ", ", then ")


class Sentences:
    def __init__(self, world: World) -> None:
        def having(*predicates: str) -> list[str]:
            return [fact[1] for predicate in predicates for fact in world.facts.of(predicate)]

        def the(names: list[str]) -> list[str]:
            return [name if name[-1].isdigit() or world.is_person(name) else f"the {name}" for name in names]

        items = having("portable")
        kinds = sorted({world.entities[name].type for name in items if name[-1].isdigit()})
        self._words = {
            "item": the(items),
            "surface": the(having("surface")),
            "container": the(having("container")),
            "person": the(having("person")),
            "room": the(list(world.members("room"))),
            "device": the(having("switchable")),
            "openable": the(having("openable")),
            "lockable": the(having("key_of")),
            "a_kind": [f"a {kind}" for kind in kinds],
            "kinds": [f"{kind}s" for kind in kinds],
        }
        self._jobs, self._prohibitions = (list(filter(self._can_fill, group)) for group in (JOBS, PROHIBITIONS))

    def one(self, rng: random.Random) -> str:
        said: dict[str, list[str]] = {}

        def word(slot: str) -> str:
            """Often one that was said before, since that is how parts of a sentence come to conflict."""
            is_repeat = slot in said and rng.random() < 0.4
            said.setdefault(slot, []).append(found := rng.choice(said[slot] if is_repeat else self._words[slot]))
            return found

        def filled(patterns: list[str]) -> str:
            pieces = Formatter().parse(rng.choice(patterns))
            return "".join(text + (word(slot) if slot else "") for text, slot, _, _ in pieces)

        jobs = rng.choice(_JOINS).join(filled(self._jobs) for _ in range(rng.choice((1, 1, 2, 2, 3))))
        return f"{jobs}, but {filled(self._prohibitions)}" if rng.random() < 0.5 else jobs

    def _can_fill(self, pattern: str) -> bool:
        return all(self._words[slot] for _, slot, _, _ in Formatter().parse(pattern) if slot)
