"""Beam search over the choices of a recurrent decoder."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import torch
from torch import Tensor

from wayword.grounding.pragmatics import Scored

State: TypeAlias = tuple[Tensor, ...]  # each with a row for every hypothesis
_CUT_OFF = -100.0  # the score of a forced stop where `step` allows none


def beam_search(
    state: State,
    step: Callable[[State], tuple[Tensor, State]],
    choose: Callable[[State, Tensor], State],
    *,
    stop: int,
    width: int,
    longest: int,
) -> list[Scored[tuple[int, ...]]]:
    """The likeliest sequences of choices, best first and less their `stop`, which is forced after `longest`.

    `step` gives the log-probabilities of the next choices, and `choose` records one for each row.
    """
    finished: list[Scored[tuple[int, ...]]] = []
    histories: list[tuple[int, ...]] = [()]
    scores = torch.zeros(1)
    for length in range(longest + 1):
        chances, state = step(state)
        if length == longest:
            chances = chances.clamp(min=_CUT_OFF).masked_fill(torch.arange(chances.shape[1]) != stop, -torch.inf)
        scores, best = (scores[:, None] + chances).flatten().topk(min(width - len(finished), chances.numel()))
        rows, choices = best // chances.shape[1], best % chances.shape[1]
        ended, going = (choices == stop) & scores.isfinite(), (choices != stop) & scores.isfinite()
        finished += map(Scored, [histories[row] for row in rows[ended].tolist()], scores[ended].tolist())
        if not going.any():
            break
        rows, choices, scores = rows[going], choices[going], scores[going]
        histories = [(*histories[row], choice) for row, choice in zip(rows.tolist(), choices.tolist(), strict=True)]
        state = choose(tuple(part[rows] for part in state), choices)
    return sorted(finished, key=lambda one: -one.score)
