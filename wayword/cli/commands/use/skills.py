"""`wayword use skills`: one episode of a task, by its sketch."""

from __future__ import annotations

import argparse
import json

from wayword.cli.trial_options import FAILED, add_environment_options, environment_from, written


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("skills", metavar="FILE", help="made by `wayword teach sketches`")
    parser.add_argument("task", metavar="TASK", help="its name or, in a world, an instruction")
    parser.add_argument("--sketch", metavar='"SYMBOL, ..."', help="for a task that was not trained on")
    add_environment_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.sketches.by_sketches import load_skills

    done = load_skills(options.skills).perform(
        environment_from(options), options.task, options.sketch, seed=options.seed
    )
    if options.json:
        parts = [{"symbol": symbol, "actions": list(map(written, actions))} for symbol, actions in done.parts]
        print(json.dumps({"success": done.won, "parts": parts}))
    else:
        for symbol, actions in done.parts:
            print(f"{symbol}: {', '.join(map(str, actions))}")
        print("Done." if done.won else "Failed.")
    return 0 if done.won else FAILED
