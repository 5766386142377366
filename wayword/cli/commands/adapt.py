"""`wayword adapt`: like that, but ..."""

from __future__ import annotations

import argparse

from wayword.adapting import Source, adapt
from wayword.cli.answers import report
from wayword.cli.options import add_planning_options, add_world_options, planning_from, world_from
from wayword.cli.waiting import waiting
from wayword.demonstrations import demonstration
from wayword.worlds.pddl.goal import read_goal


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("change", help="what is to differ, in English, within quotes")
    group = parser.add_argument_group("what is changed").add_mutually_exclusive_group(required=True)
    group.add_argument("--from", dest="instruction", metavar="INSTRUCTION", help="in English")
    group.add_argument("--from-goal", metavar="FORMULA", help="a logical form or a PDDL goal")
    group.add_argument("--from-demo", metavar="FILE", help="a plan or a trace of states, whose goal is inferred")
    parser.add_argument(
        "--answer", action="append", default=[], metavar="ID", help="answers a question; repeat it for the next one"
    )
    parser.add_argument("--adapter", metavar="FILE", help="from `wayword train adapter`: reads what the grammar cannot")
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")
    add_world_options(parser)
    add_planning_options(parser)


def run(options: argparse.Namespace) -> int:
    planning, world = planning_from(options), world_from(options)
    source: Source = options.instruction
    if options.from_goal is not None:
        source = read_goal(options.from_goal, world)
    elif options.from_demo is not None:
        source = demonstration(options.from_demo, world)
    adapter = None
    if options.adapter is not None:
        from wayword.adapter import load_adapter

        adapter = load_adapter(options.adapter)
    with waiting("adapting"):
        result = adapt(options.change, source, world, answers=options.answer, adapter=adapter, **planning)
    return report(result, as_json=options.json)
