"""Word editing on the l3-regex tasks (Andreas et al. 2018). Those whose id divides by 5 are the test."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from wayword.learning.training import one_thread
from wayword.teaching.edits.edit_rules import SHAPES, Pair, Rule, fitting
from wayword.teaching.edits.inferring import descriptions_of, guesses
from wayword.teaching.edits.reader_fitting import Task, train_reader
from wayword.teaching.edits.rule_reader import RuleReader
from wayword.teaching.latent_language import propose_and_check
from wayword.worlds.files import read_text

SHOTS = 5
_SHOWN = 3
_SIMPLICITY = {shape: rank for rank, shape in enumerate(SHAPES)}


def measure(data: Path | None, quick: bool, seeds: Sequence[int]) -> dict[str, Any]:
    if data is None:
        print("word editing is left out: it needs --data DIR, with l3-regex/tasks.jsonl in it", file=sys.stderr)
        return {"latent_language": None}
    rows = [json.loads(line) for line in read_text(data / "l3-regex" / "tasks.jsonl").splitlines()]
    tasks = {row["id"]: Task(row["description"], tuple(map(tuple, [*row["examples"], row["test"]]))) for row in rows}
    training = [task for number, task in tasks.items() if number % 5]
    tests = [task for number, task in tasks.items() if not number % 5][: 50 if quick else None]
    runs = []
    with one_thread():
        for seed in seeds:
            reader = train_reader(training, seed=seed, **({"epochs": 6, "networks": 1} if quick else {}))
            runs.append(_scores(reader, tests))
        shown = [
            {
                "examples": task.examples[:SHOTS],
                "inferred": next(iter(descriptions_of(task.examples[:SHOTS], reader)), None),
            }
            for task in tests[:_SHOWN]
        ]
    means = {name: round(fmean(run[name] for run in runs), 4) for name in runs[0]}
    details = {"tasks": len(tests), **means, "by_seed": [run["from_description"] for run in runs], "shown": shown}
    return {"latent_language": means["from_description"], "latent_language_details": details}


def _scores(reader: RuleReader, tests: Sequence[Task]) -> dict[str, float]:
    """A task's last pair is its query, which only the scoring sees."""
    examples = [task.examples[:SHOTS] for task in tests]
    rules: dict[str, list[Rule | None]] = {
        "from_description": [next(iter(each)) for each in reader.read([task.description for task in tests])],
        "from_examples": [next(iter(descriptions_of(each, reader).values()), None) for each in examples],
        "without_descriptions": [_without_descriptions(each, reader) for each in examples],
        "enumeration": [min(fitting(each), key=lambda r: _SIMPLICITY[r.shape], default=None) for each in examples],
        "copying": [None] * len(tests),
    }
    queries = [task.examples[-1] for task in tests]
    return {
        name: fmean((rule(word) if rule else word) == answer for rule, (word, answer) in zip(own, queries, strict=True))
        for name, own in rules.items()
    }


def _without_descriptions(examples: Sequence[Pair], reader: RuleReader) -> Rule | None:
    """The same proposals and the same check, on rules that are never put into words or read."""
    kept = propose_and_check(guesses(examples, reader), lambda rule: 0.0 if rule.explains(examples) else None, 0)
    return kept[0][1] if kept else None
