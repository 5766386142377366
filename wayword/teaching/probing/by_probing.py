"""Teaching a check of something that cannot be seen, from solved and unsolved examples that the robot may act on."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom
from wayword.logic.truth import ground
from wayword.planner.execution.checks import Check
from wayword.teaching.lessons import check_destination
from wayword.teaching.probing import check_file as files
from wayword.teaching.probing.hidden_facts import SimulatedRobot
from wayword.teaching.probing.probe_search import Bench, Example
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.world import World

__all__ = ["Example", "LearnedCheck", "SimulatedRobot", "learn_check", "load_check", "simulated_example"]
LONGEST_PROBE = 3


@dataclass(frozen=True, slots=True)
class LearnedCheck:
    check: Check
    accuracy: float  # on a new trial of each example
    snapshot_check: Check  # the same classifier on looks alone
    snapshot_accuracy: float
    trials: int

    def save(self, path: str | os.PathLike[str]) -> None:
        files.save_check(Path(path), self.check)


def learn_check(
    examples: Iterable[Example],
    *,
    longest: int = LONGEST_PROBE,
    actions: Mapping[str, int] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> LearnedCheck:
    """`actions` are those that the robot has beyond its domain's, with their numbers of arguments: {"poke": 1}."""
    if longest < 1 or any(arity < 0 for arity in (actions or {}).values()):
        raise InputError("the longest probe must have 1 step or more, and an action 0 arguments or more")
    if out is not None:
        check_destination(Path(out), files.KIND)
    listed = list(examples)
    for example in (example for example in listed if not isinstance(example, Example)):
        raise InputError(f"each example must be a wayword.teaching.Example, not a {type(example).__name__}")
    bench = Bench(listed)
    check, by_looks = bench.probing_check(longest, actions or {}), bench.snapshot_check()
    trials = bench.trials
    learned = LearnedCheck(check, bench.accuracy(check), by_looks, bench.accuracy(by_looks), trials)
    if out is not None:
        learned.save(out)
    return learned


def load_check(path: str | os.PathLike[str]) -> Check:
    return files.load_check(Path(path))


def simulated_example(world: World, fact: str) -> Example:
    """The world is the truth, and the robot in it cannot sense the fact's predicate. It is solved if the fact holds."""
    if not isinstance(atom := read_goal(fact, world), Atom):
        raise InputError(f"what is to be checked must be one fact, such as locked(gate), not {fact!r}")
    set_up = partial(SimulatedRobot, world, [atom.predicate])
    return Example(set_up, ground(atom, {}), world.holds(atom), set_up().known())
