"""Teach by rewards alone: try instructions, and keep the one that pays."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from numbers import Real

from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE
from wayword.planning import plan_goal, understand
from wayword.results import Result
from wayword.teaching.words.by_description import listed
from wayword.teaching.words.candidate_clauses import Clause, cost_of, instruction
from wayword.teaching.words.deeds import Stage
from wayword.teaching.words.inferred import MARGIN, MOST_RIVALS, Inferred
from wayword.teaching.words.searching import InstructionSearch, Trial
from wayword.worlds.world import World

Reward = Callable[[Result], float]

EPISODES = 3_000
_PLANNING_SECONDS = 5.0


def teach_by_rewards(
    reward: Reward,
    worlds: World | Iterable[World],
    *,
    episodes: int = EPISODES,
    enough: float = 1.0,
    seed: int = 0,
) -> Inferred:
    """The instruction with the highest mean reward over the worlds, of those tried. `reward` scores one episode.

    The search ends at a mean of `enough`, after `episodes`, or when `reward` raises EOFError. Raises InputError if
    nothing paid more than doing nothing.
    """
    trying = _Trying(reward, listed(worlds), episodes)
    search = InstructionSearch([Stage(world) for world in trying.worlds], random.Random(seed))
    best: Trial | None = None
    with suppress(EOFError):
        for trial in search.trials(trying.earn, trying.idle(), enough):
            best = trial
    if best is None:
        raise InputError(f"in {trying.episodes} episodes, no instruction earned more than doing nothing")
    rivals = [
        instruction(rival if each is clause else each for each in best.clauses)
        for clause in best.clauses
        for rival in search.rivals(clause)
        if cost_of([rival]) <= cost_of([clause]) + MARGIN
    ]
    return Inferred(
        instruction(best.clauses), tuple(rivals[:MOST_RIVALS]), trying.worlds[0], best.reward, trying.episodes
    )


class _Trying:
    def __init__(self, reward: Reward, worlds: Sequence[World], most: int) -> None:
        self._reward, self.worlds, self._most = reward, worlds, most
        self.episodes = 0
        self._idle: list[float] = []

    def idle(self) -> float:
        self._idle = [self._score(plan_goal(TRUE, world)) for world in self.worlds]
        return sum(self._idle) / len(self._idle)

    def earn(self, clauses: Sequence[Clause]) -> float | None:
        """What gains nothing in the first world where it does something is not tried in the others."""
        text, rewards = instruction(clauses), []
        has_acted = False
        for world, idle in zip(self.worlds, self._idle, strict=True):
            try:
                result = plan_goal(understand(text, world), world, timeout=_PLANNING_SECONDS)
            except InputError:
                return None
            if result.status != "plan":
                return None
            rewards.append(self._score(result) if result.steps else idle)
            if result.steps and not has_acted and rewards[-1] <= idle:
                return None
            has_acted |= bool(result.steps)
        return sum(rewards) / len(rewards)

    def _score(self, result: Result) -> float:
        if self.episodes >= self._most:
            raise EOFError
        score: object = self._reward(result)
        if not isinstance(score, Real) or not math.isfinite(score):
            raise InputError(f"a reward is a finite number; this one is {score!r:.60}")
        self.episodes += 1
        return float(score)
