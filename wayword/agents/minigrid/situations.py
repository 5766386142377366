"""BabyAI as worlds of the common kind: one of all that a mission can speak of, and one for each situation."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from wayword.logic.facts import Facts
from wayword.logic.formulas import Fact
from wayword.worlds.domain import Domain
from wayword.worlds.files import read_text
from wayword.worlds.pddl.parser import parse_domain
from wayword.worlds.world import Entity, World

COLORS = ("red", "green", "blue", "purple", "yellow", "grey")  # in Minigrid's order
TYPES = {4: "door", 5: "key", 6: "ball", 7: "box"}  # by Minigrid's numbers
_FOLDER = Path(__file__).parent


class Kind(NamedTuple):
    """All that a mission can say of a thing."""

    type: str
    color: str
    bearings: tuple[str, ...] = ()


class Situation(NamedTuple):
    """The few things that matter to one job, named by the part that they play, so that situations repeat."""

    objects: tuple[tuple[str, str], ...]
    facts: frozenset[Fact]

    def world(self) -> World:
        return World(domain(), dict(self.objects), Facts(sorted(self.facts)), name="BabyAI")


def bearings(ahead: int, right: int) -> tuple[str, ...]:
    sideways = ("on_right",) if right > 0 else ("on_left",) if right < 0 else ()
    return sideways + (("in_front",) if ahead > 0 else ("behind",) if ahead < 0 else ())


@cache
def domain() -> Domain:
    return replace(parse_domain(read_text(_FOLDER / "domain.pddl"), "domain.pddl"), shown_as={"unlock": ("open", 1)})


@cache
def kinds() -> dict[str, Kind]:
    places = [bearings(*offset) for offset in product((0, 1, -1), repeat=2)]
    return {f"#{number}": Kind(*kind) for number, kind in enumerate(product(TYPES.values(), COLORS, places))}


@cache
def world_of_kinds() -> World:
    """One thing of each kind. A mission is grounded here, before its things have been seen."""
    return World(
        domain(),
        {name: kind.type for name, kind in kinds().items()},
        Facts((bearing, name) for name, kind in kinds().items() for bearing in kind.bearings),
        entities={name: Entity(kind.type, attributes={"color": kind.color}) for name, kind in kinds().items()},
        lexicon_source=str(_FOLDER / "lexicon.yaml"),
        name="BabyAI",
    )
