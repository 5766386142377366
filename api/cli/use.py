"""`wayword use KIND`. Each kind is a module use_KIND.py here, with `add_options(parser)` and `run(options)`."""

from __future__ import annotations

import argparse
import importlib

KINDS = {
    "skills": "do a task with the sub-policies from `teach sketches`",
    "check": "carry out an instruction, verifying it with checks from `teach probing`",
    "model": "meet an instruction, or reach a state, with the model from `teach exploring`",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(title="what to use", metavar="KIND", required=True)
    for name, summary in KINDS.items():
        module = importlib.import_module(f"{__name__}_{name}")
        command = kinds.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_options(command)
        command.set_defaults(use=module.run)


def run(options: argparse.Namespace) -> int:
    exit_code: int = options.use(options)
    return exit_code
