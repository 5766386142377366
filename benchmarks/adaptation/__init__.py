"""Learned adaptation in houses, PDDL worlds and the arenas, beside the grammar and simple baselines; and PPO."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from benchmarks.adaptation import in_arenas, in_worlds
from benchmarks.adaptation.adapted_ppo import draw_curves
from benchmarks.adaptation.in_arenas import WORDINGS, Scale
from wayword.adapter.training.reader_fitting import Settings
from wayword.adapter.word_vectors import MINILM, no_vectors, pretrained_vectors
from wayword.arenas.random_tasks import ARENAS

PARTS = ("instructions", "learned", "baselines", "symbolic", "ppo")
_FULL_RUNS = [Settings(demonstrated_steps=50_000, seed=seed) for seed in range(3)]
FULL = Scale(500, 40, _FULL_RUNS, {"organiser": 15_360, "rearrangement": 40_960, "navigation": 20_480})
QUICK = Scale(20, 2, [Settings(epochs=1, demonstrated_steps=1500, members=1)], dict.fromkeys(ARENAS, 512))
FULL_PAIRS, QUICK_PAIRS = (3000, 150), (100, 5)  # for training, and for each world that is tested


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--models", type=Path, metavar="DIR", help="keep the arenas' adapters here, and reuse them")
    parser.add_argument("--curves", type=Path, metavar="FILE.svg", help="draw PPO's learning curves")


def run(
    data: Path | None,
    quick: bool,
    split: str = "test",
    parts: Sequence[str] = PARTS,
    models: Path | None = None,
    curves: Path | None = None,
) -> dict[str, Any]:
    """The tasks are generated, so `data` is not read. A quick run downloads no word vectors."""
    torch.set_num_threads(1)
    scale, worlds = QUICK if quick else FULL, {}
    vectors = no_vectors() if quick or set(parts) == {"symbolic"} else pretrained_vectors(MINILM)
    figures: dict[str, Any] = {"split": split, "tasks_an_edit": scale.testing, "seeds": len(scale.runs)}
    if "instructions" in parts:
        print("houses and PDDL ...", file=sys.stderr)
        figures["instructions"] = in_worlds.measure(split, QUICK_PAIRS if quick else FULL_PAIRS, vectors, scale.runs)
    for name, arena in ARENAS.items() if set(parts) != {"instructions"} else ():
        print(f"{name} ...", file=sys.stderr)
        saved = models and models / f"{name}-{split}{'-quick' * quick}"
        worlds[name] = in_arenas.measure(arena, split, parts, scale, vectors, saved)
    for wording in WORDINGS:
        if "learned" in parts:
            figures[wording] = min(world["learned"][wording]["right"] for world in worlds.values())
        if "symbolic" in parts:
            figures[f"symbolic_{wording}"] = min(world["symbolic"][wording]["right"] for world in worlds.values())
    if "ppo" in parts:
        for key in "share_of_true_successes", "distillation_speedup":
            figures[key] = min(world["ppo"][key] for world in worlds.values())
        if curves:
            draw_curves({name: world["ppo"] for name, world in worlds.items()}, curves)
    return figures | {"worlds": worlds}
