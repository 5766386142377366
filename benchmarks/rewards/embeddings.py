"""VIP and LIV on episodes whose layouts training never saw, and their uses other than as a reward."""

from __future__ import annotations

import copy
import random
from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np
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
        figures = model.judge([Clip.of(one, model.layout) for one in episodes])
    figures["pixel_rank_correlation"] = fmean(
        rank_correlation(-pixel_distances(one.frames[:-1], one.frames[-1]), torch.arange(len(one.actions)))
        for one in episodes
        if len(one.actions) > 1
    )
    figures |= _off_the_demonstrations(model, level, 10 if bench.quick else 200)
    if method == "liv":
        figures["prefers_right_to_swapped"] = fmean(_prefers_to_swapped(model, one) for one in episodes)
    return {"episodes": len(episodes)} | {name: round(value, 3) for name, value in figures.items()}


def _off_the_demonstrations(model: Vip, level: str, count: int) -> dict[str, float]:
    """Under random actions, the mean rank correlation of distance with the planner's steps to go; and the pixels'."""
    env, chance, found = rewards.filmed_level(level, first_person=False), random.Random(0), []
    for seed in range(_TEST_SEED, _TEST_SEED + count):
        observation, planner = env.reset(seed=seed)[0], LevelPotential(env.unwrapped)
        frames, to_go, picture = [env.render()], [-planner.reset(observation)], _picture_of_it_done(env)
        for action in chance.choices(range(7), k=_MOST_STEPS):
            seen, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                break
            frames.append(env.render())
            to_go.append(-planner.step(action, seen))
        if len(set(to_go)) > 1:
            learned = model.distances(np.stack(frames), observation["mission"] if model.method == "liv" else picture)
            both = torch.tensor(learned), pixel_distances(np.stack(frames), picture)
            found.append([rank_correlation(each, torch.tensor(to_go)) for each in both])
    names = "rank_correlation_off_demonstrations", "pixel_rank_correlation_off_demonstrations"
    return dict(zip(names, map(fmean, zip(*found, strict=True)), strict=True))


def _picture_of_it_done(env: Any) -> Any:
    """By the planner, in a copy of the level."""
    level = copy.deepcopy(env.unwrapped)
    planner = LevelPotential(level)
    planner.reset(level.gen_obs())
    while planner.possible and not planner.done and level.steps_remaining > 0:
        planner.step(action := planner.best_action(), level.step(action)[0])
    return level.render()


def pixel_distances(frames: Any, goal: Any) -> torch.Tensor:
    return torch.from_numpy(frames.astype("f") - goal).flatten(1).norm(dim=1)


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

    vip = checked_embedding(bench.model("vip", level))
    clumsy = [rewards.record(env, _clumsy(env.unwrapped, chance), seed=seed) for seed in range(shown // 3)]
    return {
        "random_actions": _successes(env, lambda _: [chance.randrange(7)], tries),
        "trajectory_optimisation": _successes(env, lambda mission: optimised(model, mission), max(tries // 10, 1)),
        "trajectory_optimisation_vip": _successes(
            env, lambda _: optimised(vip, _picture_of_it_done(env)), max(tries // 10, 1)
        ),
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
