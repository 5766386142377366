"""`wayword use KIND`. Each kind is a module here, with `add_options(parser)` and `run(options)`."""

from __future__ import annotations

import argparse

from wayword.cli.groups import add_members

KINDS = {
    "skills": "do a task with the sub-policies from `teach sketches`",
    "check": "carry out an instruction, verifying it with checks from `teach probing`",
    "model": "meet an instruction, or reach a state, with the model from `teach exploring`",
    "ensemble": "reach a continuous state with the networks from `teach exploring --ensemble`",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_members(parser, __name__, KINDS, "what to use", "KIND")
