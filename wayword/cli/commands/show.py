"""`wayword show`: a picture of a world, with the plan for an instruction if one is given."""

from __future__ import annotations

import argparse
import sys

from wayword.cli.answers import report
from wayword.cli.options import add_task_options, result_from, world_from
from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError
from wayword.pictures import Picture, picture_format


def add_options(parser: argparse.ArgumentParser) -> None:
    add_task_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="FILE.svg, or FILE.html to step through the plan; may be repeated; default: SVG on standard output",
    )


def run(options: argparse.Namespace) -> int:
    for path in options.output:
        picture_format(path)
    if options.instruction is None and options.goal is None:
        if options.answer:
            raise InputError("--answer needs an instruction")
        picture = Picture(world_from(options))
    elif (result := result_from(options)).status == "plan":
        picture = Picture(result, title=options.instruction)
    else:
        return report(result)
    for path in options.output:
        with waiting("drawing"):
            picture.save(path)
        print(f"Wrote {path}", file=sys.stderr)
    if not options.output:
        sys.stdout.buffer.write(picture.svg().encode())
    return 0
