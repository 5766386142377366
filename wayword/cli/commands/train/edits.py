"""`wayword train edits`: learn how people describe word edits."""

from __future__ import annotations

import argparse
from functools import partial

from wayword.cli.commands.train import show_progress
from wayword.cli.options import add_seed_option, count


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tasks", metavar="TASKS.jsonl", help='one {"description": ..., "examples": [[a, b], ...]} a line'
    )
    parser.add_argument("--out", required=True, metavar="FILE", help="the model, for `wayword teach edit --reader`")
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the tasks; default: 30")
    add_seed_option(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.edits.by_edit import train_edit_reader

    chosen = {"epochs": options.epochs} if options.epochs else {}
    progress = partial(show_progress, "reader")
    train_edit_reader(options.tasks, out=options.out, seed=options.seed, progress=progress, **chosen)
    print(f"Saved {options.out}.")
    return 0
