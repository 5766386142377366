"""What each wrapper adds to a step: the same actions and layouts with and without it, resets included."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmarks.rewards.arms import Bench
from wayword import arenas, rewards
from wayword.rewards.potentials.in_babyai import LevelPotential


def step_costs(bench: Bench, levels: Sequence[str], learned: dict[str, str]) -> dict[str, Any]:
    """Microseconds a step. The planner's is timed under random actions and under its own, whose episodes are short."""
    steps = 100 if bench.quick else 4000
    chance = random.Random(0)
    aimless = [chance.randrange(7) for _ in range(steps)]
    found = {}
    for level in levels:
        bare = bench.maker("sparse", level)
        for name, actions in ("random", aimless), ("expert", _expert_actions(bare(), steps)):
            found[f"planner, {level}, {name}"] = _compare(bare, bench.maker("planner", level), actions)
    for method, level in learned.items():
        bare, shaped = (bench.maker(arm, level) for arm in ("sparse", method))
        found[f"{method}, {level}, random"] = _compare(bare, shaped, aimless[: steps // 4])
    for world in "rearrangement", "organiser", "navigation":
        bare = partial(arenas.ArenaEnv, world=world)
        (space := bare().action_space).seed(0)
        actions = [space.sample() for _ in range(steps)]
        found[f"planner, {world}, random"] = _compare(bare, lambda bare=bare: rewards.shape(bare()), actions)
    return found


def _compare(bare: Callable[[], Any], shaped: Callable[[], Any], actions: Sequence[Any]) -> dict[str, float]:
    """The least of five tries, each with a new environment and wrapper. The process has read the sentences before."""
    times = [[_timed(make(), actions) for make in (bare, shaped)] for _ in range(5)]
    alone, together = map(min, zip(*times, strict=True))
    return {"alone": round(alone, 1), "added": round(together - alone, 1), "ratio": round(together / alone, 2)}


def _timed(env: Any, actions: Sequence[Any]) -> float:
    started = time.process_time()
    env.reset(seed=0)
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    return (time.process_time() - started) / len(actions) * 1e6


def _expert_actions(level: Any, steps: int) -> list[int]:
    planner, actions = LevelPotential(level), []
    planner.reset(level.reset(seed=0)[0])
    for _ in range(steps):
        actions.append(planner.best_action())
        observation, _, terminated, truncated, _ = level.step(actions[-1])
        planner.step(actions[-1], observation)
        if terminated or truncated:
            planner.reset(level.reset()[0])
    return actions
