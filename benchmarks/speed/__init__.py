"""Time and plan length beside other planners; time against size, for every entry; and the slowest instructions."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.speed import handover, peers, races, scale
from wayword import InputError

TASKOGRAPHY = ["v2tiny1", "v2tiny10", "v2medium10", "v3medium10bagslots5", "v4medium5"]
PLANBENCH = ["blocksworld", "logistics"]
SUITES = [*TASKOGRAPHY, "alfworld", *PLANBENCH, "houses", "handover", "scale", "entries", "cliffs"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--suite", dest="suites", action="append", choices=SUITES, help="default: all that there is data for"
    )
    parser.add_argument("--sample", type=int, metavar="N", help="race the peers on N problems a suite; default: on all")
    parser.add_argument(
        "--cap", type=float, metavar="S", help="stop a peer after S seconds, and count that; default: 30"
    )
    parser.add_argument("--stop-losers", action="store_true", help="stop a peer once another has clearly been faster")
    parser.add_argument("--seed", type=int, default=0, help="of what is generated for handover, entries and cliffs")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw time against world size")


def run(
    data: Path | None,
    quick: bool,
    suites: Sequence[str] | None = None,
    sample: int | None = None,
    cap: float | None = None,
    plot: Path | None = None,
    seed: int = 0,
    stop_losers: bool = False,
) -> dict[str, Any]:
    cap = cap or (3 if quick else 30)
    figures: dict[str, Any] = {"cap_seconds": cap, "peers": peers.installed()}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suite in suites or (SUITES if data else SUITES[-5:]):
            if suite == "scale":
                figures[suite] = [scale.measure(10**power, folder) for power in range(2, 4 if quick else 6)]
            elif suite == "handover":
                figures[suite] = handover.measure(folder, seed, cap, 1 if quick else 3)
            elif suite == "entries":
                from benchmarks.speed import entries  # late, so that no other suite's collector has to look it over

                figures[suite] = entries.measure(folder, 1 if quick else 7, seed)
                print(entries.table(figures[suite]), file=sys.stderr)
            elif suite == "cliffs":
                from benchmarks.speed import cliffs

                count = 20 if quick else 300
                figures[suite] = {name: cliffs.measure(name, count, seed) for name in ("flat", "hospital")}
            else:
                tasks = _tasks(suite, data, folder)[: 2 if quick else None]
                rivals = [p for p in figures["peers"] if (p == "unified-planning") == (suite in PLANBENCH)]
                figures[suite] = races.compare(
                    tasks, rivals, sample or (1 if quick else None), cap, folder, stop_losers=stop_losers
                )
            print(suite, json.dumps(figures[suite]), file=sys.stderr)
    if plot and "scale" in figures:
        scale.plot(figures["scale"], plot)
    return figures


def _tasks(suite: str, data: Path | None, folder: Path) -> list[races.Task]:
    if suite == "houses":
        return list(races.small_houses(folder, 20))
    if data is None:
        raise InputError(f"the suite {suite} needs --data")
    if suite in PLANBENCH:
        return list(races.planbench(data, suite))
    tasks = list(races.alfworld(data) if suite == "alfworld" else races.taskography(data, f"taskography{suite}"))
    if not tasks:
        raise InputError(f"{data} holds no problems for the suite {suite}")
    return tasks
