"""`wayword teach description`: the robot acts, and a person or a function says what it did."""

from __future__ import annotations

import argparse
import json
import sys
from typing import TYPE_CHECKING

from wayword.cli.commands.plan import standard_input
from wayword.cli.options import count
from wayword.cli.word_options import add_worlds_options, ask_about, read_world
from wayword.teaching.functions import named_function
from wayword.worlds.files import read_text

if TYPE_CHECKING:
    from wayword.results import Result
    from wayword.teaching.words.by_description import Teacher

_WELCOME = "Say what I did, in the words that you would ask for it in. An empty line passes; quit ends the lesson."


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="FILE", help="the lexicon file; run again to carry on")
    parser.add_argument("--teacher", metavar="MODULE:FUNCTION", help="describes each episode; default: you")
    parser.add_argument("--episodes", type=count, metavar="N", help="default: 300")
    parser.add_argument("--about", action="append", default=[], metavar="THINGS", help='practise on these: "the mugs"')
    parser.add_argument("--requests", metavar="FILE", help="things that the teacher might ask for, one a line")
    add_worlds_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.words.by_description import EPISODES, teach_by_description

    worlds = [read_world(source, options) for source in options.world]
    requests = read_text(options.requests).splitlines() if options.requests else []
    taught = teach_by_description(
        named_function(options.teacher) if options.teacher else _person(),
        worlds,
        out=options.out,
        episodes=options.episodes or EPISODES,
        requests=[line for line in requests if line.strip()],
        about=options.about,
        seed=options.seed,
    )
    if options.json:
        print(json.dumps({name: getattr(taught, name) for name in ("descriptions", "words", "sentences", "unsure")}))
    else:
        print(f"{taught}\nSaved {options.out}." if taught.descriptions else "Nothing was said, so nothing is saved.")
    return 0


def _person() -> Teacher:
    lines = iter(standard_input())
    print(_WELCOME, file=sys.stderr)

    def describe(result: Result) -> str:
        return ask_about(result, f"{result.reading} What did I do?", lines)

    return describe
