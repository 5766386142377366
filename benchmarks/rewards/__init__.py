"""Rewards from language against sparse PPO in real BabyAI levels; VIP's and LIV's distances; the cost of a step."""

from __future__ import annotations

import argparse
import io
import tempfile
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks.rewards import costs, embeddings
from benchmarks.rewards.arms import Bench
from benchmarks.rewards.ppo import CURVE_FRAMES
from wayword.learning.training import one_thread
from wayword.logic.errors import InputError
from wayword.worlds.files import write_bytes

SMALL, PUT_NEXT, LARGE, UNLOCK, VERBS = (
    f"BabyAI-{name}-v0"
    for name in ("PutNextLocalS5N3", "PutNextLocalS6N4", "PutNextLocal", "UnlockLocal", "ActionObjDoor")
)
HARD = PUT_NEXT, UNLOCK  # the named speed-ups and LEARN's gain are the lesser of these two levels'
SEEDS = 3, 4, 5
CAP, SAME_FRAMES = 150 * CURVE_FRAMES, 30 * CURVE_FRAMES
Runs = list[dict[str, Any]]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep models and runs here, and use those it has")
    parser.add_argument("--curves", type=Path, metavar="FILE.svg", help="draw the learning curves")
    parser.add_argument(
        "--panda", action="store_true", help="in place of BabyAI, pretrained rewards on a simulated arm"
    )


def run(
    data: Path | None, quick: bool, cache: Path | None = None, curves: Path | None = None, panda: bool = False
) -> dict[str, Any]:
    if panda and curves:
        raise InputError("--curves draws the BabyAI levels, so it does not go with --panda")
    with tempfile.TemporaryDirectory() as temporary, one_thread():
        folder = (cache or Path(temporary)) / ("quick" if quick else "full")
        folder.mkdir(parents=True, exist_ok=True)
        if panda:
            from benchmarks.rewards import manipulation

            return manipulation.measure(Bench(folder, quick))
        figures = _measure(Bench(folder, quick))
    if curves:
        _draw(figures["curves"], curves)
    return figures


