"""The planner's potential in a Minigrid level: the motions to go, and progress through the sentence's jobs."""

from __future__ import annotations

import copy
import math
import warnings
from functools import lru_cache
from typing import Any

from wayword.agents.agenda import Agenda
from wayword.agents.minigrid.boards import distance, flood
from wayword.agents.minigrid.body import Body
from wayword.agents.minigrid.grid import Motion, Thing
from wayword.agents.missions import next_jobs, read_mission
from wayword.logic.errors import InputError
from wayword.logic.formulas import Does, Formula
from wayword.rewards.potentials.levels import Distances, WholeGrid
from wayword.rewards.sentences import Sentence, sentence_for

_MOTIONS = tuple(Motion)


def level_in(env: Any) -> Any:
    if not hasattr(env.unwrapped, "agent_dir"):
        raise InputError(
            f"{env.unwrapped} is not a Minigrid level: for the planner's potential give `world_of`, or train a reward"
        )
    return env.unwrapped


class LevelPotential:
    """Minus the motions of the plan for the next job, less a fixed amount for each job after it.

    It plans again only when a thing has moved or a job is done. While there is no plan, it stays below where it was.
    """

    def __init__(self, level: Any, sentence: Sentence = None, *, warn: bool = False) -> None:
        self._level, self._sentence, self._warn = level, sentence, warn

    @property
    def done(self) -> bool:
        return not self._agenda.jobs

    @property
    def possible(self) -> bool:
        return self.done or self._plan is not None

    def reset(self, observation: Any) -> float:
        self._mission = read_mission(sentence_for(self._sentence, observation))
        body = Body()
        body.grid = self._grid = WholeGrid()
        self._grid.read(self._level)
        self._agenda = Agenda(body)
        self._agenda.jobs = next_jobs(self._mission.goal)
        self._agenda.players = {role: [] for role in self._mission.roles}
        self._things: set[Thing] = set()
        self._setback = (self._level.width + self._level.height) // 2
        self._last_known = 0
        self._replan()
        if self._warn and not self.possible:
            warnings.warn(f"{self._sentence!r} cannot be done in this layout, so it gives no guidance", stacklevel=2)
        return self._potential()

    def step(self, action: Any, observation: Any) -> float:
        motion = _MOTIONS[int(action)]
        changed = self._grid.follow(motion)
        # A pick, drop or toggle that changed nothing does no job, but for facing a thing.
        if self._agenda.progresses(motion if changed else Motion.DONE) or changed:
            self._replan()
        return self._potential()

    def best_action(self) -> int:
        return int(self._plan.next_motion() if self._plan else Motion.DONE)

    def subgoals(self) -> list[str]:
        """What is picked up, opened, put or gone to, when the plan is followed in a copy of the level."""
        trial, found = copy.deepcopy(self), []
        for _ in range(self._level.max_steps):
            if trial.done or not trial.possible:
                break
            motion, jobs = trial.best_action(), trial._agenda.jobs
            trial.step(motion, trial._level.step(motion)[0])
            found += trial._achieved(motion, [job for job in jobs if job not in trial._agenda.jobs])
        return found if trial.done else []

    def _achieved(self, motion: int, finished: list[Does]) -> list[str]:
        thing = self._grid.carrying if motion == Motion.PICK else self._grid.things.get(self._grid.front)
        if thing is None:
            return []
        if motion in (Motion.PICK, Motion.TOGGLE):
            return [f"{'pick up' if motion == Motion.PICK else 'open'} {_named(thing)}"]
        others = (other for job in finished for role in job.args[1:] for other in self._agenda.players[role])
        if beside := next((other for other in others if distance(thing.cell, other.cell) == 1), None):
            return [f"put {_named(thing)} next to {_named(beside)}"]
        return [f"go to {_named(thing)}"] if finished else []

    def _replan(self) -> None:
        self._recast()
        self._plan: Distances | None = None
        for errand in self._agenda.errands():
            steps, cast = self._agenda.plan(errand)
            if steps:
                self._plan = Distances(self._grid, steps, cast)
                jobs = min(map(_jobs_in, self._agenda.jobs.values()))
                self._later = jobs and jobs * self._one_job()
                return

    def _one_job(self) -> int:
        """About the longest walk. Much more, and the prize for one job would drown the guidance for the next."""
        grid = self._grid
        return 2 * math.isqrt(flood(1 << grid.cell, grid.floor | grid.doors).bit_count()) + 2

    def _recast(self) -> None:
        """Opening a box destroys it, and may bring out a new thing."""
        things = {*self._grid.things.values(), *filter(None, [self._grid.carrying])}
        if things != self._things:
            self._things, ordered = things, sorted(things, key=lambda thing: thing.cell)
            for role, kinds in self._mission.roles.items():
                self._agenda.players[role] = [thing for thing in ordered if thing.kind in kinds]

    def _potential(self) -> float:
        if self.done:
            return 0.0
        motions = self._plan.at(self._grid.cell, self._grid.direction) if self._plan else None
        if motions is None:
            return -float(self._last_known + self._setback)
        self._last_known = max(motions, 1) + self._later
        return -float(self._last_known)


def _named(thing: Thing) -> str:
    return f"the {thing.kind.color} {thing.kind.type}"


@lru_cache(maxsize=4096)
def _jobs_in(left: Formula) -> int:
    return min((1 + _jobs_in(rest) for rest in next_jobs(left).values()), default=0)
