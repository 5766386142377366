"""Playing sketches in many copies of an environment at once."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from wayword.logic.errors import InputError
from wayword.teaching.sketches.policies import Program, SketchPolicy
from wayword.teaching.spaces import Environment, action_list, require_signature, signature


@dataclass(frozen=True, slots=True)
class Turn:
    """One choice in each episode that is still going."""

    episodes: Tensor
    stages: Tensor  # the place in the sketch
    seen: Tensor
    networks: Tensor
    may_stop: Tensor
    choices: Tensor
    rewards: Tensor


@dataclass(frozen=True, slots=True)
class Played:
    turns: list[Turn]
    won: list[bool]  # for each episode: it ended with a reward
    last_seen: Tensor
    last_networks: Tensor


class Players:
    def __init__(self, make: Callable[[], Environment], seed: int) -> None:
        self._make, self._chance = make, random.Random(seed)
        self._generator = torch.Generator().manual_seed(self._chance.getrandbits(63))
        self._copies: list[Environment] = []
        self._add_copy()
        space, self.signature = self._copies[0].observation_space, signature(self._copies[0])
        self.actions = action_list(self._copies[0].action_space)
        try:
            self.inputs = spaces.flatdim(space)
        except (ValueError, NotImplementedError, gymnasium.error.Error):
            raise InputError(f"the observations must flatten to numbers, and {space} does not") from None
        is_flat = isinstance(space, spaces.Box | spaces.MultiBinary) and len(space.shape) == 1
        self._flat: Callable[[Any], Any] = np.asarray if is_flat else partial(spaces.flatten, space)

    def require_tasks(self, tasks: Iterable[str]) -> None:
        """Lets the environment refuse a task now, and not when the curriculum comes to it."""
        for task in tasks:
            self._copies[0].reset(options={"task": task})

    def close(self) -> None:
        for copy in self._copies:
            copy.close()

    @torch.no_grad()
    def play(
        self, policy: SketchPolicy, tasks: Sequence[str], programs: Sequence[Program], unstopped: int = 0
    ) -> Played:
        """One episode of each task. A symbol takes at least one action, and the episode ends when the last stops.

        In the first `unstopped` episodes, each symbol goes on to its limit.
        """
        require_signature(self._copies[0], policy.layout.signature, policy.layout.actions)
        while len(self._copies) < len(tasks):
            self._add_copy()
        starts = [copy.reset(options={"task": task})[0] for copy, task in zip(self._copies, tasks, strict=False)]
        seen = np.array(
            [[*self._flat(start), *each.context] for start, each in zip(starts, programs, strict=True)], "f"
        )
        stages, steps, won = [0] * len(tasks), [0] * len(tasks), [False] * len(tasks)
        networks, may_stop = np.array([program.networks[0] for program in programs]), np.zeros(len(tasks), bool)
        going, turns, stop = list(range(len(tasks))), [], policy.stop
        while going:
            rows = np.array(going)
            at_stage = torch.from_numpy(np.array(stages)[rows])
            given = torch.from_numpy(seen[rows]), torch.from_numpy(networks[rows]), torch.from_numpy(may_stop[rows])
            choices = torch.multinomial(policy(*given).exp(), 1, generator=self._generator)[:, 0]
            rewards, left = np.zeros(len(going), "f"), []
            for row, (number, choice) in enumerate(zip(going, choices.tolist(), strict=True)):
                program, is_over = programs[number], False
                if choice != stop:
                    observation, reward, ended, cut_off, _ = self._copies[number].step(self.actions[choice])
                    seen[number, : self.inputs] = self._flat(observation)
                    steps[number] += 1
                    is_over = ended or cut_off
                    if reward:
                        rewards[row], won[number] = float(reward), ended and float(reward) > 0
                if not is_over and (choice == stop or steps[number] >= program.limit):
                    stages[number], steps[number] = stages[number] + 1, 0
                if not is_over and stages[number] < len(program.networks):
                    networks[number] = program.networks[stages[number]]
                    may_stop[number] = steps[number] > 0 and len(program.networks) > 1 and number >= unstopped
                    left.append(number)
            turns.append(Turn(torch.from_numpy(rows), at_stage, *given, choices, torch.from_numpy(rewards)))
            going = left
        return Played(turns, won, torch.from_numpy(seen), torch.from_numpy(networks))

    def _add_copy(self) -> None:
        copy = self._make()
        if any(copy is other for other in self._copies):
            raise InputError("the function must make a new environment each time: several are played at once")
        copy.reset(seed=self._chance.getrandbits(31))
        self._copies.append(copy)
