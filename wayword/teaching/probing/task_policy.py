"""A task policy, trained by trial with a learned check as its only reward."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import TypeAlias

from wayword.logic.errors import InputError
from wayword.logic.formulas import Fact, Step
from wayword.planner.execution.checks import Check
from wayword.planner.simulation import world_after
from wayword.teaching.probing.probe_search import probed
from wayword.teaching.world_steps import possible_steps
from wayword.worlds.live.belief import first_belief
from wayword.worlds.live.robot import Robot, outcome_of
from wayword.worlds.world import World

EPISODES, LONGEST = 1000, 7
_STEP_COST, _EXPLORING, _HOPE = 0.01, 0.1, 1.0
# The facts in sight, the number of steps taken, and those that showed no effect: they may have had a hidden one.
_Situation: TypeAlias = tuple[frozenset[Fact], int, tuple[Step, ...]]
_Action: TypeAlias = Step | None  # None is to stop
Reward: TypeAlias = Callable[[Robot, World], float]  # of the robot, and the world as it is seen, after the last step


@dataclass(frozen=True)
class TaskPolicy:
    """A table of action values, for the world that it was trained in."""

    known: World = field(repr=False)
    values: dict[_Situation, dict[_Action, float]] = field(default_factory=dict, repr=False)

    def perform(self, robot: Robot) -> tuple[Step, ...]:
        """The steps that it took. It stops in a situation that training never met, and checks nothing."""
        taken, _ = _episode(robot, self.known, lambda situation, _: _best(self.values.get(situation, {None: 0})))
        return tuple(action for _, action in taken if action)


def check_reward(check: Check, fact: Fact | None = None) -> Reward:
    """1 if the probe can be made and says that the fact holds. With no `fact`, of whatever is in its setting."""
    if fact is not None and (fact[0], len(fact) - 1) != (check.fact.predicate, len(check.fact.args)):
        raise InputError(f"the check is of {check}, which cannot tell whether {fact!r} holds")

    def reward(robot: Robot, world: World) -> float:
        check.require_fit(world)
        members = (world.members(kind) for _, kind in world.domain.predicates[check.fact.predicate])
        facts = [fact] if fact else [(check.fact.predicate, *args) for args in product(*members)]
        binding = next((found for each in facts if (found := check.binding(each, world)) is not None), None)
        return float(binding is not None and check.says(probed(robot, world, binding, check.probe)))

    return reward


def learn_policy(
    set_up: Callable[[], Robot],
    known: World,
    reward: Reward,
    *,
    episodes: int = EPISODES,
    longest: int = LONGEST,
    seed: int = 0,
) -> TaskPolicy:
    """`set_up` gives the robot at the start of an episode, which has up to `longest` steps. Rewards are from 0 to 1."""
    if min(episodes, longest) < 1:
        raise InputError("episodes and longest must each be 1 or more")
    if known.rules:
        raise InputError(f"{known.name} has standing rules, which a policy that learns by trial would break")
    steps, chance, table = possible_steps(known), random.Random(seed), _Table()

    def choose(situation: _Situation, world: World) -> _Action:
        if situation not in table.values:
            possible = [step for step in steps if situation[1] < longest and _has_effect(step, world)]
            table.values[situation] = dict.fromkeys([None, *chance.sample(possible, len(possible))], _HOPE)
        here = table.values[situation]
        return chance.choice(list(here)) if chance.random() < _EXPLORING else _best(here)

    for _ in range(episodes):
        taken, world = _episode(robot := set_up(), known, choose)
        table.learn(taken, reward(robot, world))
    return TaskPolicy(known, table.without_hope())


class _Table:
    """Each value is backed up from the outcomes as they were counted. What has not been tried is hoped to be best."""

    def __init__(self) -> None:
        self.values: dict[_Situation, dict[_Action, float]] = {}
        self._outcomes: dict[tuple[_Situation, _Action], Counter[_Situation | float]] = defaultdict(Counter)

    def learn(self, taken: list[tuple[_Situation, _Action]], reward: float) -> None:
        outcome: _Situation | float = reward
        for situation, action in reversed(taken):
            self._outcomes[situation, action][outcome] += 1
            self.values[situation][action] = self._value(situation, action, self.values, _HOPE)
            outcome = situation

    def without_hope(self) -> dict[_Situation, dict[_Action, float]]:
        values: dict[_Situation, dict[_Action, float]] = {}
        for situation in sorted(self.values, key=lambda situation: -situation[1]):
            values[situation] = {action: self._value(situation, action, values, 0) for action in self.values[situation]}
        return values

    def _value(
        self, situation: _Situation, action: _Action, values: dict[_Situation, dict[_Action, float]], prior: float
    ) -> float:
        """A stop counts the `prior` as one more reward, so that a few lucky or unlucky ones settle nothing."""
        counts = self._outcomes.get((situation, action), Counter())
        if action is None or not counts:
            return (prior + sum(each * n for each, n in counts.items() if not isinstance(each, tuple))) / (
                counts.total() + 1
            )
        later = (max(values[each].values()) * n for each, n in counts.items() if isinstance(each, tuple))
        return sum(later) / counts.total() - _STEP_COST


def _has_effect(step: Step, world: World) -> bool:
    following = world_after(step, world)
    return following is not None and bool(world.facts.changes_to(following.facts))


def _best(values: dict[_Action, float]) -> _Action:
    return max(values, key=values.__getitem__)


def _episode(
    robot: Robot, known: World, choose: Callable[[_Situation, World], _Action]
) -> tuple[list[tuple[_Situation, _Action]], World]:
    belief, taken = first_belief(known, robot.observe()), list[tuple[_Situation, _Action]]()
    situation: _Situation = frozenset(belief.world.facts), 0, ()
    while True:
        taken.append((situation, action := choose(situation, belief.world)))
        if action is None:
            return taken, belief.world
        worked, _ = outcome_of(robot.act(action))
        belief.see(robot.observe())
        (before, count, unseen), facts = situation, frozenset(belief.world.facts)
        situation = facts, count + 1, unseen + (action,) * (worked and facts == before)
