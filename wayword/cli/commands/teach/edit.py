"""`wayword teach edit`: learn a word edit from examples or a description, and apply it."""

from __future__ import annotations

import argparse
import json

from wayword.cli.answers import EXIT_CODES
from wayword.logic.errors import InputError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("examples", nargs="*", metavar="BEFORE:AFTER", help="such as offers:offeb")
    parser.add_argument("--description", default="", metavar="TEXT", help="the edit in English")
    parser.add_argument("--load", metavar="FILE", help="an edit that was saved, in place of examples")
    parser.add_argument("--apply", nargs="+", default=[], metavar="WORD", help="edit these words")
    parser.add_argument("--out", metavar="FILE", help="save the edit as JSON")
    parser.add_argument("--reader", metavar="FILE", help="a model made by `wayword train edits`")
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.edits.by_edit import load_edit, teach_edit

    if options.load and (options.examples or options.description):
        raise InputError("--load takes the place of examples and --description")
    pairs = [example.split(":") for example in options.examples]
    edit = load_edit(options.load) if options.load else teach_edit(pairs, options.description, reader=options.reader)
    words = {word: edit(word) for word in options.apply}
    doubts = {word: found for word in words if (found := edit.doubts(word))}
    if options.out:
        edit.save(options.out)
    if options.json:
        print(json.dumps({"description": edit.description, "words": words, "doubts": doubts}))
    else:
        print(f"Description: {edit.description}")
        for word, edited in words.items():
            others = (f"\n  or {other}, if you mean: {text}" for text, other in doubts.get(word, {}).items())
            print(f"{word} -> {edited}", *others, sep="")
    return EXIT_CODES["question" if doubts else "plan"]
