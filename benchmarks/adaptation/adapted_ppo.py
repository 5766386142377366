"""PPO on the true reward, on the adapted potential, and on that after distillation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback

from benchmarks.adaptation.tasks import Case
from wayword.adapter.reinforcement import distil, make_ppo
from wayword.adapter.trained import Adapter
from wayword.arenas.arena import Goal, State, Task
from wayword.arenas.observations import state_of

ARMS = ("true_reward", "adapted", "distilled")
WINDOW, LEARNED = 100, 0.9  # a task is learned once this share of so many episodes in a row succeed
CURVE_POINTS = 20


class _Judge(BaseCallback):
    """Notes when each episode ended, and whether at the true goal. The learner is never told."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        self.episodes: list[tuple[int, bool]] = []

    def _on_step(self) -> bool:
        arena = self._task.arena
        for info in self.locals["infos"]:
            if "terminal_observation" in info:
                end = state_of(arena, info["terminal_observation"])
                self.episodes.append((self.num_timesteps, arena.reached(end, self._task.goal)))
        return True


def compare(adapter: Adapter, cases: Sequence[Case], steps: int) -> dict[str, Any]:
    """Each case has its own seed, and a change from the templates. A task never learned counts as needing `steps`."""
    runs = {arm: [_episodes(arm, adapter, case, seed, steps) for seed, case in enumerate(cases)] for arm in ARMS}
    arms = {
        arm: {
            "successes": [sum(success for _, success in episodes) for episodes in seeds],
            "steps_needed": [_steps_needed(episodes) or steps for episodes in seeds],
            "curves": [_curve(episodes, steps) for episodes in seeds],
        }
        for arm, seeds in runs.items()
    }
    true, adapted, distilled = arms.values()
    return {
        "steps": steps,
        "share_of_true_successes": round(sum(adapted["successes"]) / max(sum(true["successes"]), 1), 3),
        "distillation_speedup": round(sum(adapted["steps_needed"]) / sum(distilled["steps_needed"]), 2),
        **arms,
    }


def draw_curves(worlds: dict[str, dict[str, Any]], path: Path) -> None:
    """The mean of the seeds, within their range."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((10, 2.8), layout="constrained")
    for axes, (name, found) in zip(figure.subplots(1, len(worlds), sharey=True), worlds.items(), strict=True):
        steps = [found["steps"] * (part + 1) / CURVE_POINTS / 1000 for part in range(CURVE_POINTS)]
        for arm in ARMS:
            seeds = list(zip(*found[arm]["curves"], strict=True))
            axes.plot(steps, [mean(rates) for rates in seeds], label=arm.replace("_", " "))
            axes.fill_between(steps, [min(rates) for rates in seeds], [max(rates) for rates in seeds], alpha=0.15)
        axes.set(title=name.title(), xlabel="thousands of steps")
    figure.axes[0].set(ylabel="episodes at the true goal")
    figure.axes[0].legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "curves"}):
        figure.savefig(path, metadata={"Date": None})


def _episodes(arm: str, adapter: Adapter, case: Case, seed: int, steps: int) -> list[tuple[int, bool]]:
    source, arena = case.source.task, adapter.arena
    true = replace(source, goal=case.goal)

    def exactly(states: Sequence[State], goal: Goal) -> list[float]:
        return [arena.steps_to_go(state, goal) for state in states]

    if arm == "true_reward":
        ppo = make_ppo(true, exactly, seed=seed)
    else:
        guesses = adapter.guesses(case.source, case.template).possible(case.source)
        adapted = replace(source, goal=guesses[0].goal) if guesses else source
        ppo = make_ppo(adapted, adapter.steps_to_go, seed=seed)
        if arm == "distilled":
            distil(ppo, adapter, source.goal, adapted, seed=seed)
    judge = _Judge(true)
    ppo.learn(steps, judge)
    return judge.episodes


def _steps_needed(episodes: Sequence[tuple[int, bool]]) -> int | None:
    outcomes = [success for _, success in episodes]
    learned = (end for end in range(WINDOW, len(episodes) + 1) if sum(outcomes[end - WINDOW : end]) >= LEARNED * WINDOW)
    return next((episodes[end - 1][0] for end in learned), None)


def _curve(episodes: Sequence[tuple[int, bool]], steps: int) -> list[float]:
    """At even times, the share of successes among the latest episodes to have ended."""
    times = (steps * (part + 1) / CURVE_POINTS for part in range(CURVE_POINTS))
    latest = ([success for step, success in episodes if step <= time][-WINDOW:] for time in times)
    return [round(sum(outcomes) / max(len(outcomes), 1), 2) for outcomes in latest]
