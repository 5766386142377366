"""Two jobs whose success cannot be seen, with robots whose probes are noisy."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import wayword
from wayword.logic.formulas import Step
from wayword.planner.execution.checks import Check
from wayword.planner.execution.progress import Done
from wayword.planner.execution.verification import VerifyingExecutor
from wayword.teaching import Example, SimulatedRobot
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.pddl.parser import parse_pddl
from wayword.worlds.world import World

LOCK_SLIPS = 0.5
DOOR_STICKS = 0.15  # an unlocked door does not open at a try
FALLS = {True: 0.02, False: 0.8}  # a poked stack, by whether its heavy block is at the bottom
BLOCKS = """(define (domain blocks) (:types block)
  (:predicates (on ?x ?y - block) (ontable ?x - block) (clear ?x - block) (heavy ?x - block))
  (:action stack :parameters (?x ?y - block)
    :precondition (and (ontable ?x) (clear ?x) (clear ?y) (not (= ?x ?y)))
    :effect (and (on ?x ?y) (not (ontable ?x)) (not (clear ?y))))
  (:action unstack :parameters (?x ?y - block)
    :precondition (and (on ?x ?y) (clear ?x))
    :effect (and (ontable ?x) (clear ?y) (not (on ?x ?y)))))"""
TOWER = "(exists (?x ?y ?z - block) (and (heavy ?x) (ontable ?x) (on ?y ?x) (on ?z ?y)))"


@dataclass(frozen=True, slots=True)
class Ending:
    says_done: bool
    is_met: bool  # in the true world
    steps: int


@dataclass(frozen=True, slots=True)
class Drill:
    """One world in which to train a policy."""

    set_up: Callable[[], SimulatedRobot]
    is_met: Callable[[World], bool]  # in the true world


@dataclass(frozen=True, slots=True)
class Job:
    example: Callable[[random.Random, bool], Example]
    attempt: Callable[[random.Random, Sequence[Check]], Ending]
    drill: Callable[[random.Random], Drill]
    actions: dict[str, int] = field(default_factory=dict)


class Doorman(SimulatedRobot):
    def __init__(self, world: World, chance: random.Random) -> None:
        super().__init__(world, ["locked"], slip=LOCK_SLIPS, seed=chance.getrandbits(32))
        self._luck = chance

    def act(self, step: Step) -> bool:
        return not (step.action == "open" and self._luck.random() < DOOR_STICKS) and super().act(step)


class Stacker(SimulatedRobot):
    """Its domain does not say what a poke does. Only one at the top of a stack of three can bring that down."""

    def __init__(self, world: World, chance: random.Random) -> None:
        super().__init__(world, ["heavy"])
        self._luck = chance

    def act(self, step: Step) -> bool:
        if step.action != "poke":
            return super().act(step)
        facts, stack = self.world.facts, [step.args[0]]
        for block in stack:
            stack += [fact[2] for fact in facts.matching("on", 0, block)]
        if len(stack) == 3 and self._luck.random() < FALLS[("heavy", stack[-1]) in facts]:
            for upper, lower in (stack[:2], stack[1:]):
                super().act(Step("unstack", (upper, lower)))
        return True


def _house(chance: random.Random, rooms: list[str], *, at_the_door: bool, locked: bool) -> tuple[World, str, list[str]]:
    """The house, its door, and the rooms on the robot's side of it."""
    *inner, beyond = chance.sample(rooms, chance.randint(3, len(rooms)))
    door, key, porch = f"{beyond} door", f"{chance.choice(['brass', 'iron', 'steel'])} key", chance.choice(inner)
    passages: list[object] = [[room, chance.choice(inner[:n])] for n, room in enumerate(inner) if n]
    passages.append({"between": [porch, beyond], "door": door, "open": False, "locked": locked, "key": key})
    holds_key = at_the_door and chance.random() < 0.7
    things = {key: {"type": "key"} | ({} if holds_key else {"in": chance.choice(inner)})}
    things |= {name: {"in": chance.choice(inner)} for name in chance.sample(["table", "chair", "lamp", "box"], 2)}
    robot = {"in": porch if at_the_door else chance.choice(inner), "holding": [key] if holds_key else []}
    data = {"rooms": [*inner, beyond], "passages": passages, "things": things, "robot": robot}
    return world_from_data(data, "house", Path()), door, inner


def _door_example(chance: random.Random, solved: bool) -> Example:
    world, door, _ = _house(chance, ["hall", "study", "cellar", "kitchen"], at_the_door=True, locked=solved)
    return Example(partial(Doorman, world, chance), ("locked", door), solved)


def _lock_up(chance: random.Random, checks: Sequence[Check]) -> Ending:
    rooms = ["lobby", "office", "garage", "bedroom", "attic", "pantry"]
    world, door, inner = _house(chance, rooms, at_the_door=False, locked=False)
    robot, room = Doorman(world, chance), chance.choice(inner)
    run = wayword.Run(robot, world, checks=checks)
    run.begin(f"lock the {door}, then go to the {room}")
    says_done = run.finish() == "done"
    return Ending(
        says_done, {("locked", door), ("robot_in", room)} <= set(robot.world.facts), len(run.executor.attempts)
    )


def _door_drill(chance: random.Random) -> Drill:
    """The door stands open, and the key lies on the floor."""
    door = {"between": ["lobby", "office"], "door": "office door", "open": True, "key": "key"}
    data = {
        "rooms": ["lobby", "office"],
        "passages": [door],
        "things": {"key": {"in": "lobby"}},
        "robot": {"in": "lobby"},
    }
    world = world_from_data(data, "house", Path())
    return Drill(partial(Doorman, world, chance), lambda end: ("locked", "office door") in end.facts)


def _blocks(names: list[str], heavy: str, *, stacked: bool) -> World:
    first, second, third, *others = names
    facts = [f"(ontable {name}) (clear {name})" for name in (others if stacked else names)]
    facts += [f"(ontable {first}) (on {second} {first}) (on {third} {second}) (clear {third})"] * stacked
    objects, start = " ".join(sorted(names)), " ".join([*facts, f"(heavy {heavy})"])
    return parse_pddl(BLOCKS, f"(define (problem p) (:domain blocks) (:objects {objects} - block) (:init {start}))")


def _stack_example(chance: random.Random, solved: bool) -> Example:
    names = chance.sample("abcd", chance.randint(3, 4))
    world = _blocks(names, names[0] if solved else chance.choice(names[1:]), stacked=True)
    return Example(partial(Stacker, world, chance), ("heavy", names[0]), solved, Stacker(world, chance).known())


def _stack_up(chance: random.Random, checks: Sequence[Check]) -> Ending:
    names = chance.sample("pqrstu", 3)
    robot = Stacker(_blocks(names, chance.choice(names), stacked=False), chance)
    goal = read_goal(TOWER, robot.world)
    executor = VerifyingExecutor(robot, robot.known(), checks)
    executor.begin(goal)
    while executor.step():
        pass
    return Ending(isinstance(executor.outcome, Done), robot.world.holds(goal), len(executor.attempts))


def _stack_drill(chance: random.Random) -> Drill:
    """Four blocks, of which the same one is always the heavy one."""
    world = _blocks(list("pqrs"), chance.choice("pqrs"), stacked=False)
    goal = read_goal(TOWER, world)
    return Drill(partial(Stacker, world, chance), lambda end: end.holds(goal))


JOBS = {
    "door": Job(_door_example, _lock_up, _door_drill),
    "stack": Job(_stack_example, _stack_up, _stack_drill, {"poke": 1}),
}
