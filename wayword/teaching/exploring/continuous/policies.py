"""The two policies, which choose actions by the model. Each takes many states at once, real or imagined."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from wayword.teaching.exploring.continuous.ensemble import Ensemble

HOLD = 3  # steps for which an exploring action is looked ahead
ARRIVED = 0.7  # cells from the goal


class Move(NamedTuple):
    action: Tensor
    outcome: Tensor  # the state that the model expects
    disagreement: Tensor


def has_arrived(states: Tensor, waypoints: Tensor) -> Tensor:
    return (states - waypoints[:, -1]).square().sum(1) <= ARRIVED**2


def allowance(route: list[int]) -> int:
    """The steps after which a pursuit is given up."""
    return 3 * len(route)


def pursuing(model: Ensemble, states: Tensor, waypoints: Tensor) -> Move:
    """The action that leads closest to the waypoint after the nearest one."""
    each = torch.arange(len(states))
    ahead = ((waypoints - states[:, None]).square().sum(2).argmin(1) + 1).clamp(max=waypoints.shape[1] - 1)
    following, disagreement = model.predict(states)
    action = (following - waypoints[each, ahead][:, None]).square().sum(2).argmin(1)
    return Move(action, following[each, action], disagreement[each, action])


def exploring(model: Ensemble, states: Tensor) -> Move:
    """The action that meets most disagreement if it is held. The outcome is that of holding it."""
    each, actions = torch.arange(len(states)), torch.arange(model.actions).repeat(len(states))[:, None]
    following, total = model.predict(states)
    for _ in range(HOLD - 1):
        following, disagreement = model.predict(following.flatten(0, 1), actions)
        total += disagreement.view_as(total)
    action = total.argmax(1)
    return Move(action, following.view(*total.shape, -1)[each, action], total[each, action])
