"""`wayword check`: run the harness's properties on a world, and print the smallest case that fails each."""

from __future__ import annotations

import argparse
import json
import tempfile

from hypothesis.configuration import set_hypothesis_home_dir

from wayword.cli.options import add_world_options, count, seconds, world_from
from wayword.cli.waiting import waiting
from wayword.planner.engines.registry import find_engine
from wayword.testing import PROPERTIES, Counterexample, Trial

FAULT_FOUND = 1


def add_options(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser)
    usual, group = Trial(), parser.add_argument_group("the trial")
    group.add_argument("--engine", metavar="NAME", help="test this engine too; your own is module:function")
    group.add_argument(
        "--examples",
        type=count,
        default=usual.examples,
        metavar="N",
        help="cases for each property; default: %(default)s",
    )
    group.add_argument("--seed", type=int, default=usual.seed, metavar="N", help="another seed draws other cases")
    group.add_argument(
        "--timeout", type=seconds, default=usual.timeout, metavar="S", help="for each plan; default: %(default)g"
    )
    parser.add_argument("--json", action="store_true", help="one JSON object a line, for each property")


def run(options: argparse.Namespace) -> int:
    engine = None if options.engine is None else find_engine(options.engine)
    world, trial = world_from(options), Trial(engine, options.examples, options.seed, options.timeout)
    exit_code = 0
    outcome: dict[str, object]
    with tempfile.TemporaryDirectory(prefix="wayword-") as folder:
        set_hypothesis_home_dir(folder)  # or it leaves a .hypothesis folder among the user's files
        try:
            for check in PROPERTIES:
                name = check.__name__.replace("_", " ")
                try:
                    with waiting(name):
                        cases = check(world, trial)
                    outcome, line = {"passed": True, "cases": cases}, f"ok      {name} ({cases:,} cases)"
                except Counterexample as found:
                    outcome, line = {"passed": False, "case": str(found)}, f"FAILED  {name}\n        {found}"
                    exit_code = FAULT_FOUND
                print(json.dumps({"property": name, **outcome}) if options.json else line, flush=True)
        finally:
            set_hypothesis_home_dir(None)
    return exit_code
