"""`wayword plan`: one instruction, one goal, or a batch of instructions."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Iterable

from wayword.cli.answers import as_json_line, as_text, report
from wayword.cli.options import add_task_options, count, planning_from, result_from, world_from
from wayword.logic.errors import InputError
from wayword.worlds.files import read_text


def add_options(parser: argparse.ArgumentParser) -> None:
    add_task_options(parser)
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")
    group = parser.add_argument_group("many instructions")
    group.add_argument("--batch", metavar="FILE", help="one instruction a line; - answers standard input as it comes")
    group.add_argument("--jobs", type=count, metavar="N", help="plan the batch in N processes")
    group.add_argument("--progress", action="store_true", help="count the lines done even if no terminal is watching")


def run(options: argparse.Namespace) -> int:
    if options.batch is not None:
        return _run_batch(options)
    if options.jobs is not None or options.progress:
        raise InputError("--jobs and --progress go with --batch")
    return report(result_from(options), as_json=options.json)


def _run_batch(options: argparse.Namespace) -> int:
    from wayword.batches import answer_each

    if options.instruction is not None or options.goal is not None or options.answer:
        raise InputError("--batch takes the place of an instruction, --goal and --answer")
    lines = (
        _standard_input()
        if options.batch == "-"
        else [line.rstrip("\n") for line in io.StringIO(read_text(options.batch))]
    )
    planning, world = planning_from(options), world_from(options)
    # Answers that scroll past on the terminal show the progress themselves.
    watched = sys.stderr.isatty() and not sys.stdout.isatty()
    progress = options.progress or watched or (options.jobs is not None and not sys.stdout.isatty())
    render = as_json_line if options.json else as_text
    for number, answer in enumerate(
        answer_each(lines, world, render, jobs=options.jobs or 1, progress=progress, **planning), 1
    ):
        print(answer if options.json else f"Line {number}\n{answer}\n", flush=True)
    return 0


def _standard_input() -> Iterable[str]:
    """A byte that is not UTF-8 becomes a word that nothing understands, and the next line is still answered."""
    if sys.stdin is None:
        raise InputError("--batch -: there is no standard input")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="backslashreplace")
    return (line.rstrip("\r\n") for line in sys.stdin)
