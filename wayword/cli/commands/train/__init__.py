"""`wayword train KIND`. Each kind is a module here, with `add_options(parser)` and `run(options)`."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from wayword.cli.groups import add_members
from wayword.cli.waiting import note

if TYPE_CHECKING:
    from wayword.learning.training import Progress

TRAINERS = {
    "follower": "learn to follow route directions from pairs of a text and a path",
    "placement": "learn which thing moves, and where, from sentences with their moves",
    "parser": "fine-tune the learned parser on pairs of a sentence and its goal or plan",
    "adapter": "learn to read changes to a task, from your examples or from generated ones",
    "edits": "learn how people describe word edits, from descriptions with examples",
    "reward": "learn a reward from recorded episodes, or from the planner's",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_members(parser, __name__, TRAINERS, "what to train", "KIND")


def show_progress(network: str, progress: Progress) -> None:
    note(f"{network}: epoch {progress.epoch} of {progress.epochs}, loss {progress.loss:.3f}")
