"""Logistic regression on the signs that a probe shows, with a score by which probes can be compared."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from wayword.planner.execution.checks import Sign

_PRECISION = 0.1  # of the Gaussian prior on each weight
_NEWTON_STEPS = 15


@dataclass(frozen=True, slots=True)
class Fit:
    weights: tuple[tuple[Sign, float], ...]
    bias: float
    surprise: float  # minus the log evidence of the labels, by Laplace's method: a sign that tells nothing raises it


def fit(shown: Sequence[Set[Sign]], labels: Sequence[bool]) -> Fit:
    """Signs that always agree, or always differ, count as one and share its weight."""
    alike: dict[tuple[bool, ...], list[Sign]] = {(True,) * len(shown): []}  # the first column is the bias
    for sign in sorted(set[Sign]().union(*shown), key=repr):
        column = tuple((sign in signs) == (sign in shown[0]) for signs in shown)
        if not all(column):
            alike.setdefault(column, []).append(sign)
    inputs, targets = np.where(list(alike), 1.0, -1.0).T, np.array(labels, float)
    weights, prior = np.zeros(len(alike)), np.eye(len(alike)) * _PRECISION
    for _ in range(_NEWTON_STEPS):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + prior
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - targets) + prior @ weights)
    misfit = np.logaddexp(0, (1 - 2 * targets) * (inputs @ weights)).sum()
    surprise = misfit + (weights @ prior @ weights + np.linalg.slogdet(curvature / _PRECISION)[1]) / 2
    shares = [
        (sign, float(weight if sign in shown[0] else -weight) / len(signs))
        for weight, signs in zip(weights, alike.values(), strict=True)
        for sign in signs
    ]
    return Fit(tuple(shares), float(weights[0]), float(surprise))
