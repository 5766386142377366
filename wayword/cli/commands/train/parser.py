"""`wayword train parser`: fine-tune the frame parser on a user's own pairs."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from wayword.cli.options import add_model_option, add_seed_option, add_world_options, count, world_from

if TYPE_CHECKING:
    from wayword.learning.training import Progress


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pairs", metavar="PAIRS.jsonl", help='one {"text": ..., "plain", "goal" or "plan": ...} a line')
    parser.add_argument("--out", required=True, metavar="DIR", help="for the model; run again to resume a stopped run")
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the pairs; default: 6")
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")
    add_model_option(parser)
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.learning.parser.user_training import EPOCHS, train_parser

    world, epochs = world_from(options), options.epochs or EPOCHS
    report = train_parser(options.pairs, world, options.out, epochs=epochs, seed=options.seed, progress=_show)
    print(json.dumps({"model": options.out, **asdict(report)}) if options.json else f"{report}\nSaved {options.out}.")
    return 0


def _show(progress: Progress) -> None:
    print(f"epoch {progress.epoch} of {progress.epochs}, loss {progress.loss:.3f}", file=sys.stderr)
