"""One run of stable-baselines3's PPO, with the same settings for every arm, judged on the unshaped task."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import DummyVecEnv

from wayword.learning.shaping import DISCOUNT, succeeded

ENVIRONMENTS = 16
SETTINGS: dict[str, Any] = {
    "n_steps": 32,
    "batch_size": 256,
    "n_epochs": 4,
    "learning_rate": 0.002,
    "gae_lambda": 0.6,
    "ent_coef": 0.03,
    "policy_kwargs": {"activation_fn": torch.nn.ReLU, "optimizer_kwargs": {"eps": 1e-5, "fused": True}},
}
WINDOW, LEARNED = 100, 0.8  # a level is learned once this share of so many episodes in a row succeed
CURVE_FRAMES = 2048


class _Judge(BaseCallback):
    def __init__(self, least: int) -> None:
        super().__init__()
        self._least, self._latest = least, deque[bool](maxlen=WINDOW)
        self.completed = 0
        self.learned_at: int | None = None
        self.curve: list[tuple[float, int]] = []

    def _on_step(self) -> bool:
        for number in self.locals["dones"].nonzero()[0]:
            info = self.locals["infos"][number]
            self._latest.append(succeeded(self.locals["rewards"][number], not info["TimeLimit.truncated"], info))
            self.completed += self._latest[-1]
        if self.learned_at is None and len(self._latest) == WINDOW and sum(self._latest) >= LEARNED * WINDOW:
            self.learned_at = self.num_timesteps
        if self.num_timesteps % CURVE_FRAMES == 0:
            self.curve.append((sum(self._latest) / WINDOW, self.completed))
            return self.learned_at is None or self.num_timesteps < self._least
        return True


def train_policy(
    make: Callable[[], Any], seed: int, least: int, most: int, environments: int = ENVIRONMENTS, **changes: Any
) -> dict[str, Any]:
    """It stops once the level is learned, but not before `least` frames nor after `most`."""
    started = time.process_time()
    copies = DummyVecEnv([make] * environments)
    ppo = PPO("MlpPolicy", copies, gamma=DISCOUNT, seed=seed * 1000, device="cpu", **SETTINGS | changes)
    ppo.learn(most, judge := _Judge(least))
    copies.close()
    return {
        "learned_at": judge.learned_at,
        "success": [share for share, _ in judge.curve],
        "completed": [count for _, count in judge.curve],
        "cpu_seconds": round(time.process_time() - started, 1),
    }
