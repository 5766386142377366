"""`wayword train follower`: learn route directions from a user's own pairs."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict

from wayword.cli.commands.train import show_progress
from wayword.cli.options import add_seed_option, add_world_options, count, world_from
from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError
from wayword.worlds.world import World


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pairs", metavar="PAIRS.jsonl", help='one {"text": ..., "path": [room, ...]} a line')
    parser.add_argument("--out", required=True, metavar="FILE", help="the model; run again to resume a stopped run")
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the pairs; default: 16")
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")
    parser.add_argument(
        "--map", action="append", default=[], metavar="NAME=FILE", help="in place of --world: one for each `map` named"
    )
    add_world_options(parser, required=False)


def run(options: argparse.Namespace) -> int:
    from wayword.routes import train_follower

    chosen = {"epochs": options.epochs} if options.epochs else {}
    world = _worlds(options)
    with waiting("training"):
        _, report = train_follower(
            options.pairs, world, out=options.out, seed=options.seed, progress=show_progress, **chosen
        )
    print(json.dumps({"model": options.out, **asdict(report)}) if options.json else f"{report}\nSaved {options.out}.")
    return 0


def _worlds(options: argparse.Namespace) -> World | dict[str, World]:
    if bool(options.map) == (options.world is not None):
        raise InputError("give either --world, or --map NAME=FILE for each of several")
    worlds = {}
    for given in options.map:
        name, _, file = given.partition("=")
        if not file or name in worlds:
            raise InputError(f"--map takes NAME=FILE, with a new name each time, but found {given!r}")
        worlds[name] = world_from(argparse.Namespace(**vars(options) | {"world": file}))
    return worlds or world_from(options)
