"""Commands that have commands of their own, such as `wayword train KIND`."""

from __future__ import annotations

import argparse
import importlib
from collections.abc import Mapping


def add_members(
    parser: argparse.ArgumentParser, group: str, members: Mapping[str, str], title: str, metavar: str
) -> None:
    """Each member is the module `group`.NAME, with `add_options(parser)` and `run(options)`."""
    commands = parser.add_subparsers(title=title, metavar=metavar, required=True)
    for name, summary in members.items():
        module = importlib.import_module(f"{group}.{name}")
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_options(command)
        command.set_defaults(run=module.run)
