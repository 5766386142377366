"""`wayword teach verb`: define a verb in English, and keep it in a lexicon file."""

from __future__ import annotations

import argparse

from wayword.cli.options import add_world_options, world_from


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("definition", help='such as "To stow a thing, put it in the cupboard"')
    parser.add_argument("--out", required=True, metavar="FILE", help="the lexicon file to make or add to")
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.words.by_definition import define, usage

    world = define(options.definition, world_from(options), out=options.out)
    print(f"With --lexicon {options.out} you can now say {usage(options.definition, world)}.")
    return 0
