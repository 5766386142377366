"""An adapted task for stable-baselines3's PPO: the potential as a reward, and a start by distillation."""

from __future__ import annotations

import math
import random
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from wayword.adapter.trained import Adapter
from wayword.arenas.arena import Arena, Goal, State, Task
from wayword.arenas.demonstrating import Estimate
from wayword.arenas.environment import ArenaEnv
from wayword.arenas.observations import observe, state_of
from wayword.learning.shaping import Memoryless, Potential, Shaped
from wayword.learning.training import Schedule, train

DISCOUNT = 0.5  # short-sighted, as the potential has looked ahead already
ENVIRONMENTS = 16
_SPREAD = 0.5  # of a distilled velocity
_ENTROPY = 0.1  # keeps distilled choices open to what PPO finds
_DISTILLED_STATES, _DISTILLING_EPOCHS, _BATCH = 4096, 30, 256


def potential_of(task: Task, estimate: Estimate) -> Potential:
    """Minus the estimated steps to the task's goal, scaled so that a usual episode starts near -1."""

    @lru_cache(maxsize=20_000)
    def at(state: State) -> float:
        return -estimate([state], task.goal)[0] * _scale(task.arena)

    return Memoryless(lambda observation: at(state_of(task.arena, observation)))


def shaped_environment(task: Task, potential: Potential) -> Shaped:
    """Pays the plain change in potential. Discounted, PPO's value network learns to cancel it, and the hint is lost."""
    return Shaped(ArenaEnv(task, anywhere=True), potential, discount=1)


def make_ppo(task: Task, estimate: Estimate, *, seed: int = 0, **settings: Any) -> PPO:
    """An untrained PPO on the shaped task, with settings that suit these small worlds unless others are given."""
    environments = DummyVecEnv([partial(shaped_environment, task, potential_of(task, estimate))] * ENVIRONMENTS)
    usual: dict[str, Any] = {"n_steps": 32, "batch_size": 256, "n_epochs": 5, "learning_rate": 0.003}
    usual |= {"gae_lambda": 0.6, "ent_coef": 0.05 if task.arena.actions else 0, "target_kl": 0.05}
    usual |= {"policy_kwargs": {"activation_fn": torch.nn.ReLU}}
    return PPO("MlpPolicy", environments, gamma=DISCOUNT, seed=seed, device="cpu", **usual | settings)


def distil(ppo: PPO, adapter: Adapter, source: Goal, task: Task, *, seed: int = 0) -> None:
    """Fits PPO's policy to the adapted policy, and its values to the potential. No step is taken in the world."""
    arena, chance = task.arena, random.Random(seed)
    states = [_state_on_the_way(task, chance) for _ in range(_DISTILLED_STATES)]
    seen = torch.from_numpy(np.stack([observe(arena, state) for state in states]))
    actions, steps = adapter.actions(states, source, task.goal), torch.tensor(adapter.steps_to_go(states, task.goal))
    values = DISCOUNT ** (steps - 1).clamp(min=0) + _scale(arena) * (1 - DISCOUNT**steps) / (1 - DISCOUNT)

    def loss(policy: ActorCriticPolicy, batch: Tensor) -> Tensor:
        chosen: Any = policy.get_distribution(seen[batch]).distribution
        if arena.actions:
            error = cross_entropy(chosen.logits, actions[batch].softmax(-1)) - _ENTROPY * chosen.entropy().mean()
        else:
            error = mse_loss(chosen.mean, actions[batch])
        total: Tensor = error + mse_loss(policy.predict_values(seen[batch])[:, 0], values[batch])
        return total

    schedule = Schedule(_DISTILLING_EPOCHS, learning_rate=0.02, weight_decay=0, seed=seed)
    train(lambda: ppo.policy, lambda _: torch.split(torch.randperm(len(states)), _BATCH), loss, schedule)
    if not arena.actions:
        torch.nn.init.constant_(ppo.policy.log_std, math.log(_SPREAD))


def _scale(arena: Arena) -> float:
    return 4 / arena.horizon


def _state_on_the_way(task: Task, chance: random.Random) -> State:
    """Things lie mostly where they start or where they are to end."""
    likely = tuple(chance.choice(ends) for ends in zip(task.start.points, task.goal, strict=True))
    return task.arena.random_state(chance, likely)
