"""A simulated robot that cannot sense some facts, and so cannot tell when a step fails to change them."""

from __future__ import annotations

import random
from collections.abc import Collection, Mapping
from dataclasses import replace

from wayword.logic.errors import InputError, suggestion
from wayword.logic.facts import Facts
from wayword.logic.formulas import Step
from wayword.planner.simulation import SimulatedHouse, possible_facts, world_after
from wayword.worlds.domain import Domain
from wayword.worlds.house.model import STATES, House, Thing
from wayword.worlds.live.robot import Observation
from wayword.worlds.world import World


def actions_on(predicates: Collection[str], domain: Domain) -> set[str]:
    """The actions, by the names that users see, that can change one of the predicates."""
    return {
        domain.signature(name)[0]
        for name, action in domain.actions.items()
        if any(atom.predicate in predicates for effect in action.effects for atom in effect.adds + effect.deletes)
    }


class SimulatedRobot:
    """`world` is the truth. A step on a `hidden` predicate seems to work, but with chance `slip` does nothing."""

    def __init__(self, world: World, hidden: Collection[str], *, slip: float = 0, seed: int = 0) -> None:
        domain, self._hidden = world.domain, {hidden} if isinstance(hidden, str) else set(hidden)
        choices = [s for s in STATES if s != "open"] if isinstance(world, House) else domain.fluents | domain.static
        for name in sorted(self._hidden.difference(choices)):
            raise InputError(f"{world.name} has no {name!r} that could be hidden{suggestion(name, choices)}")
        if not 0 <= slip <= 1:
            raise InputError(f"the chance of a slip must be from 0 to 1, not {slip}")
        self.world, self._slip, self._random = world, slip, random.Random(seed)
        self._unsure = actions_on(self._hidden, domain)

    def known(self) -> World:
        """The world as the robot may be told it: less the hidden facts that no step changes."""
        secret = self._hidden & self.world.domain.static
        facts = Facts(fact for fact in self.world.facts if fact[0] not in secret)
        return replace(self.world, facts=facts, shared={}) if secret else self.world

    def observe(self) -> Observation:
        if not isinstance(self.world, House):
            return {
                fact: fact in self.world.facts for fact in possible_facts(self.world) if fact[0] not in self._hidden
            }
        sight = SimulatedHouse(self.world).observe()
        return replace(sight, doors=self._veiled(sight.doors), things=self._veiled(sight.things))

    def act(self, step: Step) -> bool:
        following, is_unsure = world_after(step, self.world), step.action in self._unsure
        if following and not (is_unsure and self._random.random() < self._slip):
            self.world = following
        return is_unsure or following is not None

    def _veiled(self, things: Mapping[str, Thing]) -> dict[str, Thing]:
        return {
            name: replace(thing, states={state: on for state, on in thing.states.items() if state not in self._hidden})
            for name, thing in things.items()
        }
