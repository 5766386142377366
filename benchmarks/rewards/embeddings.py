"""VIP and LIV on episodes whose layouts training never saw, and their uses other than as a reward."""

from __future__ import annotations

import copy
import random
from collections.abc import Callable
from statistics import fmean
from typing import Any

import torch

from benchmarks.rewards.arms import EPISODES, Bench
from wayword import rewards
from wayword.rewards.models.reward_model import Clip, inferring, rank_correlation
from wayword.rewards.models.vip_liv import Vip, checked_embedding
from wayword.rewards.potentials.in_babyai import LevelPotential

_TEST_SEED = 1_000_000
_MOST_STEPS = 20
_SLIPS = 0.6  # the share of a clumsy teacher's actions that are random


def distances(bench: Bench, method: str, level: str) -> dict[str, Any]:
    """The planner's episodes are shortest ones, so the steps that one has left are the true steps to go."""
    model = checked_embedding(bench.model(method, level))
    trained_on = {_start(one) for one in rewards.episodes_for(method, level, 60 if bench.quick else EPISODES[method])}
    drawn = rewards.episodes_for(method, level, 30 if bench.quick else 600, seed=_TEST_SEED)
    episodes = [one for one in drawn if _start(one) not in trained_on]
    with inferring():
        figures = model.judge([Clip.of(one, model.layout.cells) for one in episodes])
    before_goal = [torch.tensor(model.along(one)[:-1]) for one in episodes]
    figures["rank_correlation_without_goal_frame"] = fmean(
        rank_correlation(values, torch.arange(len(values))) for values in before_goal if len(values) > 2
    )
    if method == "liv":
        figures["prefers_right_to_swapped"] = fmean(_prefers_to_swapped(model, one) for one in episodes)
    return {"episodes": len(episodes)} | {name: round(value, 3) for name, value in figures.items()}


def _start(episode: Any) -> bytes:
    return bytes(episode.frames[0].tobytes())


def _prefers_to_swapped(model: Vip, episode: Any) -> bool:
    """The hardest wrong sentence has the same two things, in each other's place."""
    moved, fixed = episode.sentence.removeprefix("put ").split(" next to ")
    right, wrong = (
        model.distances(episode.frames[-1:], said) for said in (episode.sentence, f"put {fixed} next to {moved}")
    )
    return right < wrong


def uses(bench: Bench, level: str) -> dict[str, float]:
    """The share of new episodes that LIV's sentence goal gets done in 20 steps, by each use."""
    model, env = checked_embedding(bench.model("liv", level)), rewards.filmed_level(level, first_person=False)
    shown, tries, epochs = (30, 2, 1) if bench.quick else (3000, 200, 8)
    chance = random.Random(0)

    def cloned(episodes: list[rewards.Recording], sharpness: float = 0) -> float:
        policy = rewards.clone(model, episodes, sharpness=sharpness, epochs=epochs)
        return _successes(env, lambda mission: [policy.act(env.render(), mission)], tries)

    def optimised(embedding: Vip, goal: Any) -> list[int]:
        search = {"samples": 4, "rounds": 1} if bench.quick else {}
        return rewards.optimise_actions(embedding, env, goal, seed=chance.getrandbits(32), **search)

    def picture() -> Any:
        """Of the task done, by the planner, in a copy of the level."""
        level = copy.deepcopy(env.unwrapped)
        planner = LevelPotential(level)
        planner.reset(level.gen_obs())
        while planner.possible and not planner.done and level.steps_remaining > 0:
            planner.step(action := planner.best_action(), level.step(action)[0])
        return level.render()

    vip = checked_embedding(bench.model("vip", level))
    clumsy = [rewards.record(env, _clumsy(env.unwrapped, chance), seed=seed) for seed in range(shown // 3)]
    return {
        "random_actions": _successes(env, lambda _: [chance.randrange(7)], tries),
        "trajectory_optimisation": _successes(env, lambda mission: optimised(model, mission), max(tries // 10, 1)),
        "trajectory_optimisation_vip": _successes(env, lambda _: optimised(vip, picture()), max(tries // 10, 1)),
        "cloning": cloned(rewards.planner_episodes(env, shown, seed=1)),
        "cloning_clumsy": cloned(clumsy),
        "weighted_regression_clumsy": cloned(clumsy, sharpness=2),
    }


def _clumsy(level: Any, chance: random.Random) -> Callable[[Any], int]:
    def act(observation: Any) -> int:
        if chance.random() < _SLIPS:
            return chance.randrange(7)
        planner = LevelPotential(level)
        planner.reset(observation)
        return planner.best_action()

    return act


def _successes(env: Any, choose: Callable[[str], list[int]], tries: int) -> float:
    def succeeds(seed: int) -> bool:
        mission, waiting = env.reset(seed=seed)[0]["mission"], list[int]()
        for _ in range(_MOST_STEPS):
            waiting = waiting or choose(mission)
            if env.step(waiting.pop(0))[1] > 0:
                return True
        return False

    return round(fmean(succeeds(_TEST_SEED + number) for number in range(tries)), 3)
