"""What the commands that learn by trial share."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any

from wayword.cli.options import add_seed_option, add_world_options, world_from
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step

if TYPE_CHECKING:
    from wayword.teaching.environments import Source

FAILED = 1


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")


def add_environment_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--env", metavar="NAME", help="in place of --world: crafting, a Gymnasium id or module:function"
    )
    add_world_options(parser, required=False)
    add_run_options(parser)


def environment_from(options: argparse.Namespace) -> Source:
    if (options.env is None) == (options.world is None):
        raise InputError("give --env or --world" + ", not both" * (options.env is not None))
    return world_from(options) if options.env is None else str(options.env)


def written(action: Any) -> Any:
    """An environment's action or a world's step, for JSON."""
    if isinstance(action, Step):
        return {"action": action.action, "args": list(action.args)}
    return action.tolist() if hasattr(action, "tolist") else action
