"""`wayword use ensemble`: pursue an observation with the networks that exploring has trained."""

from __future__ import annotations

import argparse

from wayword.cli.commands.use.model import observation_from, report
from wayword.cli.trial_options import add_run_options


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="FILE", help="made by `wayword teach exploring --ensemble`")
    parser.add_argument("goal", metavar="GOAL", help="an observation as JSON")
    parser.add_argument("--env", required=True, metavar="NAME", help="a Gymnasium id or module:function")
    add_run_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.exploring.continuous.by_ensemble import load_ensemble

    journey = load_ensemble(options.model).reach(observation_from(options.goal), options.env, seed=options.seed)
    return report(journey, as_json=options.json)
