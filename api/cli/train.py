"""`wayword train KIND`. Each kind is a module train_KIND.py here, with `add_options(parser)` and `run(options)`."""

from __future__ import annotations

import argparse
import importlib
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wayword.learning.training import Progress

TRAINERS = {
    "follower": "learn to follow route directions from pairs of a text and a path",
    "parser": "fine-tune the learned parser on pairs of a sentence and its goal or plan",
    "adapter": "learn changes to a task from triples of a demonstration, a sentence and the new goal",
    "edits": "learn how people describe word edits, from descriptions with examples",
    "reward": "learn a reward from recorded episodes, or from the planner's",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(title="what to train", metavar="KIND", required=True)
    for name, summary in TRAINERS.items():
        trainer = importlib.import_module(f"{__name__}_{name}")
        command = kinds.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        trainer.add_options(command)
        command.set_defaults(train=trainer.run)


def run(options: argparse.Namespace) -> int:
    exit_code: int = options.train(options)
    return exit_code


def show_progress(network: str, progress: Progress) -> None:
    print(f"{network}: epoch {progress.epoch} of {progress.epochs}, loss {progress.loss:.3f}", file=sys.stderr)
