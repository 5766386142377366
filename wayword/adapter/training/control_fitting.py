"""Trains an arena's distance and policy, on demonstrations that the planner makes."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from wayword.adapter.control import Control, relations
from wayword.adapter.training.reader_fitting import Settings
from wayword.arenas.arena import Action, Goal, State, Task
from wayword.arenas.demonstrating import plan_task
from wayword.arenas.triples import Triple
from wayword.learning.training import Checkpoint, Progress, Schedule, train
from wayword.logic.deadline import Deadline

_CONTROL_EPOCHS, _CONTROL_BATCH = 10, 256


def train_control(
    triples: Sequence[Triple],
    settings: Settings,
    checkpoint: Path | None = None,
    report: Callable[[Progress], object] | None = None,
) -> Control:
    """Squared error on the steps that a demonstration still took, and cloning of its actions."""
    arena = triples[0].source.arena
    states, sources, goals, actions, steps = zip(*_demonstrated(triples, settings), strict=True)
    from_source, from_goal = relations(arena, states, sources), relations(arena, states, goals)
    left = torch.tensor(steps, dtype=torch.float)
    taken = torch.tensor(actions) if arena.actions else torch.view_as_real(torch.tensor(actions, dtype=torch.cfloat))
    error = cross_entropy if arena.actions else mse_loss

    def loss(control: Control, batch: Tensor) -> Tensor:
        seen, acting = from_goal[batch], batch[left[batch] > 0]
        distance = 100 * mse_loss(control.steps_to_go(seen), left[batch]) / control.usual_steps**2
        cloned, adapted = control.policy(from_goal[acting]), control.adapted(from_source[acting], from_goal[acting])
        return distance + error(cloned, taken[acting]) + error(adapted, taken[acting])

    def batches(_: random.Random) -> Sequence[Tensor]:
        return torch.randperm(len(left)).tensor_split(-(-len(left) // _CONTROL_BATCH))

    schedule = Schedule(_CONTROL_EPOCHS, learning_rate=0.008, weight_decay=0.01, seed=settings.seed)
    digest = hashlib.sha256(repr((triples, settings)).encode()).hexdigest()
    saved = Checkpoint(checkpoint, digest) if checkpoint else None
    return train(partial(Control, arena), batches, loss, schedule, checkpoint=saved, report=report)


def _demonstrated(triples: Sequence[Triple], settings: Settings) -> list[tuple[State, Goal, Goal, Action, int]]:
    """Steps from random states, as a learner will stray there; half are to random goals, as triples may be few."""
    chance, arena = random.Random(settings.seed), triples[0].source.arena
    steps: list[tuple[State, Goal, Goal, Action, int]] = []
    while len(steps) < settings.demonstrated_steps:
        triple = chance.choice(triples)
        goal = triple.goal[: arena.movers] if chance.random() < 0.5 else arena.random_points(chance, arena.movers)
        shown = plan_task(Task(arena, triple.source.names, arena.random_state(chance, goal), goal), Deadline())
        for time, (state, action) in enumerate(zip(shown.states, (*shown.actions, 0), strict=True)):
            steps.append((state, triple.source.states[-1].points, goal, action, len(shown.actions) - time))
    return steps
