"""Learning with no instruction: explore an environment whose dynamics are unknown, and use the model afterwards."""

from __future__ import annotations

import copy
import os
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError

if not find_spec("gymnasium"):
    raise InputError("learning by exploring needs gymnasium: in the checkout, run `pip install '.[rl]'`")

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Step, all_of
from wayword.planner.search.astar import cheapest
from wayword.teaching.environments import Source, maker, world_tasks
from wayword.teaching.exploring import model_file as files
from wayword.teaching.exploring.cells import cell_reader
from wayword.teaching.exploring.dynamics import Dynamics, Pursuit
from wayword.teaching.exploring.explorer import PATIENCE, Explorer, episode_limit
from wayword.teaching.exploring.goal_choice import CHOOSERS
from wayword.teaching.exploring.goal_space import GoalSpace
from wayword.teaching.lessons import check_destination
from wayword.teaching.spaces import Environment, action_list, require_signature, signature
from wayword.worlds.world import World

STEPS = 10_000


@dataclass(frozen=True, slots=True)
class Journey:
    arrived: bool
    actions: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Explored:
    model: Dynamics
    found_at: tuple[int, ...] = field(default=(), repr=False)  # the step at which the last run found each new state

    @property
    def states(self) -> int:
        return len(self.model.cells)

    def plan(self, instruction: str, world: World) -> tuple[Step, ...] | None:
        """The fewest steps by the learned model alone, replayed in the world. None if exploring has shown no way."""
        tasks = world_tasks(world, [instruction])
        env = tasks()
        self._require_fit(env)
        start = self.model.numbers.get(cell_reader(env.observation_space)(env.reset(options={"task": instruction})[0]))
        if start is None:
            return None
        goal = all_of([tasks.goals[instruction], tasks.starts[None].rules])
        if (path := cheapest(GoalSpace(self.model, tasks, start, goal), Deadline())) is None:
            return None
        endings = [env.step(action)[2] for action in path.labels()]
        return None if endings and not endings[-1] else tuple(tasks.steps[action] for action in path.labels())

    def reach(self, observation: Any, env: Source, *, seed: int = 0, episode_steps: int | None = None) -> Journey:
        """One episode, in pursuit of the state that the observation shows. It stops where the model knows no way on."""
        with closing(maker(env)()) as made:
            self._require_fit(made)
            read, actions = cell_reader(made.observation_space, self.model.widths), action_list(made.action_space)
            if (goal := self.model.numbers.get(read(observation))) is None:
                raise InputError(f"exploring has not found the state {observation!r}")
            pursuit, taken, is_over = Pursuit(self.model, [goal]), list[Any](), False
            state = self.model.numbers.get(read(made.reset(seed=seed % 2**31)[0]))
            while state is not None and not is_over and (way := pursuit.way(state)):
                taken.append(actions[way.action])
                seen, _, ended, cut_off, _ = made.step(taken[-1])
                state = self.model.numbers.get(read(seen))
                is_over = ended or cut_off or len(taken) >= (episode_steps or episode_limit(made))
        return Journey(state == goal, tuple(taken))

    def save(self, path: str | os.PathLike[str]) -> None:
        files.save_dynamics(Path(path), self.model)

    def _require_fit(self, env: Environment) -> None:
        require_signature(env, self.model.signature, self.model.actions)


def explore(
    env: Source,
    steps: int = STEPS,
    *,
    earlier: Explored | None = None,
    goals: str = "promising",
    cell: float | Sequence[float] = (),
    episode_steps: int | None = None,
    patience: int = PATIENCE,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
) -> Explored:
    """`earlier` is carried on from, and left as it is. `cell` is the width to which continuous numbers are told apart.

    `goals` may also be a baseline: the nearest `frontier`, `random` or `rare` among the states found, or `none`.
    """
    widths = check_settings(goals, CHOOSERS, cell, steps, episode_steps, patience)
    if out is not None:
        check_destination(Path(out), files.KIND)
    with closing(maker(env)()) as made:
        model = Dynamics(signature(made), len(action_list(made.action_space)), widths)
        if earlier:
            earlier._require_fit(made)
            if widths not in ((), earlier.model.widths):
                raise InputError("the earlier model has other cells: give no width, to keep them")
            model = copy.deepcopy(earlier.model)
        explorer = Explorer(made, model, CHOOSERS[goals], patience, seed)
        explorer.explore(steps, episode_steps or episode_limit(made))
    explored = Explored(model, tuple(explorer.found_at))
    if out is not None:
        explored.save(out)
    return explored


def check_settings(
    goals: str, choices: Collection[str], cell: float | Sequence[float], *counts: int | None
) -> tuple[float, ...]:
    """The widths of a cell."""
    if goals not in choices:
        raise InputError(f"goals is one of {', '.join(choices)}, not {goals!r}")
    if any(count is not None and count < 1 for count in counts):
        raise InputError("steps, episode_steps and patience must each be 1 or more")
    return tuple(map(float, cell if isinstance(cell, Sequence) else [cell]))


def load_explored(path: str | os.PathLike[str]) -> Explored:
    return Explored(files.load_dynamics(Path(path)))
