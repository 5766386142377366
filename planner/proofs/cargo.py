"""What a proof may take for granted in a house: a thing changes room only by being carried through the passages.

That follows from the actions only by way of every nest of containers that it could be put in, which no small projection
sees. So each thing that the goal names gets facts of its own for where it is: in which room, or carried.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Definition
from wayword.logic.formulas import Atom, Fact, Formula, Not, named_objects
from wayword.planner.analysis.normal_form import Rule, rules_of
from wayword.planner.analysis.travel import travel_of
from wayword.planner.instantiate.ground_task import Operator, Task
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.slice.subworld import Slice
from wayword.planner.temporal.ltlf import Bits, Node, every
from wayword.worlds.world import World

_MOST_THINGS = 3
_WHERE = "\0where"  # (thing, room), or (thing) while it goes along with the robot


class Cargo(NamedTuple):
    """A step that handles the thing may lift it in the robot's room, or set it down there."""

    carried: int
    lies: dict[int, int]  # the bit that the robot is in a room -> the bit that the thing is
    handlers: frozenset[Operator]
    implied: list[tuple[int, int]]  # a fact of the world, and the fact of where the thing is that follows from it
    holders: list[tuple[int, int]]  # a fact that the thing is in other cargo, and the fact that that is carried


def with_cargo(goal: Formula, part: Slice, deadline: Deadline) -> tuple[Task, list[Cargo]]:
    world = part.world
    named = [name for name in named_objects(goal) if name in part.objects] if _movers(world) else []
    things = [name for name in named if _may_move(world, name)][:_MOST_THINGS]
    if not things:
        return Grounder(goal, part, deadline).task(), []
    return _CargoGrounder(goal, part, deadline, things).task_and_cargo()


def _movers(world: World) -> list[Rule]:
    """The rules that move things. None are given unless things change room only by going along with the robot."""
    profile = world.profile
    is_house = profile.has_rooms and profile.has_holders and profile.has_hands
    if not is_house or travel_of(world).place_predicate != profile.robot_in:
        return []
    movers = [rule for rule in rules_of(world.domain).actions if profile.inside in rule.writes]
    return [] if any(profile.robot_in in rule.writes for rule in movers) else movers


def _may_move(world: World, name: str) -> bool:
    profile = world.profile
    chain = [name, *world.holders(name)]
    return any((trait, link) in world.facts for link in chain for trait in (profile.portable, profile.holding))


class _CargoGrounder(Grounder):
    def __init__(self, goal: Formula, part: Slice, deadline: Deadline, things: list[str]) -> None:
        super().__init__(goal, part, deadline)
        self._things, self._profile, self._places = things, part.world.profile, travel_of(part.world).edges
        # Otherwise a thing may come along without being carried, with a person who is led.
        self._by_hand_only = all(self._profile.holding in rule.writes for rule in _movers(part.world))
        self._rooms = [fact[1] for fact in self.possible.of(self._profile.robot_in)]
        self._starts = {thing: self._start_of(thing) for thing in things}
        self._things = [thing for thing in things if self._starts[thing]]
        for thing in self._things:
            for fact in [self._starts[thing], (_WHERE, thing), *((_WHERE, thing, room) for room in self._rooms)]:
                self.possible.add(fact)

    def _start_of(self, thing: str) -> Fact:
        """Empty for a thing that is neither in a room nor carried, such as a badge that is worn."""
        outermost = [thing, *self._world.holders(thing)][-1]
        if outermost in self._places:
            return _WHERE, thing, self._stand_in(outermost)
        return (_WHERE, thing) if (self._profile.holding, outermost) in self._world.facts else ()

    def task_and_cargo(self) -> tuple[Task, list[Cargo]]:
        task = self.task()
        bits, cargo = task.bits, []
        moving = {rule.action.name for rule in _movers(self._world) if rule.action}
        handlers = frozenset(step for step in task.operators if step.action.name in moving)
        for thing in self._things:
            lies = {bits.get((self._profile.robot_in, room), 0): bits[_WHERE, thing, room] for room in self._rooms}
            about = [fact for fact in bits if fact[1:2] == (thing,) and not bits[fact] & task.summary_facts]
            implied = [(bits[fact], bits.get(where, 0)) for fact in about if (where := self._implied(fact, True))]
            inside = [fact for fact in about if fact[0] in self._profile.containment and fact[2] in self._things]
            holders = [(bits[fact], bits[_WHERE, fact[2]]) for fact in inside]
            cargo.append(Cargo(bits[_WHERE, thing], lies, handlers, [pair for pair in implied if pair[1]], holders))
        return replace(task, initial=task.initial | sum(bits[self._starts[thing]] for thing in self._things)), cargo

    def fact(self, fact: Fact, value: bool) -> Node | Definition:
        meaning = super().fact(fact, value)
        if len(fact) < 2 or fact[1] not in self._things or not (where := self._implied(fact, value)):
            return meaning
        if isinstance(meaning, Definition):
            body = meaning.applied_to(Atom(fact[0], fact[1:]))
            meaning = self._state_condition(body if value else Not(body))
        bit = self._bits.get(where)
        return every([meaning, Bits(bit, 0) if value else Bits(0, bit)]) if bit else meaning

    def _implied(self, fact: Fact, value: bool) -> Fact | None:
        """The fact of where the thing is that must have the same value."""
        profile, (predicate, thing, *holder) = self._profile, fact
        if predicate in (profile.carried, profile.holding):
            return (_WHERE, thing) if value or (predicate == profile.carried and self._by_hand_only) else None
        if predicate not in profile.containment or holder[0] in self._summaries:
            return None
        if holder[0] in self._places and holder[0] in self._part.objects:
            return (_WHERE, thing, holder[0]) if value or predicate == profile.inside else None
        outermost = [holder[0], *self._world.holders(holder[0])][-1]
        standing = profile.inside, holder[0], self._stand_in(outermost)
        is_fixed = outermost in self._places and standing in self.initial and standing not in self._bits
        return (_WHERE, thing, self._stand_in(outermost)) if value and is_fixed else None
