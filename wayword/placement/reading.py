"""A placer as a reader inside `wayword.plan`: the planner picks the thing up and puts it down, at the place found."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from wayword.grammar.generate.from_trees import listing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom, Does, Eventually, Formula, Step, all_of
from wayword.placement.judging import judge
from wayword.placement.mentions import MOST_CHARACTERS, Sentence
from wayword.placement.placer import FREE, Placement, Placer, load_placer
from wayword.placement.requests import without_courtesy
from wayword.placement.tabletop import MOST_THINGS, Tabletop, house_of, names_of, tabletop_of, with_position
from wayword.readers import Proposal
from wayword.results import Result
from wayword.worlds.world import World

BESIDE = 2  # in spacings: things any closer are next to each other


@dataclass(frozen=True)
class PlacementReader:
    placer: Placer

    def propose(self, text: str, world: World, limits: Formula, deadline: Deadline) -> Proposal:
        if len(text) > MOST_CHARACTERS:
            raise NotUnderstood(f"The placement model reads at most {MOST_CHARACTERS:,} characters.")
        text = without_courtesy(text)
        table = self._table(text, world)
        sentence = table.names.link(text)
        found, doubts = judge(self.placer, text, table)
        found = replace(found, to=(round(found.to[0], 4) + 0.0, round(found.to[1], 4) + 0.0))  # never -0.0
        self._check_neighbours(found, table, world, limits)
        doubts += self._doubts(text, sentence, table, world)
        put = Step("put", (found.thing, table.surface))
        goal = all_of([Eventually(Does(put.action, put.args)), Atom("placed", put.args)])
        said = _said(found, sentence, table, world)
        return Proposal(goal, said, found.belief, tuple(doubts), partial(_with_place, put, found))

    def _table(self, text: str, world: World) -> Tabletop:
        """Of the surfaces that it was trained on, the one that has most of the things named."""
        trained_on, loaded = self.placer.experience.surfaces, house_of(world).loaded
        tables = [tabletop_of(world, surface) for surface in trained_on if surface in loaded.things]
        if not tables:
            surfaces = listing([repr(surface) for surface in trained_on], "or")
            raise InputError(f"the placement model is for {surfaces}, which this world does not have")
        table = max(tables, key=lambda table: len(table.names.link(text).named))
        if len(table.positions) > MOST_THINGS:
            raise NotUnderstood(f"The placement model takes at most {MOST_THINGS} things on a surface.")
        return table

    def _check_neighbours(self, found: Placement, table: Tabletop, world: World, limits: Formula) -> None:
        """The planner sees only a `put`, so it cannot tell that a rule against `next_to` would be broken."""
        for other, point in table.positions.items():
            gap = math.dist(found.to, point) / self.placer.scale.spacing
            if other == found.thing or gap >= BESIDE:
                continue
            if gap < FREE:
                raise NotUnderstood("I found no free place on the table.")
            pair = [("next_to", found.thing, other), ("next_to", other, found.thing)]
            apart, together = (world.updated(dict.fromkeys(pair, value)) for value in (False, True))
            if apart.holds(limits) and not together.holds(limits):
                raise NotUnderstood(f"That would put {found.thing} next to {other}, which is forbidden.")

    def _doubts(self, text: str, sentence: Sentence, table: Tabletop, world: World) -> Iterator[str]:
        """Those that the rest of the house raises."""
        things = [thing for thing in house_of(world).loaded.things if thing != table.surface]
        if names_of(world, things).link(text).named != sentence.named:
            yield "Something elsewhere has a name like that."
        at, beside = table.positions, BESIDE * self.placer.scale.spacing
        unplaced = {thing for _, thing, _ in world.facts.matching("placed", 1, table.surface) if thing not in at}
        # One of two such things was put next to the other, which says nothing of its new position.
        pairs = [(one, other) for _, one, other in world.facts.of("next_to") if one in at and other in at]
        unplaced |= {one for one, other in pairs if math.dist(at[one], at[other]) > beside}
        if unplaced:
            yield f"I am not sure of the position of {listing(sorted(unplaced)[:5])}."


def load_reader(path: str | os.PathLike[str]) -> PlacementReader:
    return PlacementReader(load_placer(path))


def _with_place(put: Step, found: Placement, result: Result) -> Result:
    x, y = found.to
    return replace(result, world=with_position(result.world, found.thing, found.to), poses={put: {"x": x, "y": y}})


def _said(found: Placement, sentence: Sentence, table: Tabletop, world: World) -> str:
    """From the nearest of the other things named, or else from where it stands now."""
    name = Namer(Scene(world)).short
    others = [thing for thing in sentence.named if thing != found.thing]
    landmark = min(others, key=lambda thing: math.dist(found.to, table.positions[thing]), default=found.thing)
    (x, y), (from_x, from_y) = found.to, table.positions[landmark]
    ways = [(x - from_x, "to the right of", "to the left of"), (y - from_y, "behind", "in front of")]
    parts = [f"{abs(by):.2f} m {more if by > 0 else less}" for by, more, less in ways if abs(by) >= 0.005]
    where = f"{listing(parts) if parts else 'just'} {name(landmark) if others else 'where it is'}"
    return f"Put {name(found.thing)} {where}, at ({x:g}, {y:g}) on {name(table.surface)}."
