"""`wayword train adapter`: learn changes to a task from a user's own examples, or from generated ones."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict

from wayword.arenas.random_tasks import ARENAS
from wayword.cli.commands.train import show_progress
from wayword.cli.options import add_seed_option, add_world_options, count, world_from
from wayword.cli.waiting import waiting


def add_options(parser: argparse.ArgumentParser) -> None:
    form = (
        'a line: {"from": instruction, "change": text, "to": instruction}; or, with --world '
        f'{", ".join(ARENAS)}: {{"demonstration": [state, ...], "change": text, "goal": {{thing: [x, y]}}}}'
    )
    parser.add_argument("triples", nargs="?", metavar="EXAMPLES.jsonl", help=form)
    add_world_options(parser)
    parser.add_argument("--generated", type=count, metavar="N", help="pairs to make up; default: 3000 with no examples")
    parser.add_argument("--size", type=count, nargs=2, metavar=("WIDTH", "HEIGHT"), help="of an arena")
    parser.add_argument("--out", required=True, metavar="FILE", help="the model; run again to resume a stopped run")
    parser.add_argument("--vectors", metavar="MODEL", help="a BERT-like model's name or folder, for new wordings")
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the examples; default: 8")
    parser.add_argument("--demonstrated-steps", type=count, metavar="N", help="for an arena's policy; default: 80000")
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    from wayword.adapter import train_adapter

    names = ("size", "generated", "vectors", "out", "epochs", "demonstrated_steps", "seed")
    chosen = {name: value for name in names if (value := getattr(options, name)) is not None}
    world = options.world if options.world in ARENAS else world_from(options)
    with waiting("training"):
        _, report = train_adapter(options.triples, world, progress=show_progress, **chosen)
    print(json.dumps({"model": options.out, **asdict(report)}) if options.json else f"{report}\nSaved {options.out}.")
    return 0
