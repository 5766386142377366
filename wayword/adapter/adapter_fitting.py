"""Trains an adapter: its reader on the triples, and its control on demonstrations that the planner makes."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from wayword.adapter.change_mentions import SPECIAL, UNKNOWN, Token, WordVectors, tokens_of
from wayword.adapter.control import Control, relations
from wayword.adapter.moves import Move, common_moves, destinations, nearness
from wayword.adapter.predictor import Committee, encode
from wayword.adapter.trained import Adapter, ChangeReader
from wayword.arenas.arena import Action, Episode, Goal, State, Task
from wayword.arenas.demonstrating import plan_task
from wayword.arenas.triples import Triple
from wayword.learning.saving import checkpoint_file
from wayword.learning.training import Checkpoint, Progress, Schedule, train
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError

Reporter: TypeAlias = Callable[[str, Progress], object]
NETWORKS = ("reader", "control")
_BATCH = 64
_FEWEST_BATCHES = 60  # in an epoch: a few triples are gone over several times
_FORGOTTEN, _DROPPED = 0.25, 0.06  # the shares of words known only by their pretrained vector, and not at all
_SCRAPS = 0.15  # as a share of the triples
_CONTROL_EPOCHS, _CONTROL_BATCH = 10, 256


@dataclass(frozen=True, slots=True)
class Settings:
    epochs: int = 8
    demonstrated_steps: int = 80_000
    members: int = 3
    seed: int = 0


def train_adapter(
    triples: Sequence[Triple],
    vectors: WordVectors,
    settings: Settings,
    *,
    checkpoints: Path | None = None,
    report: Reporter | None = None,
) -> tuple[Adapter, int]:
    """The adapter, and how many triples it left out because no common move leads to their goal."""
    digest = hashlib.sha256(repr((triples, settings, vectors.table.float().sum())).encode()).hexdigest()
    saved = [Checkpoint(checkpoint_file(checkpoints, name), digest) if checkpoints else None for name in NETWORKS]
    reports = [report and partial(report, name) for name in NETWORKS]
    reader, left_out = train_reader(triples, vectors, settings, saved[0], reports[0])
    return Adapter(triples[0].source.arena, reader, train_control(triples, settings, saved[1], reports[1])), left_out


def remove_checkpoints(destination: Path) -> None:
    for name in NETWORKS:
        checkpoint_file(destination, name).unlink(missing_ok=True)


def train_reader(
    triples: Sequence[Triple],
    vectors: WordVectors,
    settings: Settings,
    checkpoint: Checkpoint | None = None,
    report: Callable[[Progress], object] | None = None,
) -> tuple[ChangeReader, int]:
    """Maximises the chance of all the anchors and moves that lead to the true goal."""
    moves = common_moves((triple.source.task, triple.goal) for triple in triples)
    cases = [(triple.source, tokens_of(triple.change, triple.source.names)) for triple in triples]
    vocabulary = tuple(dict.fromkeys([*SPECIAL, *(token.word for _, tokens in cases for token in tokens)]))
    scraps = _scraps(cases, random.Random(settings.seed))
    goals = [triple.goal for triple in triples] + [source.task.goal for source, _ in scraps]
    cases += scraps
    inputs, right = encode(cases, vocabulary, vectors), _right_moves([source for source, _ in cases], goals, moves)
    usable = right.flatten(2).any(2).all(1).nonzero()[:, 0].tolist()
    if len(usable) == len(scraps) or len(moves) == 1:
        raise InputError("no two of the triples move a goal in the same way, so there is nothing to learn from them")
    lengths = [len(tokens) for _, tokens in cases]

    def batches(chance: random.Random) -> list[Tensor]:
        listed = usable * -(-_FEWEST_BATCHES * _BATCH // len(usable))
        listed.sort(key=lambda case: lengths[case] + chance.uniform(0, 10))  # Like lengths need less padding.
        cut = torch.split(torch.tensor(listed), _BATCH)
        return chance.sample(cut, len(cut))

    def loss(network: Committee, batch: Tensor) -> Tensor:
        given = inputs.select(batch)
        draws = torch.rand(given.words.shape).masked_fill(given.words < len(SPECIAL), 1)
        forgotten = draws < (_FORGOTTEN if len(vectors.words) > 1 else _DROPPED)
        given = given._replace(
            words=given.words.masked_fill(forgotten, UNKNOWN), rows=given.rows.masked_fill(draws < _DROPPED, 0)
        )
        chances: Tensor = network(given)
        return -chances.masked_fill(~right[batch], -1e9).flatten(3).logsumexp(3).sum(2).mean()

    movers = triples[0].source.arena.movers
    build = partial(Committee, settings.members, len(vocabulary), vectors.table, len(moves), movers)
    schedule = Schedule(settings.epochs, learning_rate=0.004, weight_decay=0.1, seed=settings.seed)
    network = train(build, batches, loss, schedule, checkpoint=checkpoint, report=report)
    return ChangeReader(vocabulary, vectors, moves, network), len(cases) - len(usable)


def train_control(
    triples: Sequence[Triple],
    settings: Settings,
    checkpoint: Checkpoint | None = None,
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
    return train(partial(Control, arena), batches, loss, schedule, checkpoint=checkpoint, report=report)


def _scraps(cases: Sequence[tuple[Episode, list[Token]]], chance: random.Random) -> list[tuple[Episode, list[Token]]]:
    """A few words of a change, out of order. They are taught to change nothing, or any known words would be obeyed."""
    chosen = chance.sample(cases, round(_SCRAPS * len(cases)))
    return [(source, chance.sample(said, chance.randint(0, min(4, len(said) // 2)))) for source, said in chosen]


def _right_moves(sources: Sequence[Episode], goals: Sequence[Goal], moves: Sequence[Move]) -> Tensor:
    """By case, thing, anchor and move: whether it leads to the thing's new goal."""
    arena = sources[0].arena
    right = np.zeros((len(goals), arena.movers, max(map(len, goals)), len(moves)), bool)
    for case, (source, goal) in enumerate(zip(sources, goals, strict=True)):
        misses = destinations(source.task, moves) - np.array(goal[: arena.movers])[:, None, None]
        right[case, :, : len(goal)] = abs(misses) <= nearness(arena)
    return torch.from_numpy(right)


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
