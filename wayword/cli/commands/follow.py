"""`wayword follow`: the route that directions describe, and which words went with which steps."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from wayword.cli.answers import EXIT_CODES
from wayword.cli.options import add_timeout_option, add_world_options, world_from
from wayword.cli.waiting import waiting


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directions", help="in English, within quotes: a sentence or a paragraph")
    parser.add_argument("--model", required=True, type=Path, metavar="FILE", help="from `wayword train follower`")
    parser.add_argument("--start", metavar="ROOM", help="default: where the robot is")
    parser.add_argument("--heading", type=int, default=0, metavar="DEGREES", help="0 (north), 90 (east), 180 or 270")
    parser.add_argument("--constraint", metavar="TEXT", help='binds the route, in English: "stay out of the study"')
    parser.add_argument("--goal", metavar="FORMULA", help="binds the route, as a logical form")
    parser.add_argument("--answer", metavar="ROOM", help="the end that was meant, after a question")
    parser.add_argument("--guess", action="store_true", help="ask nothing, and read past unknown words")
    add_timeout_option(parser)
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.routes import follow, load_follower

    names = ("start", "heading", "constraint", "goal", "answer", "guess", "timeout")
    chosen = {name: getattr(options, name) for name in names}
    world = world_from(options)
    with waiting("following"):
        followed = follow(options.directions, world, load_follower(options.model), **chosen)
    print(json.dumps(followed.to_json()) if options.json else followed, flush=True)
    if followed.status == "question" and not options.json:
        print("Choose one with --answer ROOM, or take the likeliest with --guess.", file=sys.stderr)
    if followed.status == "not_understood" and followed.unknown_words and not (options.json or options.guess):
        print("Reword it, or read past them with --guess.", file=sys.stderr)
    return EXIT_CODES[followed.status]
