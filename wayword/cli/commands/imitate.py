"""`wayword imitate`: do a demonstrated task again with a change, as a trained adapter reads it."""

from __future__ import annotations

import argparse
import io
import json
import sys
from pathlib import Path

from wayword.cli.answers import EXIT_CODES
from wayword.cli.options import add_timeout_option
from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError
from wayword.worlds.files import write_bytes


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("change", help="what differs, in English, within quotes")
    parser.add_argument("--from", required=True, dest="source", metavar="FILE", help="the demonstration, as JSON")
    parser.add_argument("--model", required=True, metavar="FILE", help="from `wayword train adapter`")
    parser.add_argument("--answer", metavar="ID", help="the goal that was meant, after a question")
    parser.add_argument("--guess", action="store_true", help="take the likeliest goal instead of asking")
    parser.add_argument("--picture", type=Path, metavar="FILE.png", help="draw the demonstration and the plan")
    add_timeout_option(parser)
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    if options.picture and options.picture.suffix.lower() != ".png":
        raise InputError(f"{options.picture}: the name of the picture must end in .png")
    from wayword.adapter import imitate, load_adapter

    chosen = {name: getattr(options, name) for name in ("answer", "guess", "timeout")}
    with waiting("imitating"):
        result = imitate(options.change, options.source, load_adapter(options.model), **chosen)
    if options.picture and result.episode:
        from wayword.arenas import picture

        episodes = {"as shown": result.source, f'"{options.change}"': result.episode}
        picture(episodes).save(drawn := io.BytesIO(), "PNG")
        write_bytes(options.picture, drawn.getvalue())
    print(json.dumps(result.to_json()) if options.json else result, flush=True)
    if result.status == "question" and not options.json:
        print("Choose one with --answer ID, or take the likeliest with --guess.", file=sys.stderr)
    return EXIT_CODES[result.status]
