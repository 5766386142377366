"""`wayword teach exploring`: learn a model with no instruction, by pursuing the goals that should reveal most."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from wayword.cli.options import count
from wayword.cli.trial_options import add_environment_options, environment_from
from wayword.cli.waiting import waiting


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="for `wayword use model` or `ensemble`")
    parser.add_argument("--steps", type=count, metavar="N", help="default: 10000, or 2000 with --ensemble")
    parser.add_argument("--ensemble", action="store_true", help="learn networks, not a table; for Box observations")
    parser.add_argument("--from", dest="earlier", metavar="FILE", help="carry on from this model")
    parser.add_argument("--episode-steps", type=count, metavar="N", help="default: the environment's limit, or 200")
    parser.add_argument(
        "--cell",
        type=float,
        nargs="+",
        default=(),
        metavar="WIDTH",
        help="to which continuous numbers are told apart: one, or one for each; default: a 30th of the range",
    )
    add_environment_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword import teaching

    env = environment_from(options)
    settings = {name: getattr(options, name) for name in ("cell", "episode_steps", "seed", "out")}
    settings |= {"steps": options.steps} if options.steps is not None else {}
    with waiting("exploring"):
        if options.ensemble:
            networks = teaching.load_ensemble(options.earlier) if options.earlier else None
            space = teaching.explore_with_ensemble(env, earlier=networks, **settings)
            states, steps = space.states, space.steps
        else:
            table = teaching.load_explored(options.earlier) if options.earlier else None
            explored = teaching.explore(env, earlier=table, **settings)
            states, steps = explored.states, explored.model.steps
    if options.json:
        print(json.dumps({"model": str(options.out), "states": states, "steps": steps}))
    else:
        print(f"Found {states} states in {steps} steps.\nSaved {options.out}.")
    return 0
