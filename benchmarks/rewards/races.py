"""PPO with each reward, against PPO without it, in real BabyAI levels."""

from __future__ import annotations

import io
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.rewards.arms import PUT_NEXT, UNLOCK, VERBS, Bench
from benchmarks.rewards.ppo import CURVE_FRAMES
from wayword.logic.errors import InputError
from wayword.worlds.files import write_bytes

SEEDS = 3, 4, 5  # settings were chosen on others
CAP, SAME_FRAMES = 75 * CURVE_FRAMES, 30 * CURVE_FRAMES
_COLOURS = {"sparse": "k", "planner": "C0", "ella": "C1", "learn": "C2", "pixl2r": "C3", "dense": "C4", "prior": "C6"}
Runs = list[dict[str, Any]]


class Races:
    """A headline figure is the lesser of the two hard levels'."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.seeds = (0,) if bench.quick else SEEDS
        self._cap, self._same = (CURVE_FRAMES, CURVE_FRAMES) if bench.quick else (CAP, SAME_FRAMES)
        self._hard = (PUT_NEXT,) if bench.quick else (PUT_NEXT, UNLOCK)
        self._runs: dict[str, dict[str, Runs]] = {}

    def speed(self) -> dict[str, Any]:
        found = {level: self._race(level) for level in self._hard}
        least = {
            f"{name}_speedup": min(each[name]["speedup"] for each in found.values()) for name in ("planner", "ella")
        }
        return least | {"frame_cap": self._cap, "frames_to_80_percent": found}

    def learn(self) -> dict[str, Any]:
        found = {level: self._gain("learn", level, "prior") for level in (*self._hard, VERBS)}
        for level, row in found.items():
            row["sparse"] = self._completed("sparse", level)
        return {"learn_gain_over_prior": min(found[level]["gain"] for level in self._hard), "learn_completed": found}

    def pixl2r(self) -> dict[str, Any]:
        alone, on_dense = self._gain("pixl2r", PUT_NEXT, "sparse"), self._gain("dense_pixl2r", PUT_NEXT, "dense")
        return {"pixl2r_gain": alone["gain"], "pixl2r_completed": [alone, on_dense]}

    def draw(self, path: Path) -> None:
        """The mean of the seeds, within their range. A seed that has stopped keeps its last value."""
        if not self._runs:
            raise InputError("--curves needs one of the parts speed, learn and pixl2r")
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        figure = Figure((13, 4), layout="constrained")
        panels = figure.subplots(1, len(self._runs), sharey=True, squeeze=False).flat
        for axes, (level, arms) in zip(panels, self._runs.items(), strict=True):
            for name, runs in arms.items():
                seeds = [one["success"] for one in runs]
                shares = np.array([seed + seed[-1:] * (max(map(len, seeds)) - len(seed)) for seed in seeds])
                frames, colour = np.arange(1, shares.shape[1] + 1) * CURVE_FRAMES / 1000, _COLOURS[name.split("_")[0]]
                style = "--" if "_" in name else "-"
                axes.plot(frames, shares.mean(0), style, color=colour, label=name.replace("_", " "))
                if "_" not in name:
                    axes.fill_between(frames, shares.min(0), shares.max(0), color=colour, alpha=0.12, linewidth=0)
            axes.set(title=level, xlabel="thousands of frames", ylabel="success, unshaped")
        lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
        figure.legend(handles=list(lines.values()), loc="outside right center")
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "curves"}):
            figure.savefig(picture := io.BytesIO(), format="svg", metadata={"Date": None})
        write_bytes(path, picture.getvalue())

    def _race(self, level: str) -> dict[str, Any]:
        """Sparse PPO gets the better of its two traces, in hindsight. A run that never learns counts as the cap."""
        names = ["sparse", "sparse_long_trace", "planner", "ella"]
        names += ["ella_shuffled"] if level == PUT_NEXT else []  # the other level has only one mission
        frames = {name: [one["learned_at"] or self._cap for one in self._arm(name, level)] for name in names}
        sparse = min(frames["sparse"], frames["sparse_long_trace"], key=fmean)
        return {name: {"frames": each, **_ratio("speedup", sparse, each)} for name, each in frames.items()}

    def _arm(self, name: str, level: str) -> Runs:
        """Some run until they have learned, some for the same frames, and sparse PPO for both."""
        is_raced = level in self._hard and name.split("_")[0] in ("sparse", "planner", "ella")
        least = 0 if is_raced and name != "sparse" else self._same
        runs = [self.bench.run(name, level, seed, least, self._cap if is_raced else self._same) for seed in self.seeds]
        self._runs.setdefault(level, {})[name] = runs
        return runs

    def _completed(self, name: str, level: str) -> list[int]:
        return [one["completed"][self._same // CURVE_FRAMES - 1] for one in self._arm(name, level)]

    def _gain(self, name: str, level: str, over: str) -> dict[str, Any]:
        base, counts = self._completed(over, level), self._completed(name, level)
        return {name: counts, over: base, **_ratio("gain", counts, base, less=1)}


def _ratio(name: str, above: Sequence[int], below: Sequence[int], less: int = 0) -> dict[str, Any]:
    """Of the means, with a 95% bootstrap interval over every way of drawing the seeds again."""

    def means(values: Sequence[int]) -> list[float]:
        return [fmean(drawn) for drawn in product(values, repeat=len(values))]

    interval = np.quantile([a / max(b, 1) - less for a, b in product(means(above), means(below))], [0.025, 0.975])
    return {name: round(fmean(above) / max(fmean(below), 1) - less, 2), "interval": interval.round(2).tolist()}
