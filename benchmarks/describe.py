"""Describe a goal, plan the description, and see whether the same goal comes back, in how many words and how fast."""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

import wayword
from benchmarks.pddl_samples import SAMPLES
from wayword.grounding.describe.speaker import Speaker
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.formulas import FALSE, TRUE, Formula
from wayword.logic.text import show
from wayword.planner.outcomes import Solved
from wayword.testing import houses, instructions, walks
from wayword.testing.describing import difference_between
from wayword.testing.goal_strategies import drawn
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.world import World

TIMEOUT = 5


@dataclass(frozen=True)
class Case:
    world: World
    goal: Formula
    walks: tuple[Solved, ...]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", dest="first_seed", type=int, default=1, help="another seed draws other cases")
    parser.add_argument("--misses", action="store_true", help="print each goal that does not come back")


def run(data: Path | None, quick: bool, first_seed: int = 1, misses: bool = False) -> dict[str, Any]:
    count = 20 if quick else 600
    sizes = st.builds(
        lambda make, size, n: make(size, n), st.sampled_from(SAMPLES), st.integers(3, 6), st.integers(0, 99)
    )
    groups = {
        "house": _cases(houses(max_rooms=5, max_things=14).map(lambda house: (house, None)), count, first_seed),
        "pddl": _cases(sizes, count, first_seed),
    }
    rows = {name: [_measured(case, misses) for case in cases] for name, cases in groups.items()}
    return {
        **_figures([row for some in rows.values() for row in some]),
        **{name: _figures(rows[name]) for name in rows},
    }


def _cases(worlds: st.SearchStrategy[tuple[World, str | None]], count: int, first_seed: int) -> Iterator[Case]:
    """The goal of a random instruction or, one time in five, the PDDL problem's own."""

    def case(draw: st.DrawFn) -> Case | None:
        world, own = draw(worlds)
        if own and draw(st.integers(0, 4)) == 0:
            goal = read_goal(own, world)
        else:
            try:
                goal = wayword.understand(draw(instructions(world)), world)
            except wayword.InputError:
                return None
        return None if goal in (TRUE, FALSE) else Case(world, goal, tuple(draw(walks(world)) for _ in range(3)))

    found: list[Case | None] = []

    @seed(first_seed)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(drawn(case))
    def collect(each: Case | None) -> None:
        found.append(each)

    collect()
    return iter({(each.goal, frozenset(each.world.facts)): each for each in found if each}.values())


def _measured(case: Case, misses: bool) -> tuple[bool, int, int, float]:
    """A goal that the planner cannot judge in time counts as lost."""
    began = time.perf_counter()
    text = wayword.describe(case.goal, case.world)
    seconds = time.perf_counter() - began
    result = wayword.plan(text, case.world, timeout=TIMEOUT)
    try:
        fault = result.message
        if result.formula is not None and result.reading and result.status != "timeout":
            fault = difference_between(case.goal, result.formula, case.world, walks=case.walks, timeout=TIMEOUT)
    except OutOfTime:
        fault = "Out of time."
    if fault and misses:
        print(f"{show(case.goal)}\n  {text}\n  {result.goal}\n  {fault}")
    full = next(Speaker(case.world, lambda _: None, Deadline()).proposals(case.goal, "full")).item.text
    return not fault, len(text.split()), len(full.split()), seconds


def _figures(rows: list[tuple[bool, int, int, float]]) -> dict[str, float]:
    recovered, words, full_words, seconds = zip(*rows, strict=True)
    return {
        "goals": len(rows),
        "recovered": round(statistics.mean(recovered), 4),
        "word_ratio": round(sum(words) / sum(full_words), 4),
        "median_ms": round(1000 * statistics.median(seconds), 2),
    }
