"""The arms of the comparison. With a cache folder, models and runs are kept, so that a stopped benchmark resumes."""

from __future__ import annotations

import json
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.rewards import action_prior
from benchmarks.rewards.ppo import train_policy
from wayword import rewards
from wayword.agents.episodes import make_level
from wayword.learning.shaping import DISCOUNT
from wayword.rewards.models.methods import METHODS
from wayword.worlds.files import read_text, write_text

SMALL, PUT_NEXT, UNLOCK, VERBS = (
    f"BabyAI-{name}-v0" for name in ("PutNextLocalS5N3", "PutNextLocalS6N4", "UnlockLocal", "ActionObjDoor")
)
EPISODES = {"learn": 500, "pixl2r": 6000, "ella": 6000, "vip": 3000, "liv": 10_000}
DENSE_WEIGHT = 0.1
LONG_TRACE = 0.8  # GAE's lambda for a second sparse arm: a longer trace can suit a sparse reward better
LEARN_LEVELS = VERBS, PUT_NEXT, UNLOCK  # LEARN needs sentences whose actions differ, so one model learns from all


@dataclass(frozen=True)
class Bench:
    folder: Path
    quick: bool

    def kept(self, name: str, work: Callable[[], Any]) -> Any:
        if not (path := self.folder / f"{name}.json").exists():
            print(name, file=sys.stderr, flush=True)
            write_text(path, json.dumps(work()))
        return json.loads(read_text(path))

    def model(self, method: str, level: str) -> rewards.RewardModel:
        """Trained once, on the planner's episodes. The seeds share it."""
        like = "learn" if method == "prior" else method
        levels = LEARN_LEVELS if like == "learn" else (level,)
        if not (path := self.folder / f"{method} {' '.join(levels)}.safetensors").exists():
            count, epochs = (60, 1) if self.quick else (EPISODES[like], None)
            episodes = [episode for one in levels for episode in rewards.episodes_for(like, one, count)]
            if method == "prior":
                action_prior.train_prior(episodes, epochs).save(path)
            else:
                rewards.train_reward(method, episodes, out=path, epochs=epochs)
        return rewards.load_reward(path)

    def run(self, arm: str, level: str, seed: int, least: int, most: int) -> dict[str, Any]:
        changes = {"gae_lambda": LONG_TRACE} if arm == "sparse_long_trace" else {}

        def work() -> dict[str, Any]:
            make = self.maker(arm, level, seed)
            return train_policy(lambda: rewards.MissionView(make()), seed, least, most, **changes)

        found: dict[str, Any] = self.kept(f"{arm} {level} seed {seed} frames {least}-{most}", work)
        return found

    def maker(self, arm: str, level: str, seed: int = 0) -> Callable[[], Any]:
        """An arm's name has its parts: "dense_pixl2r", "ella_shuffled". The policy always sees the true mission."""
        parts = arm.split("_")
        model = next((self.model(part, level) for part in parts if part in (*METHODS, "prior")), None)
        sentence = _shuffler(level, seed) if "shuffled" in parts else action_prior.SENTENCE if arm == "prior" else None

        def make() -> Any:
            env = rewards.filmed_level(level, first_person=model.first_person) if model else make_level(level).unwrapped
            if "dense" in parts:
                env = rewards.Shaped(env, _coarse(env.unwrapped), discount=DISCOUNT, weight=DENSE_WEIGHT)
            return rewards.shape(env, sentence, model=model) if model or "planner" in parts else env

        return make


def _shuffler(level: str, seed: int) -> Callable[[Any], str]:
    """The sentence of another episode, drawn anew for each."""
    chance, env = random.Random(seed), make_level(level)
    sentences = sorted({env.reset(seed=draw)[0]["mission"] for draw in range(300)})
    return lambda observation: chance.choice([one for one in sentences if one != observation["mission"]])


def _coarse(level: Any) -> rewards.Potential:
    """What one would write by hand for put-next: blocks from the robot to the thing, and from there to the other."""

    def blocks(one: Any, other: Any) -> float:
        return float(abs(one[0] - other[0]) + abs(one[1] - other[1]))

    def of(_: Any) -> float:
        moved, fixed = (
            level.agent_pos if thing is level.carrying else thing.cur_pos
            for thing in (level.instrs.desc_move.obj_set[0], level.instrs.desc_fixed.obj_set[0])
        )
        return -blocks(level.agent_pos, moved) - blocks(moved, fixed)

    return rewards.Memoryless(of)
