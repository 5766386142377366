"""A result as people or programs read it, and its exit code."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError

if TYPE_CHECKING:
    from wayword.results import Result

EXIT_CODES = {"plan": 0, "question": 3, "impossible": 4, "not_understood": 5, "timeout": 6, "told": 7}
HEADINGS = {"impossible": "Impossible: ", "not_understood": "Not understood: ", "timeout": "Timed out: "}


def as_json_line(result: Result) -> str:
    return json.dumps(result.to_json())


def as_text(result: Result) -> str:
    """The reading, then the numbered steps, the question or the cause of failure."""
    if result.status == "told":
        return result.message
    if result.status == "question":
        width = max(len(option.id) for option in result.options)
        return "\n".join([result.message, *(f"  {option.id:{width}}  {option.text}" for option in result.options)])
    lines = [f"Changed: {change}" for change in result.changes]
    lines += [f"Reading: {result.reading}"] if result.reading else []
    if result.status != "plan":
        return "\n".join([*lines, HEADINGS[result.status] + result.message])
    steps = result.step_texts()
    lines += [f"{number:{len(str(len(steps))) + 2}}. {step}" for number, step in enumerate(steps, 1)]
    return "\n".join(lines if steps else [*lines, "Nothing to do: that is so already."])


def report(result: Result, *, as_json: bool = False) -> int:
    """Print the result and give its exit code. At a terminal, a question is asked and the answer is followed."""
    if not as_json and _at_terminal():
        result = ask_until_settled(result)
    print(as_json_line(result) if as_json else as_text(result))
    if result.status == "question" and not as_json:
        sys.stdout.flush()
        advice = "Go ahead with --answer yes" if result.proposed else "Choose one with --answer ID"
        print(f"{advice}, or take the likeliest with --guess.", file=sys.stderr)
    return EXIT_CODES[result.status]


def ask_until_settled(result: Result) -> Result:
    """Put each question to the user. The end of input, or an empty line, leaves it open."""
    while result.status == "question":
        print(as_text(result), "> ", sep="\n", end="", file=sys.stderr, flush=True)
        if not (reply := sys.stdin.readline().strip()):
            print(file=sys.stderr)
            break
        try:
            with waiting("planning"):
                result = result.answer(reply)
        except InputError as error:
            print(error, file=sys.stderr)
    return result


def _at_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
