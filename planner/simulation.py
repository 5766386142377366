"""A robot in a simulated house, which sees only its own room, fumbles, and has things moved behind its back."""

from __future__ import annotations

import math
import random
from dataclasses import replace
from itertools import product
from typing import TypeVar, cast

from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import Does, Fact, Step
from wayword.planner.replay import InvalidPlan, Replay
from wayword.worlds.domain import GroundAction
from wayword.worlds.house.model import House
from wayword.worlds.live.robot import Sight
from wayword.worlds.world import World

AnyWorld = TypeVar("AnyWorld", bound=World)
MAX_FACTS = 10_000


def possible_facts(world: World) -> list[Fact]:
    """Every fact that a step could change, going by types alone."""
    domain = world.domain
    columns = {name: [world.members(kind) for _, kind in domain.predicates[name]] for name in sorted(domain.fluents)}
    if sum(math.prod(map(len, members)) for members in columns.values()) > MAX_FACTS:
        raise InputError(f"{world.name} has over {MAX_FACTS:,} facts that could change, the limit for trials")
    return [(name, *args) for name, members in columns.items() for args in product(*members)]


def action_for(step: Step, run: Replay) -> GroundAction:
    """The arguments that users do not see are found from its precondition. Raises InvalidPlan if none will do."""
    world = run.start
    for action in world.domain.actions.values():
        count = len(step.args) - action.takes_text
        if world.domain.signature(action.name) != (step.action, count):
            continue
        shown, hidden = action.parameters[:count], action.parameters[count:]
        given = {var.name: arg for (var, _), arg in zip(shown, step.args, strict=False)}
        if all(given[var.name] in world.members(kind) for var, kind in shown):
            for values in run.trace.solutions(hidden, action.precondition, given):
                return GroundAction(
                    action.name, (*(values[var.name] for var, _ in action.parameters), *step.args[count:])
                )
    raise InvalidPlan(f"{step} cannot be taken")


def world_after(step: Step, world: AnyWorld) -> AnyWorld | None:
    """None if the step cannot be taken."""
    run = Replay(world.for_goal(Does(step.action, step.args)))
    try:
        run.take(action_for(step, run))
    except InvalidPlan:
        return None
    return cast(AnyWorld, run.solved().world)


class SimulatedHouse:
    """`world` is the truth. The robot sees its room, the doors of it, and all in it that nothing closed hides."""

    def __init__(self, house: World, *, sees_all: bool = False, failure_rate: float = 0, seed: int = 0) -> None:
        if not isinstance(house, House):
            raise InputError(f"{house.name} is a PDDL world, and only a house can be simulated")
        if not 0 <= failure_rate <= 1:
            raise InputError(f"the failure rate must be from 0 to 1, not {failure_rate}")
        self.world = house
        self._sees_all, self._failure_rate, self._random = sees_all, failure_rate, random.Random(seed)

    def floor_plan(self) -> House:
        """The house with its rooms, doors and rules, but none of its things: a start for a robot that must look."""
        spec = self.world.spec()
        doors = {name: replace(door, key=None) for name, door in spec.doors.items()}
        return self.world.rebuilt(replace(spec, doors=doors, things={}, robot_at=None))

    def observe(self) -> Sight:
        house, spec = self.world, self.world.spec()
        rooms = list(spec.rooms) if self._sees_all else [spec.robot_in]
        looked_in = [*rooms]
        seen = [name for name, thing in spec.things.items() if thing.holder is None or thing.holder in rooms]
        for name in seen:
            if self._sees_all or spec.things[name].states.get("open", True):
                looked_in.append(name)
                seen += [fact[1] for fact in house.facts.matching("placed", 1, name)]
        passages = tuple(passage for passage in spec.passages if not set(passage.between).isdisjoint(rooms))
        return Sight(
            spec.robot_in,
            spec.robot_at,
            {name: spec.things[name] for name in seen},
            tuple(looked_in),
            {passage.door: spec.doors[passage.door] for passage in passages if passage.door},
            passages,
            {room: spec.rooms[room] for room in [*rooms, *(room for passage in passages for room in passage.between)]},
            spec.hands,
            battery=spec.battery,
        )

    def act(self, step: Step) -> bool:
        following = world_after(step, self.world)
        if self._random.random() < self._failure_rate or following is None:
            return False
        self.world = following
        return True

    def move(self, thing: str, holder: str) -> None:
        """Someone else puts the thing, with its contents, in a room, or in, on or with another thing."""
        house, spec = self.world, self.world.spec()
        for name, choices in (thing, spec.things), (holder, {**spec.rooms, **spec.things}):
            if name not in choices:
                raise InputError(f"the house has nothing called {name!r} that will do{suggestion(name, choices)}")
        if thing in [holder, *house.holders(holder)]:
            raise InputError(f"{thing!r} cannot be put inside itself")
        things = {
            name: replace(other, next_to=tuple(each for each in other.next_to if each != thing))
            for name, other in spec.things.items()
        }
        things[thing] = replace(things[thing], holder=holder, preposition=house.preposition(thing, holder), next_to=())
        self.world = self.world.rebuilt(
            replace(spec, things=things, robot_at=None if spec.robot_at == thing else spec.robot_at)
        )

    def set_state(self, name: str, state: str, value: bool) -> None:
        """Someone else opens, locks, switches or soils something."""
        for word, choices in (name, self.world.entities), (state, self.world.loaded.states):
            if word not in choices:
                raise InputError(f"the house has no {word!r}{suggestion(word, choices)}")
        rival = {"open": "locked", "locked": "open", "hot": "cold", "cold": "hot"}.get(state) if value else None
        self.world = self.world.changed({(state, name): value, **({(rival, name): False} if rival else {})})
