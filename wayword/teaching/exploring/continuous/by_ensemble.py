"""Explore an environment with continuous observations, and use the networks afterwards."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError

if not (find_spec("torch") and find_spec("safetensors") and find_spec("gymnasium")):
    raise InputError("exploring with an ensemble needs torch and gymnasium: in the checkout, run `pip install '.[rl]'`")

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from wayword.learning.saving import check_destination
from wayword.learning.training import one_thread
from wayword.teaching.environments import Source, maker
from wayword.teaching.exploring.by_exploring import Journey, check_settings
from wayword.teaching.exploring.cells import scaled_reader
from wayword.teaching.exploring.continuous import ensemble_file as files
from wayword.teaching.exploring.continuous.ensemble import Ensemble
from wayword.teaching.exploring.continuous.explorer import PATIENCE, Explorer
from wayword.teaching.exploring.continuous.goal_choice import CHOOSERS
from wayword.teaching.exploring.continuous.knowledge import Knowledge
from wayword.teaching.exploring.continuous.policies import has_arrived, pursuing
from wayword.teaching.exploring.continuous.roadmap import Roadmap
from wayword.teaching.exploring.explorer import episode_limit
from wayword.teaching.spaces import Environment, action_list, require_signature, signature

STEPS = 2000
MAX_STEPS, MAX_NUMBERS, MAX_ACTIONS = 100_000, 32, 81  # in one call, in an observation, and to choose from


@dataclass(frozen=True, slots=True)
class ExploredSpace:
    knowledge: Knowledge = field(repr=False)

    @property
    def states(self) -> int:
        """The landmarks: states seen that lie more than a cell apart."""
        return len(self.knowledge.roadmap.visits)

    @property
    def steps(self) -> int:
        return len(self.knowledge.steps)

    def reach(self, observation: Any, env: Source, *, seed: int = 0, episode_steps: int | None = None) -> Journey:
        """One episode, in pursuit of the observation. It has arrived when it is within 0.7 cells of it."""
        model, roadmap = self.knowledge.model, self.knowledge.roadmap
        with closing(maker(env)()) as made, one_thread():
            require_signature(made, self.knowledge.signature, model.actions)
            read, actions = _reader(made, self.knowledge.widths), action_list(made.action_space)
            if (last := roadmap.nearest(goal := read(observation))) is None:
                raise InputError(f"exploring has not come near {observation!r}")
            state, taken, is_over = read(made.reset(seed=seed % 2**31)[0]), list[Any](), False
            if (first := roadmap.nearest(state)) is None or not (route := roadmap.routes(first).get(last)):
                return Journey(False, ())
            waypoints = torch.cat([roadmap.landmarks[route], goal[None]])[None]
            while not (arrived := bool(has_arrived(state[None], waypoints))) and not is_over:
                taken.append(actions[int(pursuing(model, state[None], waypoints).action)])
                seen, _, ended, cut_off, _ = made.step(taken[-1])
                state, is_over = read(seen), ended or cut_off or len(taken) >= (episode_steps or episode_limit(made))
        return Journey(arrived, tuple(taken))

    def save(self, path: str | os.PathLike[str]) -> None:
        check_destination(Path(path))
        files.save_knowledge(Path(path), self.knowledge)


def explore_with_ensemble(
    env: Source,
    steps: int = STEPS,
    *,
    earlier: ExploredSpace | None = None,
    goals: str = "simulated",
    cell: float | Sequence[float] = (),
    episode_steps: int | None = None,
    patience: int = PATIENCE,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
) -> ExploredSpace:
    """As `explore`, for Box observations. `cell` is the scale on which states differ: about one or two steps' travel.

    `goals` may also be a baseline: by `disagreement` with no simulation, the nearest `frontier`, `random`, or `none`.
    """
    widths = check_settings(goals, CHOOSERS, cell, steps, episode_steps, patience)
    if steps > MAX_STEPS:
        raise InputError(f"exploring with an ensemble has a limit of {MAX_STEPS:,} steps at a time")
    if out is not None:
        check_destination(Path(out))
    with closing(maker(env)()) as made, one_thread():
        if earlier:
            require_signature(made, earlier.knowledge.signature, earlier.knowledge.model.actions)
            if widths not in ((), earlier.knowledge.widths):
                raise InputError("the earlier model has other cells: give no width, to keep them")
        chance = torch.Generator().manual_seed(seed % 2**63)
        known = copy.deepcopy(earlier.knowledge) if earlier else _untrained(made, widths, chance)
        Explorer(made, _reader(made, known.widths), known, CHOOSERS[goals], patience, chance).explore(
            steps, episode_steps or episode_limit(made)
        )
    explored = ExploredSpace(known)
    if out is not None:
        explored.save(out)
    return explored


def load_ensemble(path: str | os.PathLike[str]) -> ExploredSpace:
    return ExploredSpace(files.load_knowledge(Path(path)))


def _reader(env: Environment, widths: Sequence[float]) -> Callable[[Any], Tensor]:
    read = scaled_reader(env.observation_space, widths)
    return lambda observation: torch.tensor(read(observation), dtype=torch.float32)


def _untrained(env: Environment, widths: tuple[float, ...], chance: torch.Generator) -> Knowledge:
    space, actions = env.observation_space, len(action_list(env.action_space))
    if not isinstance(space, spaces.Box):
        raise InputError(f"an ensemble needs Box observations, and these are {space}: explore without one")
    if space.low.size > MAX_NUMBERS or actions > MAX_ACTIONS:
        raise InputError(
            f"an ensemble has a limit of {MAX_NUMBERS} numbers observed and {MAX_ACTIONS} actions, "
            f"and this environment has {space.low.size} and {actions}"
        )
    is_bounded = space.bounded_below & space.bounded_above
    middle = _reader(env, widths)(np.where(is_bounded, space.low, 0) / 2 + np.where(is_bounded, space.high, 0) / 2)
    size = len(middle)
    return Knowledge(
        signature(env), widths, Ensemble(middle, actions, chance), Roadmap(size), torch.zeros(0, 2 * size + 1)
    )
