"""`wayword teach probing`: a probe and a check, from solved and unsolved examples that look alike."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from wayword.cli.options import count
from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError

if TYPE_CHECKING:
    from wayword.teaching.probing.by_probing import Example


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("fact", nargs="?", metavar="FACT", help="what cannot be seen, such as 'locked(gate)'")
    parser.add_argument("worlds", nargs="*", metavar="WORLD", help="files to simulate: some where it holds, some not")
    parser.add_argument("--domain", metavar="DOMAIN.pddl", help="makes the worlds PDDL problems")
    parser.add_argument("--examples", metavar="MODULE:FUNCTION", help="gives examples with your own robot instead")
    parser.add_argument(
        "--action",
        type=_action,
        action="append",
        default=[],
        metavar="NAME/N",
        help="an action of N arguments that your robot has beyond its domain's; may be repeated",
    )
    parser.add_argument("--longest", type=count, default=3, metavar="N", help="steps of a probe; default: %(default)s")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="for `wayword use check`")
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    from wayword.logic.text import show
    from wayword.teaching.probing.by_probing import learn_check

    with waiting("trying probes"):
        learned = learn_check(
            _examples(options), longest=options.longest, actions=dict(options.action), out=options.out
        )
    check = learned.check
    if options.json:
        said = {"fact": show(check.fact), "probe": list(map(show, check.probe)), "setting": show(check.setting)}
        figures = {"accuracy": learned.accuracy, "snapshot_accuracy": learned.snapshot_accuracy}
        print(json.dumps({"check": str(options.out), **said, **figures, "trials": learned.trials}))
    else:
        print(f"I check {check},\nwhen {show(check.setting)}.")
        print(
            f"Right on {learned.accuracy:.0%} of the examples; by their looks alone, {learned.snapshot_accuracy:.0%}."
        )
        print(f"Saved {options.out}, after {learned.trials} trials.")
    return 0


def _examples(options: argparse.Namespace) -> list[Example]:
    from wayword.planning import load_world
    from wayword.teaching.functions import named_function
    from wayword.teaching.probing.by_probing import simulated_example

    if (options.fact is None) == (options.examples is None):
        raise InputError("give a fact and world files, or --examples" + ", not both" * (options.fact is not None))
    if options.examples is not None:
        return list(named_function(options.examples)() or ())
    examples = []
    for path in options.worlds:
        world = load_world(path, domain=options.domain)
        try:
            examples.append(simulated_example(world, options.fact))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return examples


def _action(text: str) -> tuple[str, int]:
    name, _, arity = text.rpartition("/")
    if not name or arity not in tuple("0123456"):
        raise argparse.ArgumentTypeError(f"expected a name and up to 6 arguments, such as poke/1, but found {text!r}")
    return name, int(arity)
