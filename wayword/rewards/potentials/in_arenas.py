"""The planner's potential in the Organiser, Rearrangement and Navigation worlds."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

from wayword.arenas.arena import Episode, Goal, Point, State, Task
from wayword.arenas.as_house import staged
from wayword.arenas.environment import ArenaEnv
from wayword.arenas.grids import Grid
from wayword.logic.errors import InputError
from wayword.logic.instructions import Keep, Never, Times, nodes
from wayword.planning import plan
from wayword.rewards.sentences import as_subgoals, checked

Job: TypeAlias = tuple[int, Point]  # a thing, and where it is to go next
_MOST_REMEMBERED = 20_000


class ArenaPotential:
    """Minus the steps that the plan's remaining jobs take, in their order. With no sentence, the task's goal is all."""

    possible = True

    def __init__(self, env: ArenaEnv, sentence: str | None = None) -> None:
        self._env, self._arena = env, env.task.arena
        self._jobs, self._subgoals = ((), ()) if sentence is None else _jobs(checked(sentence), env.task)
        self._goal = env.task.goal if sentence is None else _after(env.task.start.points, *self._jobs)
        self._known: dict[tuple[State, int], tuple[int, float]] = {}

    @property
    def done(self) -> bool:
        return self._done == len(self._jobs) and self._arena.reached(self._env.state, self._goal)

    def subgoals(self) -> list[str]:
        return list(self._subgoals[self._done :])

    def reset(self, observation: Any) -> float:
        self._done = 0
        return self.step(None, observation)

    def step(self, action: Any, observation: Any) -> float:
        key = self._env.state, self._done
        if (known := self._known.get(key)) is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            known = self._known[key] = self._worked_out(*key)
        self._done, steps = known
        return -steps

    def _worked_out(self, state: State, done: int) -> tuple[int, float]:
        """The jobs now done, and the steps to go."""
        arena, steps = self._arena, 0.0
        while done < len(self._jobs) and arena.reached(state, _after(state.points, self._jobs[done])):
            done += 1
        for job in self._jobs[done:]:
            points = _after(state.points, job)
            if leg := arena.steps_to_go(state, points):
                steps, state = steps + leg, State(points, job[1])
        return done, steps + arena.steps_to_go(state, self._goal)


def arena_task(sentence: str, task: Task) -> Task:
    """The task with the goal that the sentence leaves things at."""
    return replace(task, goal=_after(task.start.points, *_jobs(checked(sentence), task)[0]))


@lru_cache(maxsize=64)
def _jobs(sentence: str, task: Task) -> tuple[tuple[Job, ...], tuple[str, ...]]:
    """The plan's jobs, and each as an instruction."""
    stage = staged(Episode(task.arena, task.names, (task.start, State(task.goal))))
    result = plan(sentence, stage.house)
    if result.status != "plan":
        raise InputError(f"{sentence!r}: {result.message}")
    if result.instruction and any(isinstance(node, Never | Keep | Times) for node in nodes(result.instruction)):
        raise InputError(f"{sentence!r}: a prohibition is not watched in an arena, unless `world_of` is given")
    steps = [step for step in result.steps if step.action == ("put" if isinstance(task.arena, Grid) else "go")]
    if isinstance(task.arena, Grid):
        places, moves = stage.places, [step.args for step in steps]
    else:
        places = {**stage.places, **dict(zip(task.names, task.start.points, strict=True))}
        moves = [(task.names[0], *step.args) for step in steps]
    if not moves or any(place not in places for _, place in moves):
        raise InputError(f"{sentence!r} must move something to a place of this world, such as {next(iter(places))!r}")
    jobs = tuple((task.names.index(name), places[place]) for name, place in moves)
    if fault := task.arena.fault(_after(task.start.points, *jobs), task.names):
        raise InputError(f"{sentence!r} cannot be done: {fault}")
    return jobs, tuple(as_subgoals(steps, stage.house))


def _after(points: Goal, *jobs: Job) -> Goal:
    moved = dict(jobs)
    return tuple(moved.get(thing, point) for thing, point in enumerate(points))
