"""`wayword teach sketches`: one sub-policy for each symbol, from sketches and a final reward."""

from __future__ import annotations

import argparse
import json
from functools import partial
from pathlib import Path

from wayword.cli.commands.train import show_progress
from wayword.cli.options import count
from wayword.cli.trial_options import add_environment_options, environment_from


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sketches", metavar="SKETCHES.yaml", help="each task, with the list of its symbols")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="for `wayword use skills`")
    parser.add_argument("--episodes", type=count, metavar="N", help="default: 100000")
    parser.add_argument("--symbol-steps", type=count, metavar="N", help="the most actions of one symbol; default: 15")
    add_environment_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.sketches.by_sketches import learn_sketches

    env, report = environment_from(options), partial(show_progress, "sketches")
    chosen = {name: value for name in ("episodes", "symbol_steps") if (value := getattr(options, name))}
    skills = learn_sketches(options.sketches, env, seed=options.seed, out=options.out, progress=report, **chosen)
    success = skills.success(env, seed=options.seed + 1)
    if options.json:
        print(json.dumps({"skills": str(options.out), "success": success}))
        return 0
    for task, rate in success.items():
        print(f"{rate:4.0%}  {task}")
    if min(success.values()) < 0.5:
        print("Some tasks mostly fail. Give more --episodes or --symbol-steps, or shorter tasks with the same symbols.")
    print(f"Saved {options.out}.")
    return 0
