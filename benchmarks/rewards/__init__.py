"""Rewards from language, each beside its fair baseline, in BabyAI levels and on a simulated arm."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.rewards import costs, embeddings
from benchmarks.rewards.arms import PUT_NEXT, SMALL, UNLOCK, VERBS, Bench
from benchmarks.rewards.races import Races
from wayword.learning.training import one_thread


def _distances(races: Races) -> dict[str, Any]:
    bench = races.bench
    return {
        method: bench.kept(f"{method} distances", lambda method=method: embeddings.distances(bench, method, SMALL))
        for method in ("vip", "liv")
    }


def _uses(races: Races) -> dict[str, Any]:
    return {"liv_uses": races.bench.kept("liv uses", lambda: embeddings.uses(races.bench, SMALL))}


def _costs(races: Races) -> dict[str, Any]:
    levels, learned = [PUT_NEXT, UNLOCK], {"learn": VERBS, "pixl2r": PUT_NEXT, "ella": PUT_NEXT, "liv": SMALL}
    found = races.bench.kept("step costs", lambda: costs.step_costs(races.bench, levels, learned))
    ratio = max(cost["ratio"] for name, cost in found.items() if name.startswith("planner, BabyAI"))
    return {"planner_step_ratio": ratio, "microseconds_a_step": found}


def _panda(races: Races) -> dict[str, Any]:
    from benchmarks.rewards import manipulation

    return {"panda": manipulation.measure(races.bench)}


PARTS: dict[str, Callable[[Races], dict[str, Any]]] = {
    "speed": Races.speed,
    "learn": Races.learn,
    "pixl2r": Races.pixl2r,
    "distances": _distances,
    "uses": _uses,
    "costs": _costs,
    "panda": _panda,
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--part", dest="parts", action="append", choices=PARTS, help="may be repeated; by default, all but panda"
    )
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep models and runs here, and use those it has")
    parser.add_argument("--curves", type=Path, metavar="FILE.svg", help="draw the learning curves in BabyAI")


def run(
    data: Path | None,
    quick: bool,
    parts: list[str] | None = None,
    cache: Path | None = None,
    curves: Path | None = None,
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as temporary, one_thread():
        folder = (cache or Path(temporary)) / ("quick" if quick else "full")
        folder.mkdir(parents=True, exist_ok=True)
        races = Races(Bench(folder, quick))
        figures: dict[str, Any] = {"seeds": races.seeds}
        for part in parts or [name for name in PARTS if name != "panda"]:
            figures |= PARTS[part](races)
    if curves:
        races.draw(curves)
    return figures
