"""The speaker and listener layer: one side proposes, and the other side's model rescores (Fried et al. 2018).

A text and a meaning may be anything: a sentence and a goal, or a paragraph and a route.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

Item = TypeVar("Item")
Given = TypeVar("Given")
Text = TypeVar("Text")
Meaning = TypeVar("Meaning")
TENTHS = tuple(step / 10 for step in range(11))


@dataclass(frozen=True, slots=True)
class Scored(Generic[Item]):
    """A candidate with its log-probability, which need not be normalised."""

    item: Item
    score: float


Proposer: TypeAlias = Callable[[Given], Iterable[Scored[Item]]]
# For each candidate, the log-probability that the other side gets from it to what was given. One call, for batching.
Critic: TypeAlias = Callable[[Given, Sequence[Item]], Iterable[float]]


def pragmatic_listener(
    listener: Proposer[Text, Meaning], speaker: Critic[Text, Meaning], *, weight: float
) -> Callable[[Text], list[Scored[Meaning]]]:
    """Ranks the listener's readings by how likely a speaker who meant each was to put it so."""
    return lambda text: rescore(text, listener(text), speaker, weight=weight)


def pragmatic_speaker(
    speaker: Proposer[Meaning, Text], listener: Critic[Meaning, Text], *, weight: float
) -> Callable[[Meaning], list[Scored[Text]]]:
    """Ranks the speaker's texts by how likely a listener is to recover the meaning from each."""
    return lambda meaning: rescore(meaning, speaker(meaning), listener, weight=weight)


def rescore(
    given: Given, proposals: Iterable[Scored[Item]], critic: Critic[Given, Item], *, weight: float
) -> list[Scored[Item]]:
    """The proposals, best first. `weight` is the critic's share: at 0 it is not even asked."""
    if not 0 <= weight <= 1:
        raise ValueError(f"weight must be between 0 and 1, not {weight}")
    listed = list(proposals)
    if not listed or weight == 0:
        return normalise(listed)
    return mix(listed, critic(given, [proposal.item for proposal in listed]), weight)


def mix(proposals: Sequence[Scored[Item]], opinions: Iterable[float], weight: float) -> list[Scored[Item]]:
    """The proposals under a weighted sum of their own log-probabilities and the critic's."""

    def share(part: float, score: float) -> float:
        return part * score if part else 0.0  # 0 * -inf is not a number

    return normalise(
        Scored(proposal.item, share(1 - weight, proposal.score) + share(weight, opinion))
        for proposal, opinion in zip(proposals, opinions, strict=True)
    )


def normalise(candidates: Iterable[Scored[Item]]) -> list[Scored[Item]]:
    """The possible candidates, best first (ties keep their order), with probabilities that sum to 1."""
    possible = sorted((one for one in candidates if one.score > -math.inf), key=lambda one: -one.score)
    total = log_sum(one.score for one in possible)
    return [Scored(one.item, one.score - total) for one in possible]


def log_sum(scores: Iterable[float]) -> float:
    """The logarithm of the summed probabilities."""
    listed = list(scores)
    top = max(listed, default=-math.inf)
    return top if top == -math.inf else top + math.log(sum(math.exp(score - top) for score in listed))


def as_critic(
    proposer: Proposer[Item, Given], *, same: Callable[[Given, Given], bool] = operator.eq
) -> Critic[Given, Item]:
    """Judges with a side that can only propose: the probability that it gives to answers that are the `same`."""

    def critic(given: Given, candidates: Sequence[Item]) -> list[float]:
        return [
            log_sum(answer.score for answer in normalise(proposer(candidate)) if same(answer.item, given))
            for candidate in candidates
        ]

    return critic


@dataclass(frozen=True, slots=True)
class Trial:
    """A development case: how good each proposal is (1 if right, 0 if wrong), and what the critic said of it."""

    proposals: Sequence[Scored[float]]
    opinions: Sequence[float]


def tune_weight(trials: Sequence[Trial], weights: Iterable[float] = TENTHS) -> float:
    """The critic's share whose first choices are best; the earliest of equals."""

    def merit(weight: float) -> float:
        return sum(best.item for trial in trials for best in mix(trial.proposals, trial.opinions, weight)[:1])

    return max(weights, key=merit)
