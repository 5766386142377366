"""`wayword teach examples`: infer an instruction from worlds before and after."""

from __future__ import annotations

import argparse

from wayword.cli.waiting import waiting
from wayword.cli.word_options import (
    add_inferring_options,
    add_reading_options,
    read_world,
    report_inferred,
    target_from,
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pair",
        required=True,
        action="append",
        nargs=2,
        metavar=("BEFORE", "AFTER"),
        help="two world files; repeat it",
    )
    add_reading_options(parser)
    add_inferring_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.words.by_examples import teach_by_examples

    target = target_from(options)
    with waiting("inferring"):
        found = teach_by_examples([[read_world(source, options) for source in pair] for pair in options.pair])
    return report_inferred(found, target, options)
