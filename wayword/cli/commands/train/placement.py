"""`wayword train placement`: learn which thing goes where from a user's own moves."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict

from wayword.cli.commands.train import show_progress
from wayword.cli.options import add_seed_option, add_world_options, count, world_from
from wayword.cli.waiting import waiting


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("moves", metavar="MOVES.jsonl", help='one {"text": ..., "thing": ..., "to": [x, y]} a line')
    parser.add_argument("--out", required=True, metavar="FILE", help="the model; run again to resume a stopped run")
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the moves; default: 14")
    parser.add_argument("--members", type=count, metavar="N", help="networks to average; default: 3")
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.placement import train_placer

    chosen = {name: value for name in ("epochs", "members") if (value := getattr(options, name))}
    world = world_from(options)
    with waiting("training"):
        _, report = train_placer(
            options.moves, world, out=options.out, seed=options.seed, progress=show_progress, **chosen
        )
    print(json.dumps({"model": options.out, **asdict(report)}) if options.json else f"{report}\nSaved {options.out}.")
    return 0
