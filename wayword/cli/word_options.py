"""What the commands that teach in words share."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from wayword.cli.answers import EXIT_CODES, as_text
from wayword.cli.options import add_seed_option
from wayword.logic.errors import InputError
from wayword.planning import load_world

if TYPE_CHECKING:
    from wayword.results import Result
    from wayword.teaching.words.inferred import Inferred
    from wayword.worlds.world import World


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--domain", metavar="DOMAIN.pddl", help="makes each world a PDDL problem")
    parser.add_argument("--lexicon", metavar="FILE", help="more words for the worlds: a file, or a bundled name")
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")


def add_worlds_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--world", required=True, action="append", metavar="FILE", help="repeat it for more worlds")
    add_seed_option(parser)
    add_reading_options(parser)


def read_world(source: str, options: argparse.Namespace) -> World:
    return load_world(source, domain=options.domain, lexicon=options.lexicon)


def ask_about(result: Result, question: str, lines: Iterator[str]) -> str:
    """Shows an episode to the person who teaches. Raises EOFError when they have had enough."""
    steps = [f"  {step}" for step in result.step_texts()] or ["  (nothing)"]
    print("", *steps, f"{question} ", sep="\n", end="", file=sys.stderr, flush=True)
    if (line := next(lines, "quit").strip()).lower() in ("quit", "exit"):
        print(file=sys.stderr)
        raise EOFError
    return line


def add_inferring_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what to do with the instruction")
    group.add_argument("--apply", metavar="FILE", help="plan it in this world")
    group.add_argument("--verb", metavar="WORDS", help="save it as this verb; goes with --out")
    group.add_argument("--out", metavar="FILE", help="the lexicon file that the verb is added to")
    group.add_argument("--answer", metavar="ID", help="which instruction is meant, if several fit")


def target_from(options: argparse.Namespace) -> World | None:
    """Checks the options of `add_inferring_options` before the work begins, and gives the world to apply to."""
    if (options.verb is None) != (options.out is None):
        raise InputError("--verb and --out go together")
    return read_world(options.apply, options) if options.apply else None


def report_inferred(found: Inferred, target: World | None, options: argparse.Namespace) -> int:
    found = found.choose(options.answer) if options.answer else found
    is_saved = bool(options.verb) and not found.rivals
    if is_saved:
        found.save(options.verb, options.out)
    is_open = bool(options.verb) and not is_saved
    result = found.apply(target) if target else None
    if options.json:
        answer: dict[str, Any] = {"instruction": found.instruction, "rivals": list(found.rivals), "saved": is_saved}
        answer |= {} if found.reward is None else {"reward": found.reward, "episodes": found.episodes}
        print(json.dumps(answer | (result.to_json() if result else {})))
    else:
        print(f"Instruction: {found.instruction}")
        print(*(f"  or ({each.id}) {each.text}\n" for each in found.options[1:]), sep="", end="")
        if found.reward is not None:
            print(f"It earned {found.reward:g}, after {found.episodes} episodes.")
        if options.verb:
            print(
                "Not saved: choose one with --answer ID." if is_open else f'Saved as "{options.verb}" in {options.out}.'
            )
        if result:
            print(as_text(result))
    return EXIT_CODES["question" if is_open else result.status if result else "plan"]
