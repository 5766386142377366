"""`wayword show`: a picture of a world, with the plan for an instruction if one is given."""

from __future__ import annotations

import argparse
import sys

from wayword.cli.answers import report
from wayword.cli.options import add_task_options, result_from, world_from
from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError
from wayword.pictures import Picture, floors, picture_format
from wayword.worlds.files import refuse_to_replace
from wayword.worlds.world import World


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
    parser.add_argument("--force", action="store_true", help="replace files that wayword did not write, or were edited")
    parser.add_argument("--floor", metavar="N", help="draw only the rooms on this floor")


def run(options: argparse.Namespace) -> int:
    for path in options.output:
        picture_format(path)
        if not options.force:
            refuse_to_replace(path, "choose another name, or replace it with --force")
    if options.instruction is None and options.goal is None:
        if options.answer:
            raise InputError("--answer needs an instruction")
        world = world_from(options)
        picture = Picture(world, floor=_floor(options.floor, world))
    elif (result := result_from(options)).status == "plan":
        picture = Picture(result, title=options.instruction, floor=_floor(options.floor, result.start))
    else:
        return report(result)
    for path in options.output:
        with waiting("drawing"):
            picture.save(path)
        print(f"Wrote {path}", file=sys.stderr)
    if not options.output:
        sys.stdout.buffer.write(picture.svg().encode())
    return 0


def _floor(typed: str | None, world: World) -> float | str | None:
    return next((floor for floor in floors(world) if str(floor) == typed), typed)
