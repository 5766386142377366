"""`wayword lexicon`: a lexicon to start from, and the predicates that have no words yet."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from wayword.cli.options import add_world_options, world_from
from wayword.logic.errors import InputError
from wayword.worlds.files import write_text
from wayword.worlds.lexicon.starter import starter_lexicon


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", "-o", type=Path, metavar="FILE", help="write it here, not to standard output")
    parser.add_argument("--force", action="store_true", help="replace the file if there is one")
    add_world_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.out and options.out.exists() and not options.force:
        raise InputError(f"{options.out}: the file is there already, and may hold your words; --force replaces it")
    text, wordless = starter_lexicon(world_from(options))
    if options.out:
        write_text(options.out, text)
        print(f"Wrote {options.out}.", file=sys.stderr)
    else:
        print(text.rstrip("\n"), flush=True)
    summary = f"Predicates with no words yet: {', '.join(wordless)}" if wordless else "Every predicate has words."
    print(summary, file=sys.stderr)
    return 0
