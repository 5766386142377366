"""Latent language (Andreas et al. 2018): propose descriptions, follow each, keep those that fit the examples."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

Proposal = TypeVar("Proposal")

PROPOSALS = 100


def propose_and_check(
    proposals: Iterable[tuple[float, Proposal]], check: Callable[[Proposal], float | None], margin: float
) -> list[tuple[float, Proposal]]:
    """The best proposal and those within `margin` of it, best first. Costs are negative log-probabilities.

    Proposals come cheapest first. `check` gives what one costs further by fitting the examples loosely, or None if
    it does not fit them.
    """
    kept: list[tuple[float, Proposal]] = []
    for cost, proposal in islice(proposals, PROPOSALS):
        if kept and cost > kept[0][0] + margin:
            break
        if (misfit := check(proposal)) is not None:
            kept = sorted([*kept, (cost + misfit, proposal)], key=lambda each: each[0])
    return [each for each in kept if each[0] <= kept[0][0] + margin]