def _measure(bench: Bench) -> dict[str, Any]:
    seeds, cap, same = ((0,), CURVE_FRAMES, CURVE_FRAMES) if bench.quick else (SEEDS, CAP, SAME_FRAMES)
    hard, easy = ((PUT_NEXT,), ()) if bench.quick else (HARD, (SMALL,))
    runs: dict[str, dict[str, Runs]] = {}

    def arm(name: str, level: str, least: int = 0, most: int = cap) -> Runs:
        runs.setdefault(level, {})[name] = [bench.run(name, level, seed, least, most) for seed in seeds]
        return runs[level][name]

    def race(level: str) -> dict[str, Any]:
        sparse = _needed(arm("sparse", level, same if level in hard else 0), cap)
        needed = {name: _needed(arm(name, level), cap) for name in ("planner", "ella")}
        raced = {name: {"frames": frames, **_ratio("speedup", sparse, frames)} for name, frames in needed.items()}
        return {"sparse": {"frames": sparse}, **raced}

    speed = {level: race(level) for level in (*hard, *easy)}

    def completed(name: str, level: str) -> list[int]:
        done = runs.get(level, {}).get(name) or arm(name, level, same, same)
        return [one["completed"][same // CURVE_FRAMES - 1] for one in done]

    def gain(name: str, level: str, over: str = "sparse") -> dict[str, Any]:
        base, counts = completed(over, level), completed(name, level)
        return {"level": level, "completed": counts, over: base, **_ratio("gain", counts, base, less=1)}

    learn = {level: {name: gain(name, level) for name in ("learn", "learn_shuffled")} for level in (*hard, VERBS)}
    for level, arms in learn.items():
        arms["learn_over_prior"] = gain("learn", level, over="prior")
    gains = {name: gain(name, PUT_NEXT) for name in ("pixl2r", "pixl2r_shuffled")}
    vip, liv = (
        bench.kept(f"{one} distances", lambda one=one: embeddings.distances(bench, one, SMALL))
        for one in ("vip", "liv")
    )
    gains["dense_pixl2r"] = gain("dense_pixl2r", PUT_NEXT, over="dense")
    for level in hard:
        for name in "planner", "ella":  # a control gets as many frames as the slowest seed of its arm needed
            frames = max(len(one["success"]) for one in runs[level][name]) * CURVE_FRAMES
            control = arm(f"{name}_shuffled", level, 0, frames)
            speed[level][f"{name}_shuffled"] = {
                "frames_given": frames,
                "success": [one["success"][-1] for one in control],
            }
    learned = {"learn": VERBS, "pixl2r": PUT_NEXT, "ella": PUT_NEXT, "liv": SMALL}
    step_costs = bench.kept("step costs", lambda: costs.step_costs(bench, [*hard, *easy, VERBS], learned))
    uses = bench.kept("liv uses", lambda: embeddings.uses(bench, SMALL))
    if not bench.quick:
        for level in hard:
            speed[level]["sparse_long_trace"] = {"frames": _needed(arm("sparse_long_trace", level), cap)}
        speed[SMALL]["liv"] = {
            "frames_given": same,
            "success": [one["success"][-1] for one in arm("liv", SMALL, 0, same)],
        }
        speed[LARGE] = race(LARGE)
    return {
        **{f"{name}_speedup": min(speed[level][name]["speedup"] for level in hard) for name in ("planner", "ella")},
        "learn_gain": min(learn[level]["learn"]["gain"] for level in hard),
        "learn_gain_over_prior": min(learn[level]["learn_over_prior"]["gain"] for level in hard),
        "learn_gain_mixed_verbs": learn[VERBS]["learn"]["gain"],
        "pixl2r_gain": gains["pixl2r"]["gain"],
        "vip_rank_correlation": vip["rank_correlation"],
        "pixel_rank_correlation": vip["pixel_rank_correlation"],
        "liv_rank_correlation_off_demonstrations": liv["rank_correlation_off_demonstrations"],
        "liv_rank_correlation": liv["rank_correlation"],
        "liv_prefers_right_sentence": liv["prefers_right_sentence"],
        "planner_step_ratio": max(
            cost["ratio"] for name, cost in step_costs.items() if name.startswith("planner, BabyAI")
        ),
        "seeds": seeds,
        "frame_cap": cap,
        "same_frames": same,
        "frames_to_80_percent": speed,
        "episodes_completed": gains | {"learn": learn},
        "vip": vip,
        "liv": liv | {"uses": uses},
        "microseconds_a_step": step_costs,
        "curve_frames": CURVE_FRAMES,
        "curves": {
            level: {name: [one["success"] for one in each] for name, each in arms.items()}
            for level, arms in runs.items()
        },
    }


def _needed(runs: Runs, cap: int) -> list[int]:
    return [one["learned_at"] or cap for one in runs]


def _ratio(name: str, above: Sequence[int], below: Sequence[int], less: int = 0) -> dict[str, Any]:
    """Of the means, with a 95% bootstrap interval over every way of drawing the seeds again."""

    def means(values: Sequence[int]) -> list[float]:
        return [fmean(drawn) for drawn in product(values, repeat=len(values))]

    interval = np.quantile([a / max(b, 1) - less for a, b in product(means(above), means(below))], [0.025, 0.975])
    return {name: round(fmean(above) / max(fmean(below), 1) - less, 2), "interval": interval.round(2).tolist()}


def _draw(curves: dict[str, dict[str, list[list[float]]]], path: Path) -> None:
    """The mean of the seeds, within their range. A seed that has stopped keeps its last value."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((13, 6.5), layout="constrained")
    colours = {"sparse": "k", "planner": "C0", "ella": "C1", "learn": "C2", "pixl2r": "C3", "dense": "C4", "liv": "C5"}
    colours["prior"] = "C6"
    for axes, (level, arms) in zip(figure.subplots(2, 3, sharey=True).flat, curves.items(), strict=False):
        for name, seeds in arms.items():
            shares = np.array([seed + seed[-1:] * (max(map(len, seeds)) - len(seed)) for seed in seeds])
            frames, colour = np.arange(1, shares.shape[1] + 1) * CURVE_FRAMES / 1000, colours[name.split("_")[0]]
            axes.plot(frames, shares.mean(0), "--" if "_" in name else "-", color=colour, label=name.replace("_", " "))
            if "_" not in name:
                axes.fill_between(frames, shares.min(0), shares.max(0), color=colour, alpha=0.12, linewidth=0)
        axes.set(title=level, xlabel="thousands of frames", ylabel="success, unshaped")
    for axes in figure.axes[len(curves) :]:
        axes.remove()
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    figure.legend(handles=list(lines.values()), loc="lower right", bbox_to_anchor=(0.92, 0.02))
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "curves"}):
        figure.savefig(picture := io.BytesIO(), format="svg", metadata={"Date": None})
    write_bytes(path, picture.getvalue())
