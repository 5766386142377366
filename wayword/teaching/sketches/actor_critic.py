"""Actor-critic on the final reward, from short sketches to long, favouring the tasks that still fail."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import fields

import torch
from torch import Tensor, nn

from wayword.learning.training import Progress, Schedule, one_thread, train
from wayword.teaching.sketches.policies import Layout, Sketches, SketchPolicy
from wayword.teaching.sketches.rollouts import Played, Players, Turn

BATCH = 100  # episodes
DISCOUNT, TRACE_DECAY = 0.95, 0.9
ENTROPY = 0.02
LEARNING_RATE = 0.02
MASTERED = 0.8
# The share of the training over which stopping comes in. If symbols could stop before they were of any use, the last of
# a sketch would be left all the work, learn to do it, and fit no other sketch.
WEANING = 0.7
_REPORTS = 10
_CRITIC_WIDTH = 48


class Curriculum:
    """Longer sketches come in once all the shorter are mastered, or have had their share of the training."""

    def __init__(self, sketches: Sketches) -> None:
        self._lengths = {task: len(sketch) for task, sketch in sketches.items()}
        self._levels = sorted(set(self._lengths.values()))
        self._level = 0
        self.success = dict.fromkeys(sketches, 0.0)

    def draw(self, count: int, share_done: float, chance: random.Random) -> list[str]:
        overdue = share_done >= (self._level + 2) / (len(self._levels) + 2)
        if self._level + 1 < len(self._levels) and (overdue or all(self.success[t] >= MASTERED for t in self._open())):
            self._level += 1
        tasks = self._open()
        return chance.choices(tasks, [1.1 - self.success[task] for task in tasks], k=count)

    def record(self, tasks: Sequence[str], won: Sequence[bool]) -> None:
        for task, success in zip(tasks, won, strict=True):
            self.success[task] += 0.02 * (success - self.success[task])

    def _open(self) -> list[str]:
        return [task for task, length in self._lengths.items() if length <= self._levels[self._level]]


class _Learner(nn.Module):
    """The critic knows the task and the stage, since one symbol in one state is worth more in one task than another."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.policy = SketchPolicy(layout)
        self._lengths = torch.tensor([len(sketch) for sketch in layout.sketches.values()])
        self._longest = int(self._lengths.max())
        self.sight = nn.Linear(layout.inputs, _CRITIC_WIDTH)
        self.situations = nn.Parameter(torch.zeros(len(layout.sketches) * self._longest, _CRITIC_WIDTH))
        self.worth = nn.Parameter(torch.zeros(_CRITIC_WIDTH))

    def loss(self, played: Played, tasks: Tensor) -> Tensor:
        whole = Turn(*(torch.cat([getattr(turn, part.name) for turn in played.turns]) for part in fields(Turn)))
        situations = nn.functional.embedding(tasks[whole.episodes] * self._longest + whole.stages, self.situations)
        hidden = (self.sight(whole.seen[:, : self.sight.in_features]) + situations).relu()
        values = hidden @ self.worth / _CRITIC_WIDTH**0.5
        advantages = _advantages(played, values.detach(), self.policy.stop)
        scale = advantages.square().mean().sqrt() + 1e-6
        logs = self.policy(whole.seen, whole.networks, whole.may_stop)
        gain = logs.gather(1, whole.choices[:, None])[:, 0] * advantages / scale
        error = (values - values.detach() - advantages).square() / scale
        total: Tensor = (error - gain + ENTROPY * (logs.exp() * logs).sum(1)).sum()
        if self.policy.layout.sharing == "modular":
            unfinished = whole.stages + 1 == self._lengths[tasks[whole.episodes]]
            total = total + self._ending_loss(played, logs[unfinished])
        return total / len(logs)

    def _ending_loss(self, played: Played, unfinished: Tensor) -> Tensor:
        """The reward shows when the last symbol is done. It learns to stop then, for sketches in which more follows."""
        stop, won = self.policy.stop, torch.tensor(played.won)
        too_soon = -unfinished[:, :stop].logsumexp(1).sum()
        if not won.any():
            return too_soon
        at_the_end: Tensor = self.policy(played.last_seen[won], played.last_networks[won], won[won])
        return too_soon - at_the_end[:, stop].sum()


def _advantages(played: Played, values: Tensor, stop: int) -> Tensor:
    """Generalised advantage estimates. Stopping takes no time, so it is not discounted."""
    later_value, later_advantage = torch.zeros(2, len(played.won))
    found = []
    by_turn = torch.split(values, [len(turn.episodes) for turn in played.turns])
    for turn, value in zip(reversed(played.turns), reversed(by_turn), strict=True):
        later = later_value[turn.episodes] + TRACE_DECAY * later_advantage[turn.episodes]
        found.append(turn.rewards + torch.where(turn.choices == stop, 1, DISCOUNT) * later - value)
        later_value[turn.episodes], later_advantage[turn.episodes] = value, found[-1]
    return torch.cat(found[::-1])


def train_policy(
    players: Players, layout: Layout, episodes: int, seed: int, report: Callable[[Progress], object] | None = None
) -> SketchPolicy:
    curriculum, chance, names = Curriculum(layout.sketches), random.Random(seed), list(layout.sketches)
    firsts = range(0, episodes, BATCH)
    epochs = min(_REPORTS, len(firsts))
    parts = (firsts[len(firsts) * n // epochs : len(firsts) * (n + 1) // epochs] for n in range(epochs))

    def loss(learner: _Learner, first: int) -> Tensor:
        tasks = curriculum.draw(min(BATCH, episodes - first), first / episodes, chance)
        programs = {task: learner.policy.program(task, layout.sketches[task]) for task in set(tasks)}
        unstopped = round(len(tasks) * (1 - first / episodes / WEANING))
        played = players.play(learner.policy, tasks, [programs[task] for task in tasks], unstopped)
        curriculum.record(tasks, played.won)
        return learner.loss(played, torch.tensor(list(map(names.index, tasks))))

    schedule = Schedule(epochs, LEARNING_RATE, weight_decay=0.1, seed=seed)
    return train(lambda: _Learner(layout), lambda _: next(parts), loss, schedule, report=report).policy


def success_rates(policy: SketchPolicy, players: Players, sketches: Sketches, episodes: int) -> dict[str, float]:
    rates = {}
    with one_thread():
        for task, sketch in sketches.items():
            program, sizes = policy.program(task, sketch), [min(BATCH, left) for left in range(episodes, 0, -BATCH)]
            rates[task] = sum(sum(players.play(policy, [task] * n, [program] * n).won) for n in sizes) / episodes
    return rates
