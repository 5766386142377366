"""The slowest ordinary instructions: by chance, and by a search in which Hypothesis aims at long times."""

from __future__ import annotations

import random
from statistics import median, quantiles
from typing import Any

from hypothesis import HealthCheck, Phase, given, settings, target
from hypothesis import seed as seeded
from hypothesis import strategies as st

import wayword
from benchmarks.speed.peers import cpu_seconds
from benchmarks.speed.sentences import Sentences

_CLIFF = 40  # times the median
_TIMEOUT = 5


def measure(name: str, count: int, seed: int) -> dict[str, Any]:
    world = wayword.load_world(name)
    sentences, rng = Sentences(world), random.Random(seed)
    found: dict[str, tuple[float, str]] = {}

    def milliseconds(text: str) -> float:
        if text not in found:
            began = cpu_seconds()
            status = wayword.plan(text, world, guess=True, timeout=_TIMEOUT).status
            found[text] = 1000 * (cpu_seconds() - began), status
        return found[text][0]

    for text in "erm, would you mind going somewhere else", sentences.one(rng):  # loads all that is loaded once
        wayword.plan(text, world, timeout=_TIMEOUT)
    times = [milliseconds(sentences.one(rng)) for _ in range(count)]
    statuses = [status for _, status in found.values()]

    @seeded(seed)
    @settings(
        max_examples=count // 2,
        deadline=None,
        database=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=False))
    def hunt(choices: random.Random) -> None:
        target(milliseconds(sentences.one(choices)))

    hunt()
    worst = sorted(found, key=found.__getitem__, reverse=True)[:3]
    return {
        "instructions": count,
        "median_ms": round(median(times), 1),
        "percentile_95_ms": round(quantiles(times, n=20)[-1], 1),
        "over_40_times_the_median": sum(time > _CLIFF * median(times) for time in times),
        "timeouts": statuses.count("timeout"),
        "slowest_hunted": [{"text": text, "ms": round(found[text][0]), "status": found[text][1]} for text in worst],
    }
