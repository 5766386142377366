"""Time and memory against the size of the world."""

from __future__ import annotations

import json
import random
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import wayword
from benchmarks.speed import houses
from benchmarks.speed.peers import cpu_seconds

_BOOKS = 200


def measure(things: int, folder: Path) -> dict[str, Any]:
    rng = random.Random(things + 1)
    spec = houses.house(rng, rooms=things // 10, things=things)
    errands = [houses.errands(rng, spec) for _ in range(7)]
    said = {
        "three_goals": list(map(houses.instruction, errands)),
        "any_three": [houses.instruction([(_any_like(item, spec), to) for item, to in pairs]) for pairs in errands],
        "impossible": [f"put the ring on {surface}" for surface in rng.sample(houses.with_trait(spec, "surface"), 3)],
        "books": ["put all the books on the shelf"],
    }
    houses.add_books(rng, spec, _BOOKS)
    houses.add_vault(rng, spec)
    (path := folder / "house.json").write_text(json.dumps(spec))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # a new process, so that its memory is this world's
        return {"things": things} | pool.submit(_measure, path, said).result()


def _any_like(item: str, spec: houses.Json) -> str:
    return f"a {spec['things'][item]['color']} {item.rstrip('0123456789')}"


def _measure(path: Path, said: dict[str, list[str]]) -> dict[str, Any]:
    wayword.plan("go to the kitchen", wayword.load_world("flat"))
    began = cpu_seconds()
    world = wayword.load_world(path)
    figures: dict[str, Any] = {"load_seconds": round(cpu_seconds() - began, 3), "megabytes": _megabytes()}
    for kind, texts in said.items():
        results, seconds = [], []
        for text in texts:
            began = cpu_seconds()
            results.append(wayword.plan(text, world))
            seconds.append(cpu_seconds() - began)
        figures[kind] = {
            "seconds": round(median(seconds), 3),
            "slowest": round(max(seconds), 3),
            "steps": median(len(result.steps) for result in results),
            "statuses": sorted({result.status for result in results}),
        }
    limits = [0.2] if figures["books"]["seconds"] < 2 else [0.2, 1.0]
    figures["timeout_overrun"] = round(
        max(wayword.plan(said["books"][0], world, timeout=s).seconds / s for s in limits) - 1, 3
    )
    return figures


def _megabytes() -> int:
    """The peak resident size. On Linux, `getrusage` would report the parent's."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) // 1000
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1_000_000


def plot(rows: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    sizes = [row["things"] for row in rows]
    axes.loglog(sizes, [row["load_seconds"] for row in rows], "o--", color="grey", label="loading the world")
    names = {"three_goals": "three errands", "impossible": "an impossible goal", "books": f"shelving {_BOOKS} books"}
    for kind, label in names.items():
        axes.loglog(sizes, [row[kind]["seconds"] for row in rows], "o-", label=label)
    axes.set(xlabel="things in the house (ten to a room)", ylabel="seconds")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, metadata={"Date": None})
