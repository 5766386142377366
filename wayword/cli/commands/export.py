"""`wayword export`: the task as domain.pddl and problem.pddl."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from wayword.cli.answers import report
from wayword.cli.options import add_task_options, result_from
from wayword.cli.waiting import waiting
from wayword.exports.exporting import to_pddl
from wayword.logic.formulas import FALSE
from wayword.worlds.files import refuse_to_replace, sealed


def add_options(parser: argparse.ArgumentParser) -> None:
    add_task_options(parser)
    group = parser.add_argument_group("the files")
    group.add_argument("--out", "-o", type=Path, default=Path(), metavar="DIR", help="their folder; default: this one")
    group.add_argument(
        "--force", action="store_true", help="replace files that wayword did not write, or that were edited"
    )
    group.add_argument("--whole", action="store_true", help="keep every object, not just those that the goal can need")
    group.add_argument("--goal-action", action="store_true", help="move the goal into a last action, as Mimir needs")


def run(options: argparse.Namespace) -> int:
    for path in options.out / "domain.pddl", options.out / "problem.pddl":
        if not options.force:
            refuse_to_replace(path, "choose another --out, or replace it with --force")
    result = result_from(options)
    if result.formula in (None, FALSE):
        return report(result)
    with waiting("writing PDDL"):
        task = to_pddl(result, whole=options.whole, goal_action=options.goal_action)
    task = replace(task, domain=sealed(task.domain, "; {}"), problem=sealed(task.problem, "; {}"))
    print(*task.save(options.out), sep="\n")
    if result.status != "plan":
        print(f"wayword found no plan for this task ({result.status}): {result.message}", file=sys.stderr)
    return 0
