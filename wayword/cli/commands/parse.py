"""`wayword parse`: the instruction tree, before any description is resolved."""

from __future__ import annotations

import argparse
import json
from dataclasses import fields, is_dataclass
from typing import Any

from wayword.cli.answers import EXIT_CODES
from wayword.cli.options import add_model_option, add_world_options, world_from
from wayword.grammar.refusal import NotUnderstood
from wayword.logic.instructions import outline
from wayword.planning import parse


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("instruction", help="in English, within quotes")
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")
    add_model_option(parser)
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    world = world_from(options)
    try:
        tree = parse(options.instruction, world)
    except NotUnderstood as error:
        answer = {"status": "not_understood", "message": str(error)}
        print(json.dumps(answer) if options.json else f"Not understood: {error}")
        return EXIT_CODES["not_understood"]
    answer = {"status": "parsed", "outline": outline(tree), "tree": _as_data(tree)}
    print(json.dumps(answer) if options.json else answer["outline"])
    return 0


def _as_data(value: Any) -> Any:
    if is_dataclass(value):
        parts = {field.name: _as_data(getattr(value, field.name)) for field in fields(value)}
        return {"node": type(value).__name__, **parts}
    return list(map(_as_data, value)) if isinstance(value, tuple) else value
