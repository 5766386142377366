"""Teaching by description, by examples, by sketches, by probing and by exploring, each beside its baselines."""

from __future__ import annotations

import argparse
import importlib
import sys
import time
from pathlib import Path
from typing import Any

# Each part is a module here, with `measure(data, quick, seeds) -> dict`.
PARTS: list[str] = [
    "adel",
    "latent_house",
    "latent_language",
    "sketches",
    "lirf",
    "peg",
    "peg_ensemble",
]
SEEDS = (0, 1, 2)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--part", dest="parts", action="append", choices=PARTS, help="only this part; may be repeated")


def run(data: Path | None, quick: bool, parts: list[str] | None = None) -> dict[str, Any]:
    seeds = SEEDS[:1] if quick else SEEDS
    figures: dict[str, Any] = {"seeds": len(seeds)}
    seconds = {}
    for part in parts or PARTS:
        print(f"{part} ...", file=sys.stderr)
        began = time.perf_counter()
        figures |= importlib.import_module(f"{__name__}.{part}").measure(data, quick, seeds)
        seconds[part] = round(time.perf_counter() - began, 1)
    return figures | {"seconds": seconds}
