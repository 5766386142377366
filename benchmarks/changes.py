"""What adapting an instruction costs, beside planning the changed instruction afresh."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import wayword

REPEATS = 3
STATUSES = ("question", "impossible", "not_understood", "doubt", "unchanged")


def cases() -> Iterator[tuple[str, str, str, str]]:
    """A bundled world, an instruction, a change, and what that should come to: another instruction or a status."""
    world, source = "flat", ""
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            world = line[2:]
        elif line.startswith(">"):
            source = line[2:]
        elif line and not line.startswith("#"):
            change, expected = line.split(" = ")
            yield world, source, change, expected


def run(data: Path | None, quick: bool) -> dict[str, Any]:
    flat = wayword.load_world("flat")
    planned = [case[1:] for case in cases() if case[0] == "flat" and case[3] not in STATUSES][:: 20 if quick else 1]
    pairs = [
        (_seconds(partial(wayword.adapt, change, source, flat)), _seconds(partial(wayword.plan, changed, flat)))
        for source, change, changed in planned
    ]
    adapting, planning = zip(*pairs, strict=True)
    ratios = [first / second for first, second in pairs]
    return {
        "changes": len(pairs),
        "adapt_median_ms": round(1000 * statistics.median(adapting), 2),
        "plan_median_ms": round(1000 * statistics.median(planning), 2),
        "cost_ratio": round(sum(adapting) / sum(planning), 3),
        "within_twice": round(statistics.mean(ratio <= 2 for ratio in ratios), 3),
    }


def _seconds(work: Callable[[], object]) -> float:
    """Of processor time, at best."""
    times = []
    for _ in range(REPEATS):
        began = process_time()
        work()
        times.append(process_time() - began)
    return min(times)
