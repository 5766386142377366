"""`wayword teach METHOD`. Each method is a module here, with `add_options` and `run`."""

from __future__ import annotations

import argparse

from wayword.cli.groups import add_members

METHODS: dict[str, str] = {
    "description": "the robot acts, you say what it did, and it learns your words",
    "examples": "infer an instruction from worlds before and after",
    "rewards": "try instructions, and keep the one that pays",
    "edit": "learn a word edit from examples or a description",
    "verb": "define a verb in English",
    "sketches": "learn a skill for each symbol, from task sketches and a final reward",
    "probing": "learn to check what cannot be seen, from solved and unsolved examples",
    "exploring": "learn a model of unknown dynamics, with no instruction",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_members(parser, __name__, METHODS, "how to teach", "METHOD")
