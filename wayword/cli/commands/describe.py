"""`wayword describe`: a goal, a plan or a route, as an instruction."""

from __future__ import annotations

import argparse
import json
import sys

from wayword.cli.options import add_timeout_option, add_world_options, world_from
from wayword.cli.waiting import waiting
from wayword.demonstrations import demonstration, steps_in
from wayword.describing import Described, describe


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what is described").add_mutually_exclusive_group(required=True)
    group.add_argument("--goal", metavar="FORMULA", help="a logical form or a PDDL goal")
    group.add_argument("--plan", metavar="FILE", help="a plan or a trace of states")
    group.add_argument("--route", nargs="+", metavar="PLACE", help="the places passed, in order")
    parser.add_argument("--steps", action="store_true", help="one line for each step, instead of one sentence")
    add_timeout_option(parser)
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    world = world_from(options)
    what: Described = options.route or options.goal
    if options.plan is not None:
        shown = demonstration(options.plan, world)
        what = steps_in(options.plan, world) or shown
    with waiting("describing"):
        text = describe(what, world, steps=options.steps, timeout=options.timeout)
    print(json.dumps({"text": text, "exact": text.exact}) if options.json else text)
    if not text.exact and not options.json:
        print("wayword: these are the nearest words; planning them gives a different goal.", file=sys.stderr)
    return 0
