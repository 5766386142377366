"""VIP, LIV and PixL2R on the simulated arm, from pretrained encoders and from scratch."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from statistics import fmean
from typing import Any

import gymnasium
import numpy as np
import torch

from wayword.logic.errors import InputError

if not find_spec("panda_gym"):
    raise InputError("the arm needs its simulator: in the checkout, run `pip install '.[panda]'`")

from benchmarks.rewards.arms import Bench
from benchmarks.rewards.embeddings import pixel_distances
from benchmarks.rewards.panda import COLOURS, PushNamed
from benchmarks.rewards.ppo import CURVE_FRAMES, train_policy
from wayword import rewards
from wayword.rewards.models.reward_model import rank_correlation

SEEDS = 3, 4, 5
DEMONSTRATIONS, EPOCHS = 1500, 8
FRAMES, CAP = 2 * CURVE_FRAMES, 3 * CURVE_FRAMES  # a run goes on to the cap only until it has learned
ENVIRONMENTS = 4
SETTINGS: dict[str, Any] = {"n_steps": 64, "batch_size": 64, "n_epochs": 6, "ent_coef": 0.0}
WEIGHT = 0.1
_SHAKE = 0.3  # the spread of the noise on the demonstrator's actions
_TEST_SEED = 1_000_000


def measure(bench: Bench) -> dict[str, Any]:
    seeds, frames = ((0,), CURVE_FRAMES) if bench.quick else (SEEDS, FRAMES)

    def each_seed(name: str, work: Callable[[int], dict[str, Any]]) -> dict[str, list[Any]]:
        found = [bench.kept(f"panda {name} seed {seed}", partial(work, seed)) for seed in seeds]
        return {key: [one[key] for one in found] for key in found[0]}

    figures = {
        "seeds": seeds,
        "frames": frames,
        "ppo": {
            arm: each_seed(f"ppo {arm}", partial(learned, bench, arm, frames=frames))
            for arm in ("sparse", "liv", "liv_wrong", "pixl2r")
        },
        "correlations": {
            name: each_seed(name, partial(correlations, bench, name))
            for name in ("pixels", "liv", "liv_scratch", "vip", "pixl2r")
        },
    }
    ctypes.CDLL(None).fflush(None)  # else what the simulator printed would come after the figures
    return figures


def model_for(bench: Bench, name: str, seed: int) -> rewards.RewardModel:
    """Each seed trains its own, on the same demonstrations."""
    method, *parts = name.split("_")
    pretrained = "scratch" not in parts
    if not (path := bench.folder / f"panda {method} {'pretrained' if pretrained else 'scratch'} {seed}.model").exists():
        if not (folder := bench.folder / "panda demonstrations").exists():
            env, count = PushNamed(), 60 if bench.quick else DEMONSTRATIONS
            rewards.write_episodes(folder, [_demonstration(env, draw) for draw in range(count)])
        epochs = 1 if bench.quick else EPOCHS
        rewards.train_reward(method, folder, out=path, pretrained=pretrained, epochs=epochs, seed=seed)
    return rewards.load_reward(path)


def learned(bench: Bench, arm: str, seed: int, frames: int) -> dict[str, Any]:
    model = None if arm == "sparse" else model_for(bench, arm, seed)
    sentence = _other_colour if arm.endswith("wrong") else None

    def make() -> Any:
        env: Any = PushNamed()
        space = env.observation_space["state"]
        if model:
            env = rewards.shape(env, sentence, model=model, weight=WEIGHT if model.method == "liv" else None)
        return gymnasium.wrappers.TransformObservation(env, lambda seen: seen["state"], space)

    run = train_policy(
        make, seed, frames, frames if bench.quick or sentence else CAP, environments=ENVIRONMENTS, **SETTINGS
    )
    return run | {"completed": run["completed"][frames // CURVE_FRAMES - 1]}


def correlations(bench: Bench, name: str, seed: int) -> dict[str, float]:
    """Of the potential with nearness to the named block, within episodes of new layouts. No goal frame is counted."""
    model = None if name == "pixels" else model_for(bench, name, seed)

    def potentials(episode: rewards.Recording, goal: Any) -> Any:
        if model is None:
            return -pixel_distances(episode.frames, goal)
        return -torch.tensor(model.distances(episode.frames, goal)) if model.method == "vip" else model.along(episode)

    return {
        kind: round(fmean(rank_correlation(torch.as_tensor(potentials(*one))[:-1], near) for *one, near in trials), 3)
        for kind, trials in _trials(10 if bench.quick else 100).items()
    }


@cache
def _trials(count: int) -> dict[str, list[tuple[rewards.Recording, Any, torch.Tensor]]]:
    """Episodes, each with a picture of its task done, and how near the gripper was to the block before each action."""
    env, chance = PushNamed(), np.random.default_rng(0)
    trials: dict[str, list[Any]] = {"demonstrations": [], "random_actions": []}
    for seed in range(_TEST_SEED, _TEST_SEED + count):
        goal = _demonstration(env, seed).frames[-1]
        for kind, act in zip(trials, [lambda: _towards(env, chance), lambda: chance.normal(size=2)], strict=True):
            near: list[float] = []

            def policy(_: Any, act: Any = act, near: list[float] = near) -> Any:
                near.append(-float(np.linalg.norm(env.to_block())))
                return act()

            episode = rewards.record(env, policy, seed=seed)
            trials[kind] += [(episode, goal, torch.tensor(near))] if len(near) > 2 else []
    return trials


def _demonstration(env: PushNamed, seed: int) -> rewards.Recording:
    chance = np.random.default_rng(seed)
    return rewards.record(env, lambda _: _towards(env, chance), seed=seed)


def _towards(env: PushNamed, chance: np.random.Generator) -> Any:
    return env.to_block() / np.linalg.norm(env.to_block()) + chance.normal(0, _SHAKE, 2)


def _other_colour(observation: Any) -> str:
    colours = list(COLOURS)
    following = dict(zip(colours, [*colours[1:], colours[0]], strict=True))
    return " ".join(following.get(word, word) for word in observation["mission"].split())
