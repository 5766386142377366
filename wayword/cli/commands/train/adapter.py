"""`wayword train adapter`: learn changes to a task from a user's own triples."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict

from wayword.arenas.random_tasks import ARENAS
from wayword.cli.commands.train import show_progress
from wayword.cli.options import add_seed_option, count
from wayword.cli.waiting import waiting


def add_options(parser: argparse.ArgumentParser) -> None:
    form = 'one {"demonstration": [state, ...], "change": text, "goal": {thing: [x, y]}} a line'
    parser.add_argument("triples", metavar="TRIPLES.jsonl", help=form)
    parser.add_argument("--world", required=True, choices=ARENAS, help="the rules by which things move")
    parser.add_argument("--size", type=count, nargs=2, metavar=("WIDTH", "HEIGHT"), help="default: the world's usual")
    parser.add_argument("--out", required=True, metavar="FILE", help="the model; run again to resume a stopped run")
    parser.add_argument("--vectors", metavar="MODEL", help="a BERT-like model's name or folder, for new wordings")
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the triples; default: 8")
    parser.add_argument("--demonstrated-steps", type=count, metavar="N", help="for distance and policy; default: 80000")
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    from wayword.adapter import train_adapter

    names = ("size", "vectors", "out", "epochs", "demonstrated_steps", "seed")
    chosen = {name: value for name in names if (value := getattr(options, name)) is not None}
    with waiting("training"):
        _, report = train_adapter(options.triples, options.world, progress=show_progress, **chosen)
    print(json.dumps({"model": options.out, **asdict(report)}) if options.json else f"{report}\nSaved {options.out}.")
    return 0
